"""The lines around a table that are not part of it: titles and units above, notes below."""

import re
from collections.abc import Sequence
from itertools import takewhile

from koreapas.tables.readers.lines import SAMPLE_LINES, Line, is_number, names_numbers, used_columns
from koreapas.values.periods import read_period

MAX_MARGIN_LINES = 40
SENTENCE_LENGTH = 25

_REMARK = re.compile(
    r"[※*†☞]|```|[(\[<]? ?(?:주 ?\d* ?[):.：]|\d\) |단위\b"
    r"|(?:자료|자료원|자료 ?출처|출처|주석|비고|참고|작성일?|작성자|작성 ?부서"
    r"|기준 ?(?:일|일자|[연년]도|[연년]월|시점)?|문의"
    r"|sources?|notes?|units?) ?(?:[:：)]|$))",
    re.IGNORECASE,
)
_TABLE_NUMBER = re.compile(r"[\[<(]표 ?[\d-]+[\]>)]")
_PRINTED_ASIDE = re.compile(r"(?:\[[^\[\]:]+:[^\[\]]+\] ?)+")  # [귀속:2024년05월]
_DATED = re.compile(r"(?:기준|작성) ?(?:일|일자|[연년]도|[연년]월|시점)")
_PLAIN_NOTE = re.compile(
    r".* (?:별도|포함|미포함|제외|기준|참조|없음)|.*[임함됨음다]\.?(?<=.{8})"
    r"|[-(< ]*(?:이하 ?(?:여백|빈칸)|끝\.?)[-)> ]*"
)
_FOOTNOTE = re.compile(r"[※☞]|\*+ |주 ?\d* ?[):]|(?:자료|출처) ?:")


def count_title_lines(lines: Sequence[Line]) -> int:
    """How many lines stand above the header. At least a header is always left."""
    count = 0
    while count < min(len(lines) - 1, MAX_MARGIN_LINES) and _is_title(lines[count : count + SAMPLE_LINES]):
        count += 1
    return count


def _is_title(lines: Sequence[Line]) -> bool:
    line, *below = lines
    columns = used_columns(below)
    texts = line.texts
    if len(columns) < 2 or below[0].continues_a_merge:
        # In a single column, only a title over a gap can be told from the header.
        return (
            len(columns) == 1 and len(texts) == 1 and len(below) > 2 and below[0].after_gap and not below[1].after_gap
        )
    if len(texts) == 1:
        if _REMARK.match(texts[0]) or line.own.index(texts[0]) <= columns[0]:
            return True
        # Further right, it names columns if it is merged over them or if their numbers follow at once.
        is_merged = line.cells.count(texts[0]) > 1
        is_header = len(columns) == 2 and any(map(is_number, below[0].cells)) and not names_numbers(below[0], below[1:])
        return not is_header and (not is_merged or below[0].after_gap)
    if len(texts) >= len(columns):
        return False
    if all(_REMARK.match(text) and len(text) > 3 for text in texts[1:]) or texts[0].endswith(":"):
        return True
    if _TABLE_NUMBER.fullmatch(texts[0]) or (len(texts) == 2 and _PRINTED_ASIDE.fullmatch(texts[1])):
        return True
    # A label and its value, such as the date of writing, in a block that an empty row sets off.
    if len(texts) > 2 or line.own[columns[-1]]:
        return False
    end = next((other for other in below if len(other.texts) > 2), None)
    return end is not None and (end.after_gap or len(end.texts) == len(columns) > 4) and line.cells == line.own


def count_note_lines(body: Sequence[Line]) -> int:
    """How many lines at the end are notes. A row with only its key filled in is not one."""
    if len(used_columns(body[:SAMPLE_LINES])) < 2:
        return 0
    loose = list(takewhile(_is_loose, reversed(body[1:][-MAX_MARGIN_LINES:])))
    above = body[: len(body) - len(loose)][-SAMPLE_LINES:]
    # In a form, lone texts are the content; and where gaps are common, they set nothing off.
    is_form = sum(len(line.texts) == 1 for line in above) > max(1, len(above) / 4)
    gaps_are_common = sum(line.after_gap for line in above[1:]) > 1

    def is_note(line: Line) -> bool:
        text = line.texts[0]
        longest = max(len(other.cells[line.own.index(text)]) for other in above)
        is_sentence = len(text) >= SENTENCE_LENGTH and len(text) > 2 * longest
        is_set_off = line.after_gap and not gaps_are_common and not is_number(text)
        is_worded = bool(_PLAIN_NOTE.fullmatch(text))
        return bool(_REMARK.match(text)) or (not is_form and (is_sentence or is_set_off or is_worded))

    return max((count for count, line in enumerate(loose, start=1) if is_note(line)), default=0)


def _is_loose(line: Line) -> bool:
    """One text, or a label such as 자료: and its text."""
    first, *rest = line.texts
    is_labelled = len(rest) == 1 and _REMARK.match(first) and not is_number(rest[0])
    is_dated = len(rest) == 1 and _DATED.fullmatch(first) and read_period(rest[0])
    return not line.continues_a_merge and bool(
        not rest or is_dated or (is_labelled and (len(line.own) > 2 or line.after_gap))
    )


def is_footnote(line: Line) -> bool:
    """Among the rows."""
    return (
        line.own.count("") == len(line.own) - 1 and bool(_FOOTNOTE.match(line.texts[0])) and not line.continues_a_merge
    )


def note_warnings(notes: Sequence[Line]) -> list[str]:
    """For those that no mark shows to be notes."""
    guessed = [line for line in notes if not _REMARK.match(line.texts[0]) or _DATED.fullmatch(line.texts[0])]
    return [
        f"row {line.number + 1} ({' '.join(line.texts)[:30]}) is taken for a note, and left out" for line in guessed[:3]
    ]
