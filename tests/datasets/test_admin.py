import json

import pytest

from datamodules.questions import split_validation
from koreapas.datasets.admin import read_admin
from koreapas.errors import KoreapasError
from tests.support import (
    admin_json,
    admin_question,
    fruit_records,
    overrides,
    run_here,
    train_here,
    write_admin,
    write_records,
)


def test_the_offset_finds_the_cell_through_spans_and_the_rest_is_counted(tmp_path):
    questions = [
        admin_question("first", "12", after="30"),
        admin_question("second", "12", after="감"),
        admin_question("break", "배<br>(신고)"),
        admin_question("merged", "나주"),
        admin_question("part", "신고"),
        admin_question("header", "가격"),
        admin_question("text", "12"),
        admin_question("other", "감", qa_type=1),
        admin_question("impossible", "감", is_impossible=True),
        admin_question("offset", "감", answers={"text": "감", "answer_start": 3}),
        admin_question("broken", "감", answers=None),
    ]
    (tmp_path / "any.json").write_bytes(admin_json(questions))

    examples, left_out = read_admin(tmp_path / "any.json")

    assert [(one.cell, one.answer) for one in examples] == [
        ((0, 3), "12"),
        ((1, 2), "12"),
        ((0, 1), "배 (신고)"),
        ((0, 0), "나주"),
    ]
    assert (examples[0].table.header, examples[0].table.title) == (["산지", "과일", "가격 상", "가격 하"], "과일 보고")
    reasons = "answer_not_a_whole_cell answer_in_header_or_note answer_outside_tables not_a_table_question"
    assert left_out == dict.fromkeys([*reasons.split(), "unanswerable", "answer_not_at_its_offset", "malformed"], 1)


def test_a_file_that_is_both_zipped_and_unpacked_is_read_once(tmp_path):
    write_admin(tmp_path)
    (tmp_path / "Training/TL_tableqa.json").write_bytes(admin_json([admin_question("x", "감")] * 10))
    assert len(read_admin(tmp_path, "TL_tableqa")[0]) == 10


def test_paraphrases_can_be_kept_on_one_side(tmp_path):
    examples, _ = read_admin(write_admin(tmp_path), "TL_tableqa")

    def parted_pairs(by):
        splits = [split_validation(examples, 0.4, by, seed) for seed in range(10)]
        return sum(len({one.id[:3] for one in train} & {one.id[:3] for one in held_out}) for train, held_out in splits)

    assert parted_pairs("paraphrases") == 0 < parted_pairs("question")


def test_another_format_is_named_as_such(tmp_path):
    with pytest.raises(KoreapasError, match="not in the administrative data's format"):
        read_admin(write_records(tmp_path / "other.json", fruit_records(1)))


def test_the_preset_trains_on_the_download_and_evaluate_agrees(backbone, tmp_path):
    data = write_admin(tmp_path / "admin")
    metrics = train_here(
        *overrides("finetune_admin", backbone, data, tmp_path / "run", "trainer=cpu", "trainer.max_steps=2")
    )
    assert (metrics["count"], metrics["data"]["left_out"]["test"]) == (10, {"answer_not_a_whole_cell": 1})
    assert metrics["by_table"].keys() == {"seen"}
    result = run_here("koreapas", "evaluate", data, "--format", "admin", "-m", tmp_path / "run", "--json")
    assert json.loads(result.stdout)["by_scores"] == metrics["by_scores"]


def read_one(tmp_path, lines, answer):
    rows = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in line.split('|'))}</tr>" for line in lines.split("; "))
    context = f"안내<br><table><tbody>{rows}</tbody></table>"
    asked = [(answer, context.index(f">{answer}<") + 1), (last := lines.split("|")[-1], context.rindex(last))]
    questions = [admin_question(text, "감", answers={"text": text, "answer_start": at}) for text, at in asked]
    document = {"doc_title": "보고", "paragraphs": [{"context": context, "qas": questions}]}
    (tmp_path / "any.json").write_text(json.dumps({"data": [document]}))
    return read_admin(tmp_path / "any.json")


@pytest.mark.parametrize(
    ("lines", "answer", "header"),
    [
        ("사업명|청년 창업 지원; 기간|2020년 3월~12월; 예산|12억 원", "청년 창업 지원", ["항목", "내용"]),
        ("추진배경|노후 시설 증가; 지원대상|만 19세 이상; 문의|복지과", "노후 시설 증가", ["항목", "내용"]),
        ("서울|1,200명; 부산|830명; 대구|410명", "1,200명", ["항목", "내용"]),
        ("성명|김가온|소속|총무과; 직위|주무관|연락처|044-200-1234", "총무과", [""] * 4),
        ("나주|배|30|12.5%; 청송|사과|41|9.1%; 상주|감|7|3.0%", "30", [""] * 4),
        ("2021.3.2.|개강식|대강당; 2021.4.9.|특강|대강당; 2021.6.18.|수료식|본관", "개강식", [""] * 3),
        ("담당|총무과|내선 12", "총무과", [""] * 3),
    ],
)
def test_a_table_with_no_header_keeps_its_first_row_and_the_questions_on_it(tmp_path, lines, answer, header):
    (first, last), left_out = read_one(tmp_path, lines, answer)
    assert (first.answer, first.cell[0], left_out) == (answer, 0, {})
    assert first.table is last.table and first.table.header == header
    assert first.table.rows == [line.split("|") for line in lines.split("; ")]


@pytest.mark.parametrize(
    "lines",
    [
        "구분|내용; 사업명|청년 창업 지원; 기간|2020년",
        "과일|산지; 배|나주; 사과|청송",
        "지역|2019|2020; 서울|1200|1350; 부산|830|910",
        "지역|1월|2월; 서울|12건|15건; 부산|8건|9건",
        "구분|1|2|3; 남|5|6|7; 여|4|8|9",
        "성명|소속|직위; 김가온|총무과|주무관; 이솔|기획과|과장",
    ],
)
def test_a_header_is_still_a_header(tmp_path, lines):
    header = lines.split("; ")[0].split("|")
    (example,), left_out = read_one(tmp_path, lines, header[1])
    assert (example.table.header, left_out) == (header, {"answer_in_header_or_note": 1})
