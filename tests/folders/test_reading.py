import json
import os
import stat

import pytest

import koreapas
from koreapas.tables.readers import reading
from tests.folders.files import DAMAGED, JANUARY, MONTHS, write
from tests.support import cli


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("KOREAPAS_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("KOREAPAS_CACHE_MB")
    return tmp_path / "cache/folders"


@pytest.fixture
def opened(monkeypatch):
    names, read_file = [], reading.read_file
    monkeypatch.setattr(
        reading, "read_file", lambda path, **options: names.append(path.name) or read_file(path, **options)
    )
    return names


def test_only_a_changed_file_is_read_again_even_if_its_size_and_date_are_as_before(tmp_path, cache, opened):
    folder = write(tmp_path / "자료", {**MONTHS, "재고.xlsx": {"창고": "품목 수량; 풀 3"}})
    first = koreapas.read_tables(folder)
    again = koreapas.read_tables(folder)
    assert len(opened) == 4
    assert [(one, one.source) for one in again] == [(one, one.source) for one in first]

    changed = folder / "매출_2024년1월.csv"
    before = changed.stat()
    changed.write_text(changed.read_text(encoding="utf-8").replace("110", "111"), encoding="utf-8")
    os.utime(changed, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert koreapas.ask(folder, "1월 매출 합계").text == str(JANUARY + 1)
    assert opened[4:] == [changed.name]


def test_the_cache_is_its_owners_alone_and_a_damaged_one_is_ignored(tmp_path, cache):
    tables = koreapas.read_tables(write(tmp_path / "자료", MONTHS))
    (file,) = cache.glob("*.tables")
    assert [stat.S_IMODE(path.stat().st_mode) for path in (cache, file)] == [0o700, 0o600]
    file.write_bytes(file.read_bytes()[:-9])
    assert koreapas.read_tables(tmp_path / "자료") == tables


def test_the_cache_has_a_limit_and_can_be_turned_off(tmp_path, cache, monkeypatch):
    koreapas.read_tables(write(tmp_path / "가", MONTHS), cache=False)
    assert not cache.exists()
    koreapas.read_tables(tmp_path / "가")
    (older,) = cache.glob("*.tables")
    monkeypatch.setenv("KOREAPAS_CACHE_MB", str(1.5 * older.stat().st_size / 1e6))
    koreapas.read_tables(write(tmp_path / "나", MONTHS))
    (newer,) = cache.glob("*.tables")
    assert newer != older


def test_many_files_are_read_on_several_cores_as_on_one(tmp_path, monkeypatch):
    alone = koreapas.read_tables(write(tmp_path, {**MONTHS, "깨짐.xlsx": DAMAGED}))
    monkeypatch.setattr(reading, "PARALLEL_FILES", 2)
    assert [(one, one.source) for one in koreapas.read_tables(tmp_path)] == [(one, one.source) for one in alone]


def test_our_own_answers_in_a_folder_are_not_data(tmp_path):
    write(tmp_path, MONTHS)
    cli("ask", tmp_path, "1월 매출 합계", "--out", tmp_path / "답.xlsx")
    assert (tmp_path / "답.xlsx").exists()
    assert len(koreapas.read_tables(tmp_path)) == len(MONTHS)


def test_a_file_that_is_given_twice_counts_once(tmp_path):
    write(tmp_path, MONTHS)
    (answer,) = json.loads(cli("ask", tmp_path, "-f", tmp_path / "매출_2024년1월.csv", "1월 매출 합계", "--json"))
    assert answer["answer"] == str(JANUARY)


def test_among_many_tables_the_one_with_the_questions_words_is_retrieved(tmp_path):
    names = [chr(0xAC00 + 588 * (at % 19)) + chr(0xB2E4 + 28 * (at // 19)) + "량" for at in range(40)]
    write(tmp_path, {f"표{at}.csv": f"창고 {name}; 동관 {at}; 서관 {at + 100}" for at, name in enumerate(names)})
    assert koreapas.ask(tmp_path, f"서관의 {names[31]}은?").text == "131"


def test_an_invoices_head_and_closing_figures_are_one_form(tmp_path):
    lines = ["거래처,한결상사,,", "작성일자,2024-03-02,,", "", "품목,수량,단가,금액", "풀,2,100,200", "자,1,300,300"]
    (tmp_path / "명세서.csv").write_text(
        "\n".join([*lines, ",,합계,500", ",,세금,50", ",,청구금액,550"]), encoding="utf-8"
    )
    assert [koreapas.ask(tmp_path, one).text for one in ("한결상사 청구금액은?", "수량 합계는?")] == ["550", "3"]
