"""Long files, against DuckDB and calamine. Each round of each side is a new process, timed once it has loaded."""

import re
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from sales import QUESTIONS, write_csv, write_xlsx
from support import spread

ROUNDS = 5


def timed(work, *arguments):
    started = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - started, result


def session(read, ask):
    """The figures, and the answers."""
    first, _ = timed(lambda: (read(), ask(*QUESTIONS["a filtered sum"](0))))
    later = {kind: [timed(ask, *question(number)) for number in range(1, 10)] for kind, question in QUESTIONS.items()}
    peak = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6
    figures = {f"{kind}, ms": 1000 * statistics.median(one for one, _ in own) for kind, own in later.items()}
    answers = [answer for own in later.values() for _, answer in own]
    return {"to the first answer, s": first, **figures, "peak MB": peak}, answers


def loaded_model():
    import polars  # noqa: F401 (as the peer's library is imported)

    import koreapas

    model = koreapas.load()
    model.ask(koreapas.read_tables(Path(koreapas.__file__).with_name("examples") / "sales.xlsx"), "매출액 합계는?")
    return model


def our_session(path):
    import koreapas

    model, tables = loaded_model(), []
    return session(lambda: tables.extend(koreapas.read_tables(path)), lambda text, _: model.ask(tables, text).items)


def duckdb_session(path):
    import duckdb

    database = duckdb.connect()
    return session(
        lambda: database.execute("CREATE TABLE sales AS FROM read_csv(?)", [str(path)]),
        lambda _, sql: [str(value) for (value,) in database.execute(sql).fetchall()],
    )


def our_reading(path):
    import koreapas

    loaded_model()
    seconds, (table,) = timed(koreapas.read_tables, path)
    return {"reading, s": seconds}, table.height


def calamine_reading(path):
    from python_calamine import CalamineWorkbook

    seconds, rows = timed(lambda: CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python())
    return {"reading, s": seconds}, len(rows) - 1


def compare(title, path, ours, theirs):
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        rounds = [[pool.submit(side, path).result() for side in (ours, theirs)] for _ in range(ROUNDS)]
    assert all(own[1] == other[1] for own, other in rounds), "the results differ"
    print(title)
    for name in rounds[0][0][0]:
        pairs = [(own[0][name], other[0][name]) for own, other in rounds]
        own, other = map(statistics.median, zip(*pairs))
        print(f"  {name}: {own:.2f} against {other:.2f}; {spread(one / peer for one, peer in pairs)} times", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        write_csv(path := Path(folder, "sales.csv"), 1_000_000)
        compare("A million rows by 8 of CSV, against DuckDB", path, our_session, duckdb_session)
        for percent in (False, True):
            write_xlsx(path := Path(folder, f"{percent}.xlsx"), 100_000, percent)
            title = f"100,000 rows of xlsx{' with percent formats' * percent}, against calamine"
            compare(title, path, our_reading, calamine_reading)
