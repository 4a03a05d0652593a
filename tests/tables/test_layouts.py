"""Tables that were laid out for the eye, and text files that were typed by hand."""

import pytest

import koreapas
from tests.query.building import equals, items, op, run, select, table_of, where
from tests.tables.building import lines_of, only, sum_of, workbook


@pytest.fixture
def read(tmp_path):
    def tables(text, encoding="utf-8", **options):
        (tmp_path / "a.csv").write_text(text.replace("/\n", "\n").replace(" / ", "\n") + "\n", encoding=encoding)
        return koreapas.read_tables(tmp_path / "a.csv", **options)

    return tables


@pytest.mark.parametrize(
    ("text", "headers"),
    [
        ("지점,매출,,품목,재고 / 가,1,,연필,5 / 나,2,,공책,7 / 다,3,,,", [["지점", "매출"], ["품목", "재고"]]),
        ("지점,매출,,이익,직원 / 가,1,,4,5 / 나,2,,6,7", [["지점", "매출", "이익", "직원"]]),
        ("지점,매출,,담당,비고 / 가,1,,김,신규 / 나,2,,이,이전", [["지점", "매출", "담당", "비고"]]),
        ("지점,매출 / 가,1 / 나,2 /  / 부서,부서장 / 기획,오 / 총무,한", [["지점", "매출"], ["부서", "부서장"]]),
        (
            "지점,매출,이익 / 가,1,2 / 나,2,3 / 품목,재고,단가 / 연필,5,9 / 공책,7,8",
            [["지점", "매출", "이익"], ["품목", "재고", "단가"]],
        ),
        ("지점,매출 / 가,1 / 나,2 / 다,휴업 / 라,4 / 마,5", [["지점", "매출"]]),
    ],
)
def test_a_sheet_is_split_only_where_another_table_begins(read, text, headers):
    assert [table.header for table in read(text)] == headers


def test_a_repeated_header_begins_a_table_only_under_a_new_title(read):
    part = "지점,매출 / 가,1 / 나,2"
    assert [table.title for table in read(f"2023년 실적, / {part} / 2024년 실적, / {part}")] == [
        "2023년 실적",
        "2024년 실적",
    ]
    assert [len(table.rows) for table in read(f"실적, / {part} / 실적, / {part}")] == [4]


@pytest.mark.parametrize("gap", ["", ","])
def test_a_folded_list_is_joined_and_its_cells_keep_their_addresses(read, gap):
    (table,) = read(f"품목,재고,{gap}품목,재고 / 연필,1,{gap}풀,30 / 공책,2,{gap}자,40 / 가위,4,{gap},")
    answer = run(table, where(equals("품목", "자")), select("재고"))
    assert (sum_of(table, "재고"), answer.text, answer.place.address) == ("77", "40", "E3" if gap else "D3")


@pytest.mark.parametrize("mark", ["〃", '""""', "상동"])
def test_a_ditto_repeats_the_cell_above(read, mark):
    assert read(f"권역,지점 / 동부,가 / {mark},나 / {mark},다 / 서부,라")[0].column(0) == ["동부"] * 3 + ["서부"]


def test_sangdong_among_towns_is_a_town(read):
    assert read("동,인구 / 중동,5 / 상동,7 / 심곡동,3")[0].column(0) == ["중동", "상동", "심곡동"]


@pytest.mark.parametrize("note", ["부가세 별도,", "기준연도,2024", "이하 여백,"])
def test_a_plain_note_is_no_row_and_that_is_said(read, note):
    (table,) = read(f"지점,매출 / 가,1 / 나,2 / 다,4 / {note}")
    assert len(table.rows) == 3 and "row 5" in run(table, select("매출")).warnings[0]


def test_a_footnote_among_the_rows_is_no_row(read):
    assert read("지점,매출 / 가,1 / ※ 가는 잠정치, / 나,2 / 다,4")[0].column(0) == ["가", "나", "다"]


@pytest.mark.parametrize("rows", ["가,92.7 / 가,(0.9) / 나,4.6 / ,(△3.1)", "가,92.7 (0.9) / 나,4.6(△3.1)"])
def test_a_rate_in_brackets_gets_a_column(read, rows):
    (table,) = read(f"구분,수출 / {rows} / 주: ( )는 증감률,")
    assert lines_of(table) == [["구분", "수출", "수출 증감률"], ["가", "92.7", "0.9"], ["나", "4.6", "△3.1"]]


def test_brackets_are_a_minus_only_where_no_sign_stands_within_them(read):
    assert sum_of(read("항목,손익 / 가,10 / 나,(3) / 다,5 / 라,1")[0], "손익") == "13"
    assert sum_of(read("항목,증감 / 가,(7.2) / 나,(△3.0)")[0], "증감") == "4.2"


def test_a_pivot_tables_keys_are_named_on_a_line_of_their_own(read):
    (table,) = read(",마트,가,나 / 구분,품목,, / 과일,배,1,2 / 과일,감,3,4")
    assert lines_of(table)[:2] == [["구분", "품목", "가", "나"], ["과일", "배", "1", "2"]]


def test_rows_typed_as_lines_of_a_cell_are_rows(tmp_path):
    rows = [["직급", "등급", "식비"], ["원장", "가\n나", "180\n130"], ["직원", "가\n나", "90\n70"]]
    assert only(workbook(tmp_path / "a.xlsx", rows)).rows[1:3] == [["원장", "나", "130"], ["직원", "가", "90"]]


def test_a_form_is_one_row_and_a_table_under_it_is_its_own(read):
    form = "시설명,가람정수장,위치,새터면 / 채수일,2025. 3. 4.,시험기관,나루연구원"
    assert lines_of(read(form)[0]) == [
        ["시설명", "위치", "채수일", "시험기관"],
        ["가람정수장", "새터면", "2025. 3. 4.", "나루연구원"],
    ]
    both = read(f"{form} / 항목,기준,결과,단위 / 납,1,0,mg / 철,3,2,mg / 구리,1,0,mg")
    assert [table.header[0] for table in both] == ["시설명", "항목"]
    assert read("기관명,주소 / 가람기관,새터면 / 나루기관,윗말")[0].header == ["기관명", "주소"]


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("지점,매출,직원 / 가,120,3 / 나,1,340,6 / 다,560,9 / 라,90,2", ["나", "1,340", "6"]),
        ("건물,용도,면적 / 가람관,사무실,42 / 나루관,식당,매점,18 / 다솜관,강당,95", ["나루관", "식당,매점", "18"]),
        ('품목,재고 / 키보드,4 / "특가 마우스,7 / 모니터 27",7 / 펜,3', ['"특가 마우스', "7"]),
    ],
)
def test_a_line_with_one_sure_reading_is_mended_and_named(read, text, row):
    (table,) = read(text)
    assert table.rows[1] == row and "line 3" in table.source.warnings[0]


def test_a_line_with_two_readings_is_refused_by_its_number(read):
    with pytest.raises(koreapas.KoreapasError, match="line 3 has 4 fields"):
        read("지점,매출,비용 / 가,120,300 / 나,1,340,600 / 다,560,900")


def test_a_file_that_lacks_its_last_quote_opens_but_that_cell_is_no_number(tmp_path):
    (tmp_path / "a.csv").write_text('"구","인구"\n"가","10"\n"나","20"\n"다","30"\n"라","4', encoding="utf-8")
    assert items(only(tmp_path / "a.csv"), where(equals("구", "나")), select("인구")) == ["20"]
    with pytest.raises(koreapas.KoreapasError, match="B5"):
        sum_of(only(tmp_path / "a.csv"), "인구")


def test_a_quoted_cell_of_two_lines_stays_one_cell(read):
    assert read('품목,비고 / 펜,파랑 / 자,"길다\n짧다, 둘 다" / 풀,없음')[0].rows[1] == ["자", "길다 짧다, 둘 다"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("이름,漢字 / 취벽루,翠碧樓 / 망월정,望月亭 / 세심각,洗心閣", "cp949"),
        ("player,town / José Peña,Málaga / Jörg Weiß,Köln", "cp1252"),
        ("name,sex / Kim,남 / Lee,여", "cp949"),
        ("name,town / Peña,Köln", "utf-8"),
    ],
)
def test_hanja_and_western_text_open(read, text, encoding):
    assert lines_of(read(text, encoding)[0]) == [line.split(",") for line in text.split(" / ")]


@pytest.mark.parametrize("encoding", ["cp949", "utf-8"])
def test_damaged_korean_is_refused_and_not_taken_for_western(tmp_path, encoding):
    content = "name,city\nKim,서울\nLee,부산\nPark,대구\n".encode(encoding)
    (tmp_path / "a.csv").write_bytes(content[:15] + content[16:])
    with pytest.raises(koreapas.KoreapasError, match="damaged"):
        koreapas.read_tables(tmp_path / "a.csv")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("3층; 지하 2층; B1층; 지상 5층", "5"),
        ("4도; 영하 12도; 영상 1도", "-7"),
        ("↑3; ↓5; 2↓; −1", "-5"),
        ("275¹⁾; 25²; 100 주1)", "400"),
        ("1,500; 2,250; 0,750; 3", "7.5"),
        ("1.234,5; 0,5; 10", "1245"),
        ("1,500; 2,250; 3", "3753"),
    ],
)
def test_figures_as_people_write_them(cells, expected):
    assert sum_of(koreapas.Table(["값"], [[cell] for cell in cells.split("; ")]), "값") == expected


@pytest.mark.parametrize("cell", ["9" * 400, "10³", "1,50", "inf"])
def test_a_figure_that_cannot_be_read_stops_a_sum(cell):
    with pytest.raises(koreapas.KoreapasError, match="A4"):
        sum_of(koreapas.Table(["값"], [["1,200"], ["3,400"], [cell], ["7"], ["8"]]), "값")


def test_even_evidence_on_dates_names_the_option_which_settles_it(read):
    text, latest = "일자,품목 / 03/01/24,가 / 01/02/24,나", [op("top", by="일자"), select("품목")]
    with pytest.raises(koreapas.KoreapasError, match="--date-order"):
        items(read(text)[0], *latest)
    assert [items(read(text, date_order=order)[0], *latest) for order in ("mdy", "dmy")] == [["가"], ["나"]]


def test_a_spreadsheets_serial_numbers_under_a_dates_header_are_dates(read):
    (table,) = read("지점,개점일 / 가,44257 / 나,43789")
    assert items(table, where(equals("개점일", "2021-03-02")), select("지점")) == ["가"]


def test_a_lone_surrogate_in_a_question_is_a_plain_error():
    with pytest.raises(koreapas.KoreapasError, match="not text"):
        koreapas.ask(table_of("가 | 나\n1 | 2"), "가\udc80?")


def test_the_period_in_a_title_chooses_among_like_tables():
    tables = [table_of(f"구분 | 금액\n수입 | {month}0\n지출 | {month}", f"2010년 {month}월 집계") for month in (3, 4)]
    assert [koreapas.ask(tables, f"{month}월 수입 금액은?").text for month in (3, 4, 9)] == ["30", "40", None]
