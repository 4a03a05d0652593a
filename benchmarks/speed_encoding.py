"""Encoding, against TapasTokenizer: the real tables, and tables of 20 and 200 rows by 8 made of their cells."""

import random
import tempfile
from dataclasses import replace

from peer import compare, frame_of, real_examples, save_checkpoint

SETTINGS = {
    "TAPAS's channels": {},
    "with the title and match channels": {"title": True, "match_channels": True},
    "as best_cpu": {"title": True, "match_channels": True, "lexicon": True, "shortlist": True, "snapshot_rows": 2},
}


def rounds_of(rows):
    from koreapas import Table

    examples = real_examples()
    if not rows:
        return [examples[start : start + 60] for start in range(0, 360, 60)]
    columns = {}
    for table in (one.table for one in examples):
        for place, name in enumerate(table.header):
            columns.setdefault(name, []).extend(table.column(place))
    rng, header = random.Random(0), sorted(columns, key=lambda name: -len(columns[name]))[:8]
    tables = (Table(header, [*zip(*(rng.sample(columns[name], rows) for name in header))]) for _ in examples)
    made = (replace(one, table=table) for one, table in zip(examples, tables))
    return [[next(made) for _ in range(400 // rows)] for _ in range(6)]


def ours(folder, rows, options):
    from koreapas.encoding.indexed_table import IndexedTable
    from koreapas.language.lexicon import read_lexicon
    from koreapas.nn.pretrained import read_vocabulary
    from koreapas.systems.registry import configure

    lexicon = read_lexicon() if "lexicon" in options else {}
    system, _, settings = configure({"kind": "surface"} if lexicon else {}, options | {"lexicon": lexicon})
    layout, rounds = system.layout(read_vocabulary(folder), settings), rounds_of(rows)
    return lambda number: len([layout.encode(one.question, IndexedTable(one.table)) for one in rounds[number]])


def theirs(folder, rows):
    import transformers

    tokenizer = transformers.TapasTokenizer.from_pretrained(folder)
    rounds = [[(frame_of(one.table), one.question) for one in some] for some in rounds_of(rows)]
    # It has to drop rows to fit. We encode them all, or choose among them as best_cpu does.
    return lambda number: len([tokenizer(table=frame, queries=text, truncation=True) for frame, text in rounds[number]])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        save_checkpoint(folder)
        for rows in (0, 20, 200):
            sides = {name: (ours, folder, rows, options) for name, options in SETTINGS.items()}
            compare(f"{rows} rows by 8" if rows else "Real tables", sides, {"TapasTokenizer": (theirs, folder, rows)})
