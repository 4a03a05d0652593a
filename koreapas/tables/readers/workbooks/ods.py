"""OpenDocument spreadsheets, which store each cell's shown text beside its value."""

import datetime
import zipfile
from collections.abc import Iterator
from decimal import Decimal
from itertools import product
from pathlib import Path
from typing import Any

from lxml.etree import _Element as Element

from koreapas.tables.readers.grid import Merge
from koreapas.tables.readers.limits import MAX_CELL_CHARACTERS, MAX_COLUMNS, check_size
from koreapas.tables.readers.markup import attribute, name_of, parse_xml
from koreapas.tables.readers.workbooks.number_formats import Shown
from koreapas.tables.readers.workbooks.sheet import UNSAVED, Sheet
from koreapas.tables.readers.workbooks.sheets import Choose
from koreapas.text import tidy
from koreapas.values.figures import read_figure

MAX_SPACES = 100


def ods_sheets(path: Path, choose: Choose) -> Iterator[Sheet]:
    with zipfile.ZipFile(path) as archive:
        root = parse_xml(archive.read("content.xml"))
    unseen = {
        attribute(one.getparent(), "name")
        for one in root.iter("{*}table-properties")
        if attribute(one, "display") == "false"
    }
    sheets = {attribute(one, "name"): one for one in root.iterfind(".//{*}spreadsheet/{*}table")}
    for name in choose([*sheets], [name for name, one in sheets.items() if attribute(one, "style-name") not in unseen]):
        sheet = Sheet(name, [])
        for columns, one in _repeated(sheets[name].iter("{*}table-column"), "columns"):
            if _hiding(one) == "hand":
                sheet.hidden_columns.update(columns[:MAX_COLUMNS])
        for rows, line in _repeated(sheets[name].iter("{*}table-row"), "rows"):
            _add_rows(sheet, rows, line)
        yield sheet


def _repeated(elements: Iterator[Element], what: str) -> Iterator[tuple[range, Element]]:
    places = range(0)
    for element in elements:
        places = range(places.stop, places.stop + max(1, int(attribute(element, f"number-{what}-repeated") or 1)))
        yield places, element


def _hiding(element: Element) -> str:
    state = attribute(element, "visibility") or "visible"
    return (
        ""
        if state == "visible"
        else "fold"
        if state == "filter" or name_of(element.getparent()).endswith("group")
        else "hand"
    )


def _add_rows(sheet: Sheet, rows: range, line: Element) -> None:
    for columns, cell in _repeated(line.iterchildren("{*}table-cell", "{*}covered-table-cell"), "columns"):
        if (value := _value(cell)) == "":
            continue
        down, across = (max(1, int(attribute(cell, f"number-{what}-spanned") or 1)) for what in ("rows", "columns"))
        check_size(rows.stop + down - 1, columns.stop + across - 1)
        for row, column in product(rows, columns):
            sheet.put(row, column, value)
            sheet.merges += [Merge(row, column, row + down, column + across)] * (down * across > 1)
        if hiding := _hiding(line):
            (sheet.hidden_rows if hiding == "hand" else sheet.folded_rows).update(rows)


def _value(cell: Element) -> Any:
    text = "\n".join("".join(_pieces(one)) for one in cell.iterfind("{*}p"))[:MAX_CELL_CHARACTERS]
    kind, stored = attribute(cell, "value-type"), attribute(cell, "value")
    if kind == "date":
        return datetime.datetime.fromisoformat(attribute(cell, "date-value"))
    if not stored or text.startswith("#"):
        return text or UNSAVED * bool(attribute(cell, "formula") and not kind and cell.find("{*}p") is None)
    if not text:
        return float(stored)
    size, figure = Decimal(stored).scaleb(2 * (kind == "percentage")), read_figure(tidy(text))
    # Where the two differ by more than rounding, the format has a scale of its own, and the text stands.
    is_rounded = figure is not None and 0 < abs(figure.size - size) < 1
    return Shown(tidy(text), f"{size:f}{'%' * (kind == 'percentage')}" if is_rounded else "")


def _pieces(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if name_of(child) in ("s", "tab", "line-break"):
            yield " " * min(int(attribute(child, "c") or 1), MAX_SPACES)
        yield from _pieces(child)
        yield child.tail or ""
