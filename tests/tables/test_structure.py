"""Each case is a sheet drawn with | between its cells, saved as CSV."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from koreapas import KoreapasError, Table, read_tables


@pytest.fixture
def read(tmp_path):
    def read(*lines, **options):
        with (tmp_path / "sheet.csv").open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows(line.split("|") for line in lines)
        return read_tables(tmp_path / "sheet.csv", **options)

    return read


def table(*lines, title=""):
    return Table(lines[0].split("|"), [line.split("|") for line in lines[1:]], title)


BODY = ["구|세대|인구", "종로구|72,654|162,820", "중구|59,481|", "용산구|106,544|244,203"]


@pytest.mark.parametrize(
    ("above", "title"),
    [
        (["인구 현황"], "인구 현황"),
        (["|인구 현황|", ""], "인구 현황"),
        (["인구 현황||", "", "||(단위: 명)"], "인구 현황 (단위: 명)"),
        (["인구 현황||(단위: 명)"], "인구 현황 (단위: 명)"),
        (["인구 현황", "작성일|2024-01-05", ""], "인구 현황 작성일 2024-01-05"),
    ],
)
def test_lines_above_the_header_are_the_title(read, above, title):
    assert read(*above, *BODY) == [table(*BODY, title=title)]


@pytest.mark.parametrize(
    "below",
    [
        ["※ 외국인 제외"],
        ["주) 잠정치", "2) 추정치", "자료:|통계청"],
        ["", "통계청 제공"],
        ["위 수치는 매월 말일을 기준으로 집계한 것으로 바뀔 수 있음"],
    ],
)
def test_notes_below_are_not_rows(read, below):
    assert read(*BODY, *below) == [table(*BODY)]


def test_a_last_row_with_only_its_key_is_a_row(read):
    assert read(*BODY, "성동구||") == [table(*BODY, "성동구||")]


def test_empty_rows_and_columns_and_repeated_headers_go(read):
    spaced = ["|" + line.replace("|", "||") + "|" for line in [*BODY[:2], BODY[0], *BODY[2:]]]
    (found,) = read("", spaced[0], "", spaced[1], "|||", *spaced[2:], "")
    assert found == table(*BODY)
    assert (found.source.rows, found.source.columns) == ([3, 6, 7], [1, 3, 5])


@pytest.mark.parametrize(
    ("lines", "header"),
    [
        (["구|인구||면적", "|남|여|"], "구|인구 남|인구 여|면적"),
        (["구|인구|인구|면적", "구|2020|2021|면적"], "구|인구 2020|인구 2021|면적"),
        (["|인구||면적", "구|남|여|"], "구|인구 남|인구 여|면적"),
        (["구|인구||", "|내국인||외국인", "|남|여|"], "구|인구 내국인 남|인구 내국인 여|인구 외국인"),
        (["구|남|여|면적", "|(명)|(명)|(㎢)"], "구|남 (명)|여 (명)|면적 (㎢)"),
        (["구|남|여|등급", "|천 명|%|-"], "구|남 (천 명)|여 (%)|등급"),
        (["구|2020|2021|2022"], "구|2020|2021|2022"),
        (["|남|여|면적"], "|남|여|면적"),
        (["구|값|값|"], "구|값|값|"),
    ],
)
def test_header_rows_are_joined_and_data_is_not_taken_for_one(read, lines, header):
    rows = ["종로구|10|20|3", "중구|30|40|5"]
    assert read(*lines, *rows) == [table(header, *rows)]


def test_header_rows_overrules_the_guess(read):
    assert read("가|나", "다|라", "마|바", header_rows=2) == [table("가 다|나 라", "마|바")]
    assert read("가|1", "나|2", header_rows=0) == [table("|", "가|1", "나|2")]
    with pytest.raises(KoreapasError, match="header-rows 9"):
        read(*BODY, header_rows=9)


def test_blank_group_cells_are_filled(read):
    (found,) = read("시|구|성별|수", "서울|중구|남|1", "||여|", "|강서구|남|3", "부산|강서구|남|4", "||여|5")
    assert found == table(
        "시|구|성별|수", "서울|중구|남|1", "서울|중구|여|", "서울|강서구|남|3", "부산|강서구|남|4", "부산|강서구|여|5"
    )
    assert read("연도|월|수", "2023|11|5", "|12|6", "2024|1|7", "|2|8")[0].column(0) == ["2023", "2023", "2024", "2024"]


@pytest.mark.parametrize(
    "lines",
    [
        ["이름|별명|도시", "가람|곰|서울", "나래||부산", "다온||대구"],
        ["번호|비고|이름", "1|전학|가람", "2||나래", "3||다온"],
        ["이름|점수", "가람|90", "|75", "|60"],
        ["점수|이름", "90|가람", "|나래", "|다온"],
        ["부서|이름", "총무|가람", "총무|나래", "|다온", "|라온"],
        ["이름|도시", "가람|서울", "|부산", "다온|대구", "라온|광주"],
    ],
)
def test_a_missing_value_stays_missing(read, lines):
    assert read(*lines) == [table(*lines)]


def test_tables_stacked_on_one_sheet_are_each_read(read):
    second = ["품목|단가|수량", "사과|900|3", "배|1,500|2"]
    found = read("인구", *BODY, "자료: 구청", "", "물가", *second)
    assert found == [table(*BODY, title="인구"), table(*second, title="물가")]
    assert read("인구", *BODY, "", "물가", *second, table=1) == found[1:]


def test_a_fare_chart_takes_its_names_from_the_diagonal(read):
    assert read("서울|100|300", "|대전|200", "||부산") == [table("|대전|부산", "서울|100|300", "대전||200")]


def test_a_single_column_keeps_its_thousands_marks(tmp_path):
    (tmp_path / "one.csv").write_text("인구\n1,234\n56,789\n", encoding="utf-8")
    assert read_tables(tmp_path / "one.csv") == [table("인구", "1,234", "56,789")]


words = st.text('가나다ab,;"', min_size=1, max_size=5).map("값".__add__)
numbers = st.integers(0, 10**7).map("{:,}".format) | st.sampled_from(["007", "2023", "1.50", "-", ""])


@given(
    st.lists(st.tuples(words, numbers, numbers).map(list), min_size=1, max_size=6),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "cp949", "utf-16"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["", "지역별 현황", "현황, 2024년"]),
)
def test_however_it_is_saved_the_table_is_the_same(tmp_path_factory, rows, separator, encoding, newline, title):
    expected = Table(["지역 이름", "인구", "세대"], [["서울특별시", "1", "2"], *rows], title)
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=newline).writerows(
        [[title], expected.header, [], *expected.rows]
    )
    path = tmp_path_factory.mktemp("saved") / "table.csv"
    path.write_bytes(text.getvalue().encode(encoding))
    assert read_tables(path) == [expected]


@given(st.lists(st.lists(st.sampled_from(["", "", "가", "나", "1", "2023", "(명)", "※ 주"]), max_size=5), max_size=9))
def test_any_sheet_gives_tables_that_point_back_at_it(tmp_path_factory, rows):
    path = tmp_path_factory.mktemp("any") / "table.csv"
    path.write_text("\n".join(map(",".join, [*rows, ["끝", "끝"]])), encoding="utf-8")
    for found in read_tables(path):
        assert (len(found.source.rows), len(found.source.columns)) == (len(found.rows), len(found.header))
