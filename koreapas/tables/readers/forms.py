"""Forms, in which each value stands beside its label. One becomes a table of one row."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import NamedTuple

from koreapas.tables.readers.lines import SAMPLE_LINES, Line, is_number
from koreapas.tables.table import Source, Table
from koreapas.tables.totals.names import is_total_name

MAX_LINES = 60
MIN_LABELLED = 0.75  # of a form's labels, that end as labels do

_ENDINGS = """명 명칭 이름 제목 번호 코드 일 일자 일시 날짜 기간 기한 시간 기관 부서 소속 직위 직급 위치 장소 주소
    소재지 판정 결과 분류 구분 종류 유형 내용 설명 정의 정보 개요 사항 사유 근거 담당 담당자 과장 책임자 작성자 대표자
    신청인 연락처 전화 팩스 메일 금액 예산 비 료 목적 대상 방법 규모 면적 인원 용도 업종 상호 성별 비고
    방식 자본금 보증금 자격 조건 범위 근로자 일정 시점 시기 주최 주관 후원 주제 형태 문의 홈페이지
    거래처 업태 종목 공급자 name date address phone number"""
_LABEL = re.compile(rf"[^\d]{{0,10}}?({'|'.join(_ENDINGS.split())})(?:\(.*\))?[:：]?")
_HONORIFICS = ("귀하", "귀중", "(인)", "(서명)")
_HEADS_LABELS = {"구분", "항목"}
_HEADS_VALUES = {"내용", "값", "비고", "설명", "금액", "주소", "연락처", "전화번호", "결과", "세부내용", "주요내용"}


class Pair(NamedTuple):
    label: str
    value: str
    row: int
    column: int

    @property
    def ending(self) -> str | None:
        found = _LABEL.fullmatch(self.label.replace(" ", "").lower())
        return found[1] if found else None


def is_label(text: str) -> bool:
    return bool(Pair(text, "", 0, 0).ending)


def is_list_header(line: Line) -> bool:
    """Such as 구분 beside 내용."""
    first, *others = (text.replace(" ", "") for text in line.cells)
    return first in _HEADS_LABELS or (len(others) == 1 and others[0] in _HEADS_VALUES)


def _pairs(line: Line) -> list[Pair]:
    """Of three texts, the first two are one label."""
    cells = [(text, column) for column, text in enumerate(line.own) if text and text not in _HONORIFICS]
    if len(cells) == 3:
        cells = [(f"{cells[0][0]} {cells[1][0]}", 0), cells[2]]
    cells += [("", column) for _, column in cells[-1:]] * (len(cells) % 2)
    return [Pair(label, value, line.number, column) for (label, _), (value, column) in zip(cells[::2], cells[1::2])]


def _pairs_by_line(lines: Sequence[Line]) -> list[list[Pair]]:
    """A line of labels may have its values in the line below."""
    found = [*map(_pairs, lines)]
    for at, (line, below) in enumerate(pairwise(lines)):
        labels = [Pair(text, below.own[c], below.number, c) for c, text in enumerate(line.own) if text]
        is_over = {c for c, text in enumerate(below.own) if text} <= {pair.column for pair in labels}
        is_last = at + 2 == len(lines) or lines[at + 2].after_gap or lines[at + 2].number > below.number + 1
        if at and line.after_gap and is_last and is_over and len(labels) > 1 and all(pair.ending for pair in labels):
            found[at : at + 2] = labels, []
    return found


def count_closing_lines(body: Sequence[Line]) -> int:
    """The last lines, if they are labelled figures that fit no column: an invoice's 세금 and 청구금액."""
    closing = [*takewhile(_is_labelled_figure, body[:-MAX_LINES:-1])][::-1]
    above = [line for line in body[: len(body) - len(closing)][-SAMPLE_LINES:] if len(line.texts) > 2]

    def is_out_of_place(line: Line) -> bool:
        label, figure = (column for column, text in enumerate(line.own) if text)
        over_label, over_figure = ([*filter(None, (one.cells[at] for one in above))] for at in (label, figure))
        is_under_figures = label > 0 and bool(over_label) and all(map(is_number, over_label))
        is_under_words = bool(over_figure) and not any(map(str.isdecimal, "".join(over_figure)))
        return is_under_words or (is_under_figures and not is_total_name(line.own[label]))

    return len(closing) if len(above) > 1 and any(map(is_out_of_place, closing)) else 0


def _is_labelled_figure(line: Line) -> bool:
    texts = line.texts
    return len(texts) == 2 and texts[0][0].isalpha() and is_number(texts[1]) and not line.continues_a_merge


def count_form_lines(lines: Sequence[Line]) -> int:
    """All of them; or those above a table, if there are two or more; or none."""
    pairs = _pairs_by_line(lines[: MAX_LINES + 1])
    if _is_header(pairs[0]):
        return 0
    if len(lines) <= MAX_LINES and _is_form([pair for own in pairs for pair in own]):
        return len(lines)
    count = next((at for at, own in enumerate(pairs) if _is_header(own) or not all(pair.ending for pair in own)), 0)
    return count if 1 < count < len(lines) - 2 and _is_form([pair for own in pairs[:count] for pair in own]) else 0


def _is_header(pairs: Sequence[Pair]) -> bool:
    values = [pair._replace(label=pair.value) for pair in pairs]
    return (
        not pairs
        or not pairs[0].ending
        or pairs[0].label.replace(" ", "") in _HEADS_LABELS
        or any(pair.value.replace(" ", "") in _HEADS_VALUES for pair in pairs)
        or any(pair.label == pair.value for pair in pairs)  # a name over several columns
        or len(pairs) > len({pair.label for pair in pairs}) + 2
        or (len(pairs) > 1 and all(value.ending for value in values))
    )


def _is_form(pairs: Sequence[Pair]) -> bool:
    """Its labels differ, as the names in a list's first column would not in their endings."""
    endings = [pair.ending for pair in pairs if pair.ending]
    is_list_of_figures = (
        len(pairs) > 2 and not is_number(pairs[0].value) and all(is_number(pair.value) for pair in pairs[1:])
    )
    is_labelled = len(endings) >= MIN_LABELLED * len(pairs) and 2 * len({*endings}) > max(2, len(endings))
    return is_labelled and len({pair.label for pair in pairs}) == len(pairs) and not is_list_of_figures


def form_table(lines: Sequence[Line], title: str, source: Source) -> Table:
    pairs = [pair for own in _pairs_by_line(lines) for pair in own]
    moved = {(0, at): (pair.row, pair.column) for at, pair in enumerate(pairs)}
    source = replace(source, rows=[lines[0].number], columns=[pair.column for pair in pairs], moved=moved, is_form=True)
    return Table([pair.label for pair in pairs], [[pair.value for pair in pairs]], title, source)
