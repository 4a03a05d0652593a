import gzip
import html
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from koreapas import KoreapasError, Table
from koreapas.tables.readers.html import html_grids, paragraphs, parse_html
from koreapas.tables.readers.structure import tables_of
from tests.support import shared_data


def read(page):
    return [table for grid in html_grids(parse_html(page)) for table in tables_of(grid)]


def test_spans_are_filled_and_header_rows_joined():
    page = """<table><caption>성적<sup class="reference">[1]</sup></caption>
        <tr><th rowspan=2>반<th rowspan='2'>이름<th colspan="2">점수<tr><th>국어<th>수학
        <tr><td rowspan=2>1반<td>가람<td colspan=2>결석<tr><td>나래<br>(반장)<td>90<td></table>"""
    rows = [["1반", "가람", "결석", "결석"], ["1반", "나래 (반장)", "90", ""]]
    assert read(page) == [Table(["반", "이름", "점수 국어", "점수 수학"], rows, "성적")]


def test_what_a_reader_does_not_see_is_left_out():
    page = """<h2>도시<span class="mw-editsection">[편집]</span></h2><table><tr><th>이름<th>면적
        <tr><td><span style="display: none">001</span>서<b>울</b><sup><a>[주 1]</a></sup><td>605km<sup>2</sup>
        <tr hidden><td>숨김<td>0<tr><td><style>a{}</style><ruby>東<rt>ひがし</rt></ruby><!-- x --><td>1</table>
        <div class="navbox"><table><tr><th>틀<td>가<tr><th>나<td>다</table></div>
        <table><tr><th>v • d • e • h 도시<th>가<tr><td>나<td>다</table>"""
    assert read(page) == [Table(["이름", "면적"], [["서울", "605km2"], ["東", "1"]], "도시")]


def test_a_nested_table_of_data_is_its_own_and_any_other_is_text():
    inner = "<table><tr><th>곡<th>길이<tr><td>봄<td>3:20</table>"
    page = (
        f"<table><tr><th>음반<th>수록<tr><td>1집<td>두 곡{inner}<tr><td>2집<td><table><tr><td>가<td>나</table></table>"
    )
    assert [table.rows for table in read(page)] == [[["1집", "두 곡"], ["2집", "가 나"]], [["봄", "3:20"]]]
    assert [table.header for table in read(f"<table><tr><td>{inner}<td>{inner}</table>")] == [["곡", "길이"]] * 2


def test_an_infobox_is_keys_and_values():
    page = """<table class="infobox vcard"><tr><th colspan=2>한울시<tr><td colspan=2><img>사진 설명
        <tr><th>인구<td>12만<tr><th rowspan=2>상징<td>은행나무<tr><td>까치
        <tr><th colspan=2>누리집<tr><td colspan=2>example.org</table>"""
    rows = [["인구", "12만"], ["상징", "은행나무"], ["상징", "까치"], ["누리집", "example.org"]]
    assert read(page) == [Table(["항목", "내용"], rows, "한울시")]


def test_spans_are_bounded():
    (table,) = read(
        '<table><tr><th>가<th>나<tr><td rowspan=999999999>1<td colspan="99999999;">2<tr><td colspan=x>3</table>'
    )
    assert table.rows == [["1", "2"], ["1", "3"]]
    with pytest.raises(KoreapasError, match="limit"):
        read("<table>" + "<tr><td colspan=1000>가" * 3000)
    with pytest.raises(KoreapasError, match="nested"):
        read("<table><tr><td>" * 2000)


def test_tables_nested_within_the_limit_are_read():
    assert len(read("<table><tr><th>가<th>나<tr><td>1<td>2" * 80)) == 80


def test_paragraphs_are_those_outside_tables():
    root = parse_html("<p>첫 <b>문단</b><sup>[1]</sup></p><p> </p><table><tr><td><p>칸</p></table><p>끝</p>")
    assert paragraphs(root) == ["첫 문단", "끝"]


@given(st.lists(st.lists(st.text("가나<>&\"'1", min_size=1), min_size=3, max_size=3), min_size=1, max_size=5))
def test_any_text_survives_being_written_as_html(rows):
    body = "".join("<tr>" + "".join(f"<td>{html.escape(cell)}</td>" for cell in row) for row in rows)
    assert read(f"<table><tr><th>a<th>b<th>c{body}</table>") == [Table(["a", "b", "c"], rows)]


@pytest.mark.parametrize("name", ["tables", "infoboxes"])
def test_real_wikipedia_tables_are_read_without_markup(name):
    with gzip.open(shared_data(f"korean_html/{name}.jsonl.gz")) as lines:
        pages = [read(json.loads(line)["html"]) for line in lines]
    assert sum(any(table.rows for table in tables) for tables in pages) > 0.98 * len(pages)
    cells = [cell for tables in pages for table in tables for row in table.rows for cell in row]
    assert not [cell for cell in cells if "mw-parser-output" in cell or "<td" in cell or "\n" in cell]
