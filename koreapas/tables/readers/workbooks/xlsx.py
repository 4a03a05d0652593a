"""xlsx and xlsb. The fast reader gives values alone, so the rest is picked out of a sheet's XML."""

import html
import posixpath
import re
import zipfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from lxml import etree
from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from koreapas.errors import KoreapasError
from koreapas.tables.readers.containers import ENCRYPTED
from koreapas.tables.readers.grid import Merge
from koreapas.tables.readers.limits import MAX_COLUMNS, check_size
from koreapas.tables.readers.markup import parse_xml
from koreapas.tables.readers.workbooks.long_xml import Thinned, thinned
from koreapas.tables.readers.workbooks.number_formats import BUILT_IN, PLAIN
from koreapas.tables.readers.workbooks.sheet import UNSAVED, Sheet
from koreapas.tables.readers.workbooks.sheets import Choose
from koreapas.tables.table import column_letters

_CELL, _ADDRESS = rb"<c(?=\s)", rb"""[^>]*?\sr=["']([A-Z]+)(\d+)["']"""
_FILLED_CELL = re.compile(_CELL + _ADDRESS + rb"[^>/]*>")
_ERROR = re.compile(
    _CELL + rb"""(?=[^>]*\st=["']e["'])""" + _ADDRESS + rb"[^>/]*>(?:<f[^>]*/>|<f[^>]*>[^<]*</f>)?<v>([^<]+)"
)
_UNSAVED = re.compile(
    _CELL + rb"""(?![^>]*\st=["'](?:str|inlineStr)["'])""" + _ADDRESS
    + rb"[^>/]*>\s*(?:<f[^>]*/>|<f[^>]*>([^<]*)</f>)\s*(?:<v\s*/>|<v></v>)?\s*</c>"
)  # fmt: skip
_HIDDEN = re.compile(rb"""<(row|col)\s[^>]*\bhidden=["'](?:1|true)["'][^>]*>""")
_FILTER = re.compile(rb"""<autoFilter\s[^>]*\bref=["']\$?[A-Z]+\$?(\d+):\$?[A-Z]+\$?(\d+)["'][^>/]*>\s*<filterColumn""")
_ATTRIBUTE = re.compile(rb"""(\w+)=["']([^"']*)""")
_PREFIX = re.compile(rb"<(\w+):worksheet\b")
_UNADDRESSED = re.compile(rb"<(?:c|row)(?=[\s>])(?![^>]*\sr=)")


def xlsx_sheets(path: Path, choose: Choose) -> Iterator[Sheet]:
    with zipfile.ZipFile(path) as archive:
        parts = _Parts(archive)
        try:
            with path.open("rb") as stream:  # by content, whatever the file's ending
                workbook = CalamineWorkbook.from_filelike(stream)
        except PasswordError as error:
            raise KoreapasError(ENCRYPTED) from error
        sheets = [one for one in workbook.sheets_metadata if one.typ == SheetTypeEnum.WorkSheet]
        visible = [one.name for one in sheets if one.visible == SheetVisibleEnum.Visible]
        for name in choose([one.name for one in sheets], visible):
            thin = parts.sheet_xml(name)
            xml = thin.xml
            _check_extent(thin)
            found = workbook.get_sheet_by_name(name)
            last_row, last_column = found.end or (0, 0)
            check_size(last_row + 1, last_column + 1)
            merges = [Merge(*first, last[0] + 1, last[1] + 1) for first, last in found.merged_cell_ranges or ()]
            sheet = Sheet(name, found.to_python(skip_empty_area=False), merges)
            _add_column_formats(sheet, thin)
            _add_styles(sheet, xml, parts.styles)
            _add_faults(sheet, xml)
            _add_hidden(sheet, xml, b"".join([xml, *parts.tables_of(name)]))
            yield sheet


class _Parts:
    """Of an xlsx file. An xlsb file has none that are XML."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive, self._names = archive, set(archive.namelist())
        targets = self._targets("xl/workbook.xml")
        self._sheets = {
            one.get("name"): targets.get(next((value for key, value in one.items() if key.endswith("}id")), ""), "")
            for one in self._root("xl/workbook.xml").iter("{*}sheet")
        }
        root = self._root("xl/styles.xml")
        codes = BUILT_IN | {
            int(one.get("numFmtId", 0)): one.get("formatCode", "") for one in root.iterfind("{*}numFmts/*")
        }
        # By a cell's style: its number format and its indent.
        self.styles = [
            (codes.get(int(one.get("numFmtId", 0)), ""), sum(int(own.get("indent", 0)) for own in one))
            for one in root.iterfind("{*}cellXfs/{*}xf")
        ]

    def _read(self, name: str) -> bytes:
        return self._archive.read(name) if name in self._names else b""

    def _root(self, name: str) -> etree._Element:
        return parse_xml(self._read(name) or b"<nothing/>")

    def _targets(self, name: str) -> dict[str, str]:
        folder, file = posixpath.split(name)
        return {
            one.get("Id", ""): posixpath.normpath(posixpath.join("/", folder, one.get("Target", ""))).lstrip("/")
            for one in self._root(f"{folder}/_rels/{file}.rels")
        }

    def sheet_xml(self, name: str) -> Thinned:
        """With no prefix on its tags, and an address on each row and cell."""
        xml = self._read(self._sheets.get(name, ""))
        if prefix := _PREFIX.search(xml, 0, 4096):
            xml = xml.replace(b"<%s:" % prefix[1], b"<").replace(b"</%s:" % prefix[1], b"</")
        thin = thinned(xml, self.styles)
        return Thinned(_with_addresses(xml), {}, 0) if _UNADDRESSED.search(thin.xml) else thin

    def tables_of(self, name: str) -> list[bytes]:
        """Ranges that were formatted as tables, which keep their own filters."""
        return [self._read(one) for one in self._targets(self._sheets.get(name, "")).values() if "/tables/" in one]


def _with_addresses(xml: bytes) -> bytes:
    root, number = parse_xml(xml), 0
    for row in root.iter("{*}row"):
        number, column = int(row.get("r", number + 1)), -1
        row.set("r", str(number))
        for cell in row.iterfind("{*}c"):
            column = _column(cell.get("r", "").rstrip("0123456789").encode()) if cell.get("r") else column + 1
            cell.set("r", f"{column_letters(column)}{number}")
    return etree.tostring(root)


@cache
def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(letters[::-1])) - 1


def _check_extent(thin: Thinned) -> None:
    """The reader allocates the whole range between a sheet's cells, however few they are."""
    letters, rows = set(thin.formats), thin.last_row
    for cell in _FILLED_CELL.finditer(thin.xml):
        letters.add(cell[1])
        rows = max(rows, int(cell[2]))
    check_size(rows, max(map(_column, letters), default=-1) + 1)


def _add_column_formats(sheet: Sheet, thin: Thinned) -> None:
    sheet.column_formats = {_column(letters): code for letters, code in thin.formats.items() if code not in PLAIN}
    for letters, number in _FILLED_CELL.findall(thin.xml) if sheet.column_formats else ():
        if _column(letters) in sheet.column_formats:
            sheet.formats[int(number) - 1, _column(letters)] = ""


def _add_styles(sheet: Sheet, xml: bytes, styles: list[tuple[str, int]]) -> None:
    telling = b"|".join(b"%d" % at for at, (code, indent) in enumerate(styles) if indent or code not in PLAIN)
    styled = re.compile(_CELL + rb"""(?=[^>]*\ss=["'](%s)["'])""" % telling + _ADDRESS + rb"[^>/]*>")
    for style, letters, number in styled.findall(xml) if telling else ():
        (code, indent), place = styles[int(style)], (int(number) - 1, _column(letters))
        sheet.formats[place] = code
        if indent:
            sheet.indents[place] = indent


def _add_faults(sheet: Sheet, xml: bytes) -> None:
    """The reader gives a blank for an error, and for a formula that no spreadsheet has worked out."""
    for letters, number, error in _ERROR.findall(xml) if b"<v>#" in xml else ():
        sheet.put(int(number) - 1, _column(letters), error.decode())
    for letters, number, formula in _UNSAVED.findall(xml) if b"</f>" in xml else ():
        sheet.put(int(number) - 1, _column(letters), f"={html.unescape(formula.decode())}" if formula else UNSAVED)


def _add_hidden(sheet: Sheet, xml: bytes, with_tables: bytes) -> None:
    if b"hidden=" not in xml:
        return
    filters = [range(int(first), int(last)) for first, last in _FILTER.findall(with_tables)]
    for found in _HIDDEN.finditer(xml):
        own = dict(_ATTRIBUTE.findall(found[0]))
        is_grouped = own.get(b"outlineLevel", b"0") != b"0"
        if found[1] == b"row":
            row = int(own[b"r"]) - 1
            is_folded = is_grouped or any(row in rows for rows in filters)
            (sheet.folded_rows if is_folded else sheet.hidden_rows).add(row)
        elif not is_grouped:
            sheet.hidden_columns.update(range(int(own[b"min"]) - 1, min(int(own[b"max"]), MAX_COLUMNS)))
