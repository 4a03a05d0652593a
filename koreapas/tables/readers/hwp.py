"""HWP 5 and HWPX, which python-hwpx opens as the same XML, and HWPML, which has other names for the same things."""

import logging
import warnings
from collections.abc import Iterator
from pathlib import Path

from lxml.etree import _Element as Element

from koreapas.errors import KoreapasError
from koreapas.files import read_text
from koreapas.tables.readers.containers import ENCRYPTED
from koreapas.tables.readers.grid import Grid, Placer, SpanningCell
from koreapas.tables.readers.markup import name_of, parse_xml
from koreapas.tables.readers.surroundings import Surroundings, raised

_HWPML = {"TABLE": "tbl", "ROW": "tr", "CELL": "tc", "CHAR": "t", "TEXT": "run", "CHARSHAPE": "charPr"}
_NOT_TEXT = {"tbl", "footnote", "endnote", "header", "footer", "hiddencomment", "memogroup", "fieldbegin", "memo"}

logging.getLogger("hwpx").addHandler(logging.NullHandler())


def hwp_grids(path: Path) -> Iterator[Grid]:
    from hwpx import Hwp5Error, HwpxDocument

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about drawings and such, which it cannot convert and we do not need
        try:
            document = HwpxDocument.open(path.read_bytes())
        except Hwp5Error as error:
            if "password" in error.code:
                raise KoreapasError(ENCRYPTED) from error
            if any(word in error.code for word in ("distribution", "drm", "certificate")):
                raise KoreapasError(
                    "it is encrypted for distribution (배포용) or by DRM; ask for the original"
                ) from error
            raise
    styles = (style for header in document.oxml.headers for style in header.element.iter("{*}charPr"))
    reader = _Reader({style.get("id", "") for style in styles if style.find("{*}supscript") is not None})
    for section in document.sections:
        yield from reader.grids(section.element)


def hwpml_grids(path: Path) -> Iterator[Grid]:
    root = parse_xml(read_text(path))
    reader = _Reader({mark.getparent().get("Id") for mark in root.iter("SUPERSCRIPT")})
    for section in root.iter("SECTION"):
        yield from reader.grids(section)


def _kind(element: Element) -> str:
    name = name_of(element)
    return _HWPML.get(name, name.lower())


class _Reader:
    """Goes in the document's order: a deletion may span cells, and a heading may share a table's paragraph."""

    def __init__(self, raised_styles: set[str]) -> None:
        self._raised_styles, self._placer, self._around = raised_styles, Placer(), Surroundings()
        self._is_deleted = False
        self._found: list[Grid] = []

    def grids(self, section: Element) -> list[Grid]:
        self._found = []
        for paragraph in section:
            pieces: list[str] = []
            self._gather(paragraph, pieces, is_outside=True)
            self._around.add("".join(pieces))
        return self._found

    def _gather(self, element: Element, pieces: list[str], is_outside: bool = False) -> None:
        kind = _kind(element)
        if kind == "t":
            self._add_text(element, pieces)
        elif kind == "autonum":
            pieces.append(element.get("num", element.get("Number", "")))
        elif kind == "tbl":
            self._add_table(element, pieces, is_outside)
        elif kind in ("deletebegin", "deleteend"):
            self._is_deleted = kind == "deletebegin"
        elif kind not in _NOT_TEXT:
            for child in element:
                self._gather(child, pieces, is_outside)
            pieces.append("\n" * (kind == "p"))

    def _add_text(self, element: Element, pieces: list[str]) -> None:
        texts = ["" if self._is_deleted else element.text or ""]
        for mark in element:  # a line break, a tab, or the start or end of a highlight or a tracked change
            kind = _kind(mark)
            self._is_deleted = kind == "deletebegin" or (self._is_deleted and kind != "deleteend")
            gap = "\n" if kind == "linebreak" else "" if kind.endswith(("begin", "end")) else " "
            texts.append("" if self._is_deleted else gap + (mark.tail or ""))
        run, text = element.getparent(), "".join(texts)
        is_raised = run.get("charPrIDRef", run.get("CharShape")) in self._raised_styles
        pieces.append(raised(text, "".join(pieces[-3:])) if is_raised else text)

    def _add_table(self, table: Element, pieces: list[str], is_outside: bool) -> None:
        rows = [[cell for cell in row if _kind(cell) == "tc"] for row in table if _kind(row) == "tr"]
        if sum(map(len, rows)) == 1:  # a box around a text
            self._gather(next(row[0] for row in rows if row), pieces, is_outside)
            return
        if is_outside:
            self._around.add("".join(pieces))
            pieces.clear()
        place = len(self._found)  # before the tables within it
        captions = (one for one in (*table, *table.iterfind("SHAPEOBJECT/CAPTION")) if _kind(one) == "caption")
        title = " ".join(" ".join(map(self._text, captions)).split())
        grid = self._placer.place([[*map(self._cell, row)] for row in rows])
        grid.title = title
        self._around.describe(grid)
        self._found.insert(place, grid)

    def _text(self, element: Element) -> str:
        pieces: list[str] = []
        self._gather(element, pieces)
        return "".join(pieces)

    def _cell(self, cell: Element) -> SpanningCell:
        span = cell.find("{*}cellSpan")
        names, holder = (("RowSpan", "ColSpan"), cell) if span is None else (("rowSpan", "colSpan"), span)
        return SpanningCell(self._text(cell), *(max(1, int(holder.get(name, 1))) for name in names))
