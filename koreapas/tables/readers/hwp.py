"""HWP 5 and HWPX documents. python-hwpx opens both as the same XML."""

import logging
import warnings
from collections.abc import Iterator
from pathlib import Path

from hwpx import Hwp5Error, HwpxDocument
from lxml import etree
from lxml.etree import _Element as Element

from koreapas.errors import KoreapasError
from koreapas.tables.readers.containers import ENCRYPTED
from koreapas.tables.readers.grid import Grid, Placer, SpanningCell, title_from_paragraphs
from koreapas.text import tidy

_NOT_CELL_TEXT = ("tbl", "footNote", "endNote", "header", "footer", "hiddenComment")

logging.getLogger("hwpx").addHandler(logging.NullHandler())


def hwp_grids(path: Path) -> Iterator[Grid]:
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
    placer = Placer()
    for section in document.sections:
        root: Element = section.element
        for table in root.iter("{*}tbl"):
            grid = placer.place([[_cell(cell) for cell in row.iterfind("{*}tc")] for row in table.iterfind("{*}tr")])
            grid.title = " ".join(_text(caption) for caption in table.iterfind("{*}caption"))
            paragraph = next(table.iterancestors("{*}p"))
            grid.heading = title_from_paragraphs(map(_text, (paragraph, *_before(paragraph))))
            yield grid


def _before(paragraph: Element) -> Iterator[Element]:
    for _, earlier in zip(range(3), paragraph.itersiblings("{*}p", preceding=True)):
        if earlier.find(".//{*}tbl") is not None:
            return
        yield earlier


def _cell(cell: Element) -> SpanningCell:
    span = cell.find("{*}cellSpan")
    rows, columns = (1 if span is None else max(1, int(span.get(name, 1))) for name in ("rowSpan", "colSpan"))
    return SpanningCell(_text(cell), rows, columns)


def _text(element: Element) -> str:
    return tidy("".join(_pieces(element)))


def _pieces(element: Element) -> Iterator[str]:
    for child in element.iterchildren("{*}*"):
        name = etree.QName(child).localname
        if name == "t":
            yield child.text or ""
            for mark in child:  # a line break, a tab, or the start or end of a highlight
                yield ("" if "mark" in str(mark.tag) else " ") + (mark.tail or "")
        elif name == "autoNum":
            yield child.get("num", "")
        elif name not in _NOT_CELL_TEXT or (name == "tbl" and len(child.findall("{*}tr/{*}tc")) == 1):  # a box
            yield from _pieces(child)
            yield " " if name == "p" else ""
