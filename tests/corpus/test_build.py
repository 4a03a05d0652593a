import io
import json
import shutil
import tarfile
import zipfile

import numpy as np
import polars as pl
import pytest

import koreapas
from koreapas.corpus.build import Recipe, build_corpus
from koreapas.corpus.pages import page_key, page_title
from koreapas.errors import KoreapasError
from tests.support import (
    NAMES,
    ROOT,
    assert_one_line_error,
    fruit_records,
    run,
    run_here,
    tabular_record,
    write_records,
)

ARTICLE = "<p>사과는 붉다.</p><p>포도는 달고 포도즙이 된다.</p><p>수박은 크다.</p>"


def table_html(name):
    return f"<table><caption>표</caption><tr><th>과일<th>값<tr><td>{name}<td>1</table>"


class FruitCounter:
    """An embedder whose nearest paragraph can be worked out by eye."""

    def __init__(self, fail_after=None):
        self.texts, self.fail_after = [], fail_after

    def __call__(self, texts):
        if self.fail_after is not None and len(self.texts) >= self.fail_after:
            raise MemoryError
        self.texts += texts
        return np.array([[text.count(name) for name in NAMES] for text in texts], dtype=float)


def rows_of(folder):
    return pl.read_parquet(folder / "*.parquet")


@pytest.mark.parametrize(
    "address",
    [
        "https://ko.wikipedia.org/wiki/AT&T_파크#역사",
        "https://ko.wikipedia.org/wiki/AT%26T_%ED%8C%8C%ED%81%AC?oldid=3",
        "https://ko.wikipedia.org/w/index.php?title=AT&T파크&oldid=3",
        "aT&T 파크",
    ],
)
def test_addresses_of_one_page_compare_equal(address):
    assert page_key(page_title(address)) == "AT&T파크"


def test_korquad_adds_only_new_pages_and_maps_their_own_paragraphs(tmp_path):
    tabular = write_records(tmp_path / "tabular.json", [tabular_record("과일_가게", "사과", "있는 설명")])
    pages = [
        {
            "title": "과일 가게",
            "url": "https://ko.wikipedia.org/wiki/%EA%B3%BC%EC%9D%BC_%EA%B0%80%EA%B2%8C",
            "context": table_html("배"),
        },
        {"title": "새 문서", "url": "https://ko.wikipedia.org/wiki/새_문서", "context": ARTICLE + table_html("포도")},
    ]
    with zipfile.ZipFile(tmp_path / "korquad.zip", "w") as archive:
        archive.writestr("part/00.json", json.dumps({"data": pages}))

    summary = build_corpus(Recipe([tabular], [tmp_path / "korquad.zip"]), tmp_path / "out", embed=FruitCounter())

    assert rows_of(tmp_path / "out").select(
        "source", "caption", "description", "description_origin", "similarity"
    ).rows() == [
        ("tabular", "표", "있는 설명", "given", None),
        ("korquad", "", "포도는 달고 포도즙이 된다.", "page", 1.0),
    ]
    assert summary["tables_by_source"] == {"korquad": 1, "tabular": 1}
    assert summary["empty_descriptions"] == {"before": 1, "after": 0}
    assert (summary["skipped"], summary["korquad_pages"]) == ({"page_in_tabular": 1}, {"read": 2, "new": 1})


@pytest.mark.parametrize("kind", ["folder", "dump"])
def test_an_article_is_embedded_once_however_its_tables_are_scattered(tmp_path, kind):
    records = [tabular_record("과일_가게", "포도"), tabular_record("다른", "배"), tabular_record("과일_가게", "수박")]
    articles = tmp_path / "articles"
    if kind == "folder":
        articles.mkdir()
        (articles / "과일_가게.html").write_text(ARTICLE, encoding="utf-8")
    else:
        line = json.dumps({"name": "과일 가게", "article_body": {"html": ARTICLE}}).encode()
        member = tarfile.TarInfo("kowiki_0.ndjson")
        member.size = len(line)
        with tarfile.open(articles, "w:gz") as archive:
            archive.addfile(member, io.BytesIO(line))
    embed = FruitCounter()

    recipe = Recipe([write_records(tmp_path / "t.json", records)], articles=[articles], shard_size=1)
    build_corpus(recipe, tmp_path / "out", embed=embed)

    assert rows_of(tmp_path / "out")["description"].to_list() == ["포도는 달고 포도즙이 된다.", "수박은 크다.", ""]
    assert embed.texts.count("사과는 붉다.") == 1


def test_an_interrupted_or_divided_build_equals_a_whole_one(tmp_path):
    lines = [json.dumps({"title": name, "html": ARTICLE + table_html(name)}) for name in NAMES]
    (tmp_path / "pages.jsonl").write_text("\n".join(lines))
    recipe = Recipe(tables=[tmp_path / "pages.jsonl"], shard_size=2)
    whole = build_corpus(recipe, tmp_path / "whole", embed=FruitCounter())

    with pytest.raises(MemoryError):
        build_corpus(recipe, tmp_path / "resumed", embed=FruitCounter(fail_after=16))
    rest = FruitCounter()
    assert build_corpus(recipe, tmp_path / "resumed", embed=rest) == whole
    assert len(rest.texts) == 12 * 4 - 16

    assert build_corpus(recipe, tmp_path / "divided", 1, 2, FruitCounter())["shards_missing"] == 3
    assert build_corpus(recipe, tmp_path / "divided", 0, 2, FruitCounter()) == whole
    assert all(rows_of(tmp_path / name).equals(rows_of(tmp_path / "whole")) for name in ("resumed", "divided"))
    with pytest.raises(KoreapasError, match="another --shard-size"):
        build_corpus(Recipe(tables=recipe.tables), tmp_path / "whole")


def test_evaluation_tables_and_their_revisions_stay_out(tmp_path):
    kept, copied, revised = fruit_records(3)
    dev = write_records(tmp_path / "dev.json", [copied, revised])
    elsewhere = copied | {"U": "https://ko.wikipedia.org/wiki/다른_문서"}
    longer = revised | {"TBL": [*revised["TBL"], ["감", "1", "상주"]]}
    train = write_records(tmp_path / "train.json", [kept, kept, elsewhere, longer])
    summary = build_corpus(Recipe(tables=[train], exclude=[dev]), tmp_path / "out")
    assert summary["skipped"] == {"duplicate": 1, "excluded": 2}
    assert rows_of(tmp_path / "out")["rows"].to_list() == [kept["TBL"][1:]]


def test_a_malformed_record_is_named_and_the_build_goes_on(tmp_path):
    good = tabular_record("가", "배")
    infobox = {"T": "나", "U": "", "caption": "INFOBOX 나", "Description": None, "TBL": [["인구", "12만"]]}
    records = [good | {"TBL": "표"}, None, good | {"TBL": [["가"], 7]}, good | {"TBL": [["머리뿐"]]}, good, infobox]
    result = run_here(
        "koreapas",
        "corpus",
        "build",
        "--tabular",
        write_records(tmp_path / "t.json", records),
        "--out",
        tmp_path / "out",
        "--json",
    )
    assert json.loads(result.stdout)["skipped"] == {"malformed": 3, "no_rows": 1}
    skipped = [json.loads(line) for line in (tmp_path / "out/skipped.jsonl").read_text(encoding="utf-8").splitlines()]
    assert [entry["record"].rpartition("t.json ")[2] for entry in skipped] == [f"record {n}" for n in (1, 2, 3, 4)]
    assert rows_of(tmp_path / "out").select("caption", "infobox", "rows").row(1) == ("나", True, [["인구", "12만"]])


def test_a_truncated_file_is_a_clear_error_and_leaves_no_corpus(tmp_path):
    path = write_records(tmp_path / "t.json", [tabular_record(name, name) for name in NAMES])
    path.write_bytes(path.read_bytes()[:-40])
    result = run_here("koreapas", "corpus", "build", "--tabular", path, "--out", tmp_path / "out", check=False)
    assert_one_line_error(result, "t.json is cut short")
    assert not list((tmp_path / "out").iterdir())


def test_a_real_embedder_finds_a_paragraph_that_repeats_the_table(backbone, tmp_path):
    (tmp_path / "가게.html").write_text(f"{ARTICLE}<p>가게 표 과일 값 배 1</p>{table_html('배')}", encoding="cp949")
    build_corpus(Recipe(tables=[tmp_path / "가게.html"], embedder=str(backbone)), tmp_path / "out")
    assert rows_of(tmp_path / "out").select("description", "similarity").row(0) == (
        "가게 표 과일 값 배 1",
        pytest.approx(1, abs=1e-3),
    )


def test_an_edit_of_the_same_size_is_another_source(tmp_path):
    source = write_records(tmp_path / "t.json", [tabular_record("가게", "배")])
    build_corpus(Recipe([source]), tmp_path / "out")
    build_corpus(Recipe([shutil.copy(source, tmp_path / "copy.json")]), tmp_path / "out")
    write_records(source, [tabular_record("가게", "감")])
    with pytest.raises(KoreapasError, match="another --tabular"):
        build_corpus(Recipe([source]), tmp_path / "out")


def test_tables_come_from_any_file_that_can_be_read_and_from_folders(tmp_path):
    folder = tmp_path / "자료"
    write_records(folder / "questions.json", fruit_records(2))
    (folder / "재고.csv").write_text("과일,재고\n배,3\n감,4\n", encoding="cp949")
    (folder / "broken.xlsx").write_text("not a workbook")
    documents = [ROOT / "koreapas/examples" / name for name in ("sales.xlsx", "plan.hwpx")]
    recipe = Recipe(tables=[folder, *documents], exclude=[folder / "questions.json"])

    summary = build_corpus(recipe, tmp_path / "corpus", embed=FruitCounter())

    expected = [table.rows for path in (folder / "재고.csv", *documents) for table in koreapas.read_tables(path)]
    assert rows_of(tmp_path / "corpus")["rows"].to_list() == expected
    assert summary["skipped"] == {"malformed": 1, "excluded": 2}
    named = run_here(
        "koreapas", "corpus", "build", "--tables", folder / "broken.xlsx", "--out", tmp_path / "b", check=False
    )
    assert_one_line_error(named, "broken.xlsx")


def test_mapping_loads_no_second_openmp_library(tmp_path):
    code = """
import sys, numpy as np
from koreapas import Table
from koreapas.corpus.mapping import Article, nearest_paragraphs
vectors = np.array([[30.0, 0.0], [0.6, 0.8], [0.0, 0.0], [0.0, 2.0]])
((text, cosine),) = nearest_paragraphs([Article(["a", "b", "c"], [Table(["x"], [["y"]])])], lambda texts: vectors)
print(text, round(cosine, 4), "faiss" in sys.modules)
"""
    assert run("python", "-c", code).stdout.split() == ["b", "0.8", "False"]
