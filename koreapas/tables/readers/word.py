"""DOCX documents."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import docx

from koreapas.tables.readers.grid import Grid, Placer, SpanningCell
from koreapas.tables.readers.surroundings import Surroundings, raised

_IS_ON = "not(@w:val='0' or @w:val='false' or @w:val='off')"
_SEEN_RUNS = f".//w:r[not(w:rPr/w:vanish[{_IS_ON}] or ancestor::w:del or ancestor::w:moveFrom)]"
_ROWS = "(./w:tr | ./w:sdt/w:sdtContent/w:tr)[not(w:trPr/w:del)]"


def docx_grids(path: Path) -> Iterator[Grid]:
    with path.open("rb") as stream:
        body = docx.Document(stream).element.body
    placer, around = Placer(), Surroundings()
    for element in body.xpath(".//w:tbl | .//w:p[not(ancestor::w:tbl)]"):
        if element.tag.endswith("}p"):
            around.add(_text([element]))
            continue
        rows = element.xpath(_ROWS)
        grid = placer.place(_lines(rows))
        marked = (number for number, row in enumerate(rows) if row.xpath(f"./w:trPr/w:tblHeader[{_IS_ON}]"))
        grid.header_marks = frozenset(marked)
        around.describe(grid)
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
    """With tracked insertions, and without deletions, hidden text or the marks of notes."""
    text = ""
    for paragraph in paragraphs:
        for run in paragraph.xpath(_SEEN_RUNS):
            is_raised = run.xpath("./w:rPr/w:vertAlign[@w:val='superscript']")
            text += raised(run.text, text[-10:].rpartition("\n")[2]) if is_raised else run.text
        text += "\n"
    return text
