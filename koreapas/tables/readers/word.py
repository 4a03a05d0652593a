"""DOCX documents."""

from collections.abc import Iterator
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

import docx

from koreapas.tables.readers.grid import Grid, Placer, SpanningCell, title_from_paragraphs
from koreapas.text import tidy


def docx_grids(path: Path) -> Iterator[Grid]:
    with path.open("rb") as stream:
        body = docx.Document(stream).element.body
    placer = Placer()
    for table in body.xpath(".//w:tbl"):
        rows = table.xpath("./w:tr | ./w:sdt/w:sdtContent/w:tr")
        grid = placer.place(_lines(rows))
        grid.header_marks = frozenset(number for number, row in enumerate(rows) if row.xpath("./w:trPr/w:tblHeader"))
        before = takewhile(lambda element: element.tag.endswith("}p"), table.itersiblings(preceding=True))
        grid.heading = title_from_paragraphs(_text([paragraph]) for paragraph in islice(before, 3))
        yield grid


def _lines(rows: list[Any]) -> list[list[SpanningCell]]:
    """Word repeats a vertically merged cell in each row; here it appears once, with its height."""
    lines: list[list[SpanningCell]] = []
    above: dict[int, tuple[list[SpanningCell], int]] = {}  # by column, the line and place of the cell there
    for row in rows:
        column = row.grid_before
        line, here = [SpanningCell("", 1, column)] if column > 0 else [], {}
        for cell in row.xpath("./w:tc | ./w:sdt/w:sdtContent/w:tc"):
            if cell.vMerge == "continue" and column in above:
                owner, place = here[column] = above[column]
                owner[place] = owner[place]._replace(rows=owner[place].rows + 1)
            else:
                here[column] = line, len(line)
                line.append(SpanningCell(_text(cell.xpath("./w:p | ./w:sdt//w:p")), 1, max(1, cell.grid_span)))
            column += max(1, cell.grid_span)
        lines.append(line)
        above = here
    return lines


def _text(paragraphs: list[Any]) -> str:
    """With tracked insertions, and without hidden text."""
    runs = (paragraph.xpath(".//w:r[not(w:rPr/w:vanish)]") for paragraph in paragraphs)
    return tidy(" ".join("".join(run.text for run in line) for line in runs))
