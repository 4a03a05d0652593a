"""Excel 2003's XML, which KOSIS and other sites name .xls."""

import datetime
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml.etree import _Element as Element

from koreapas.files import read_text
from koreapas.tables.readers.grid import Merge
from koreapas.tables.readers.limits import MAX_COLUMNS, check_size
from koreapas.tables.readers.markup import attribute, parse_xml
from koreapas.tables.readers.workbooks.sheet import UNSAVED, Sheet
from koreapas.tables.readers.workbooks.sheets import Choose

_NAMED_FORMATS = {"Percent": "0.00%", "Fixed": "0.00", "Standard": "#,##0.00"}


def spreadsheetml_sheets(path: Path, choose: Choose) -> Iterator[Sheet]:
    root = parse_xml(read_text(path))
    styles = {attribute(one, "ID"): one for one in root.iter("{*}Style")}
    sheets = {attribute(one, "Name"): one for one in root.iter("{*}Worksheet")}
    visible = [name for name, one in sheets.items() if "Hidden" not in (one.findtext(".//{*}Visible") or "")]
    for name in choose([*sheets], visible):
        sheet, has_filter = Sheet(name, []), sheets[name].find(".//{*}AutoFilterColumn") is not None
        for column, one in _numbered(sheets[name].iter("{*}Column"), "Span"):
            if attribute(one, "Hidden") == "1":
                sheet.hidden_columns.update(range(column, min(column + _count(one, "Span") + 1, MAX_COLUMNS)))
        for row, line in _numbered(sheets[name].iter("{*}Row"), "Span"):
            if attribute(line, "Hidden") == "1":
                (sheet.folded_rows if has_filter else sheet.hidden_rows).add(row)
            for column, cell in _numbered(line.iterfind("{*}Cell"), "MergeAcross"):
                _add_cell(sheet, row, column, cell, styles.get(attribute(cell, "StyleID")))
        yield sheet


def _count(element: Element, name: str) -> int:
    return max(0, int(attribute(element, name) or 0))


def _numbered(elements: Iterator[Element], span: str) -> Iterator[tuple[int, Element]]:
    """One that does not follow the one before it has an index, from 1."""
    place = 0
    for element in elements:
        place = (_count(element, "Index") or place + 1) - 1
        yield place, element
        place += 1 + _count(element, span)


def _add_cell(sheet: Sheet, row: int, column: int, cell: Element, style: Element | None) -> None:
    merge = Merge(row, column, row + 1 + _count(cell, "MergeDown"), column + 1 + _count(cell, "MergeAcross"))
    check_size(merge.bottom, merge.right)
    if merge[2:] != (row + 1, column + 1):
        sheet.merges.append(merge)
    if (data := cell.find("{*}Data")) is not None:
        sheet.put(row, column, _value("".join(data.itertext()), attribute(data, "Type")))
    elif attribute(cell, "Formula"):
        sheet.put(row, column, UNSAVED)
    for one in style if style is not None else ():
        if code := attribute(one, "Format"):
            sheet.formats[row, column] = _NAMED_FORMATS.get(code, "General" if code.istitle() else code)
        if level := _count(one, "Indent"):
            sheet.indents[row, column] = level


def _value(text: str, kind: str) -> Any:
    try:
        return (
            float(text) if kind == "Number" else datetime.datetime.fromisoformat(text) if kind == "DateTime" else text
        )
    except ValueError:  # sites mark a dash as a number too
        return text
