"""AI Hub's administrative documents (행정 문서 대상 기계독해): table questions whose answer is in a cell."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from koreapas.datasets.archives import download_records
from koreapas.datasets.example import Example
from koreapas.errors import KoreapasError
from koreapas.tables.readers.grid import Grid
from koreapas.tables.readers.headless import is_pairs, lacks_header
from koreapas.tables.readers.html import html_grids, parse_html, text_of
from koreapas.tables.readers.structure import tables_of
from koreapas.tables.table import Table, cell_text
from koreapas.text import tidy

TRAIN_NAME, TEST_NAME = "TL_tableqa", "VL_tableqa"
TABLE_QUESTION = "3"

_MARK = "\U0010fffd"  # private use; rides through the HTML parser to the answer's cell


class _LeftOut(Exception):
    """Its argument is the reason."""


def read_admin(path: str | Path, name: str = "", parts: bool = False) -> tuple[list[Example], dict[str, int]]:
    """The examples, and how many questions were left out for each reason.

    `path` is a JSON file, a zip or a folder; in the last two, only files whose name holds `name` are read.
    As in the paper, an answer must be a whole cell, unless `parts` is on.
    """
    examples, left_out = [], Counter[str]()
    tables: dict[str, Table] = {}
    for title, context, question in _questions(Path(path).expanduser(), name):
        try:
            table, cell, part = _locate(context, question, parts)
            table.title, table.source = title, None
            table = tables.setdefault(repr(table), table)
            qid, text = cell_text(question["question_id"]), cell_text(question["question"])
            answer = table.rows[cell[0]][cell[1]][slice(*part or [None])]
            examples.append(Example(qid, text, table, answer, cell=cell, part=part))
        except _LeftOut as reason:
            left_out[str(reason)] += 1
        except (LookupError, TypeError, AttributeError, ValueError):
            left_out["malformed"] += 1
    if not examples:
        found = f"left out: {dict(left_out)}" if left_out else f"it has no {name or 'JSON'} file"
        raise KoreapasError(f"{path} holds no table question whose answer is a whole cell ({found}); check the path")
    return examples, dict(left_out.most_common())


def _questions(path: Path, name: str) -> Iterator[tuple[str, str, Any]]:
    for file, number, document in download_records(path, lambda found: name.lower() in found.lower()):
        try:
            title = tidy(cell_text(document.get("doc_title")))
            found = [(title, part["context"], question) for part in document["paragraphs"] for question in part["qas"]]
        except (LookupError, TypeError, AttributeError) as error:
            raise KoreapasError(
                f"record {number} of {file} is not in the administrative data's format ({error!r}); "
                "each needs paragraphs, with context and qas"
            ) from error
        yield from found


def _locate(context: str, question: Any, parts: bool) -> tuple[Table, tuple[int, int], tuple[int, int] | None]:
    if str(question["qa_type"]) != TABLE_QUESTION:
        raise _LeftOut("not_a_table_question")
    if str(question.get("is_impossible")).lower() == "true":
        raise _LeftOut("unanswerable")
    answer, start = question["answers"]["text"], int(question["answers"]["answer_start"])
    if start < 0 or not answer.strip() or not context.startswith(answer, start):
        raise _LeftOut("answer_not_at_its_offset")
    grid, row, column, before = _marked_cell(context[:start] + _MARK + context[start:])
    text, letters, part = grid.rows[row][column], text_of(parse_html(answer)).replace(" ", ""), None
    if text.replace(" ", "") != letters:
        found = re.compile(" ?".join(map(re.escape, letters))).search(text, before) if parts and letters else None
        if not found:
            raise _LeftOut("answer_across_cells" if parts else "answer_not_a_whole_cell")
        part = found.span()
    for table in _tables(grid):
        if table.source and row in table.source.rows and column in table.source.columns:
            line, place = table.source.rows.index(row), table.source.columns.index(column)
            if part and table.rows[line][place] != text:  # a note's mark was taken off it
                raise _LeftOut("answer_in_header_or_note")
            return table, (line, place), part
    raise _LeftOut("answer_in_header_or_note")


def _tables(grid: Grid) -> list[Table]:
    """AI Hub marks no header. Whether there is one goes by the table alone, since asking the answer would leak it."""
    if not lacks_header(grid):
        return tables_of(grid)
    return tables_of(replace(grid, key_value=True)) if is_pairs(grid) else tables_of(grid, header_rows=0)


def _marked_cell(html: str) -> tuple[Grid, int, int, int]:
    """Its grid, row and column, and the characters before the mark."""
    for grid in html_grids(parse_html(html)):
        for row, cells in enumerate(grid.rows):
            for column, text in enumerate(cells):
                if _MARK in text:
                    cells[column] = tidy(text.replace(_MARK, ""))
                    return grid, row, column, len(tidy(text.partition(_MARK)[0]))
    raise _LeftOut("answer_outside_tables")
