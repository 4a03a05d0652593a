"""The files of written questions.

    # 부서별 예산 (단위: 천 원)
    부서|예산
    총무과|1,200
    기획과|900
    총무과 예산 얼마야? => where(부서 == "총무과"); select(예산)
    + 기획과는? => where(부서 == "기획과"); select(예산)
    총무과 작년 집행액은? => ! 작년, 집행액

A table starts at its title. + marks a follow-up, and ! the words for which a question must be declined. Spaces
before a row's first cell are its indent.
"""

import datetime
from dataclasses import dataclass, field
from importlib.resources import files

from koreapas.errors import KoreapasError
from koreapas.generation.written.notation import read_notation
from koreapas.query.query import Query
from koreapas.tables.table import Source, Table

WRITTEN_ON = datetime.date(2025, 6, 18)  # what 올해 and 지난달 are counted from, where a table has no 기준일


@dataclass(frozen=True)
class WrittenQuestion:
    text: str
    query: Query | None
    unread: tuple[str, ...] = ()
    follows: bool = False


@dataclass
class WrittenTable:
    table: Table
    questions: list[WrittenQuestion] = field(default_factory=list)


def blocks() -> list[str]:
    """Each table with its questions, of all the files."""
    found = sorted((files("koreapas.generation.written") / "data").iterdir(), key=lambda one: one.name)
    return [block for file in found for block in blocks_of(file.read_text(encoding="utf-8"))]


def blocks_of(text: str) -> list[str]:
    return f"\n{text}".split("\n#")[1:]


def read_block(block: str, with_questions: bool = True) -> WrittenTable:
    title, *lines = block.splitlines()
    header, *rows = (line.split("|") for line in lines if line.strip() and "=>" not in line)
    if uneven := [row for row in rows if len(row) != len(header)]:
        raise KoreapasError(f"the row {'|'.join(uneven[0])!r} has not as many cells as its header")
    indents = {(place, 0): indent for place, row in enumerate(rows) if (indent := len(row[0]) - len(row[0].lstrip()))}
    source = Source("", "", range(len(rows)), range(len(header)), indents=indents)
    table = Table([name.strip() for name in header], [[c.strip() for c in row] for row in rows], title.strip(), source)
    return WrittenTable(table, [read_question(line) for line in lines if "=>" in line and with_questions])


def read_question(line: str) -> WrittenQuestion:
    text, _, meaning = (part.strip() for part in line.partition("=>"))
    follows, text = text.startswith("+"), text.removeprefix("+").strip()
    if not meaning.startswith("!"):
        return WrittenQuestion(text, read_notation(meaning), follows=follows)
    words = tuple(word.strip() for word in meaning[1:].split(",") if word.strip())
    if absent := [word for word in words if word not in text]:
        raise KoreapasError(f"{absent[0]!r} is not in the question {text!r}")
    return WrittenQuestion(text, None, words, follows)
