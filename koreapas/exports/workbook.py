"""Answers as a workbook: the list of them; a sheet for each result; and the columns that their formulas read."""

import io
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.utility import quote_sheetname, xl_range_abs

from koreapas.answers.display import heading_of
from koreapas.answers.wording import table_name, whereabouts
from koreapas.errors import KoreapasError
from koreapas.exports.formulas import ROLE, Check, check_of, copied
from koreapas.exports.report import Entry
from koreapas.exports.summary import summary_rows
from koreapas.query.executor import Executor
from koreapas.query.result import ResultColumn
from koreapas.tables.typed import TypedTable
from koreapas.text import printable
from koreapas.translation.messages import Language, phrase, translate
from koreapas.values.periods import Grain

WIDTH = 20  # of a column, in characters
_DATE_FORMATS = {
    Grain.YEAR: "yyyy",
    Grain.WEEK: "yyyy-mm-dd",
    Grain.DAY: "yyyy-mm-dd",
    Grain.SECOND: "yyyy-mm-dd hh:mm",
}


@dataclass
class _Copy:
    """Of a table, on a sheet of its own."""

    sheet: str
    source: str
    table: TypedTable
    columns: list[str] = field(default_factory=list)

    def range_of(self, name: str) -> str:
        if name not in self.columns:
            self.columns.append(name)
        place = self.columns.index(name)
        return f"{quote_sheetname(self.sheet)}!{xl_range_abs(1, place, len(self.table), place)}"


def as_xlsx(entries: Sequence[Entry], language: Language) -> bytes:
    with Workbook(stream := io.BytesIO(), {"in_memory": True}) as book:
        _Writer(book, language).write(entries)
    return stream.getvalue()


class _Writer:
    def __init__(self, book: Workbook, language: Language) -> None:
        self.book, self.language = book, language
        self.heading = book.add_format({"bold": True, "bg_color": "#E8EDF3", "bottom": 1})
        self.whole, self.fraction = (book.add_format({"num_format": one}) for one in ("#,##0", "#,##0.00##"))
        self.executors: dict[int, Executor] = {}
        self.copies: dict[int, _Copy] = {}  # by their table

    def write(self, entries: Sequence[Entry]) -> None:
        header, *rows = summary_rows([entry.answer for entry in entries])
        sheet = self._sheet(phrase("Answers", self.language), header)
        for row, cells in enumerate(rows, start=1):
            for column, value in enumerate(cells):
                self._put(sheet, row, column, value)
        for number, entry in enumerate(entries, start=1):
            if entry.answer.columns and entry.answer.items:
                self._result(phrase("Result {}", self.language, number), entry)
        for copy in self.copies.values():
            self._copy(copy)

    def _sheet(self, name: str, header: Sequence[str]) -> Any:
        sheet = self.book.add_worksheet(name)
        sheet.set_column(0, len(header), WIDTH)
        sheet.freeze_panes(1, 0)
        for column, text in enumerate(header):
            sheet.write_string(0, column, printable(text), self.heading)
        return sheet

    def _put(self, sheet: Any, row: int, column: int, value: str | float | None, style: Any = None) -> None:
        """Text is always a text cell."""
        if isinstance(value, str) and value:
            sheet.write_string(row, column, printable(value))
        elif value is not None and not isinstance(value, str) and not math.isnan(value):
            sheet.write_number(row, column, value, style or self._style(value))

    def _style(self, value: str | float | None) -> Any:
        return self.whole if isinstance(value, str) or float(value or 0).is_integer() else self.fraction

    def _result(self, name: str, entry: Entry) -> None:
        answer, check = entry.answer, self._check(entry)
        header = [*map(heading_of, answer.columns), *([phrase("By formula", self.language)] if check else [])]
        sheet, values = self._sheet(name, header), [*map(_cells, answer.columns)]
        for column, cells in enumerate(values):
            for row, value in enumerate(cells, start=1):
                self._put(sheet, row, column, value)
        for row, (formula, value) in enumerate(zip(check.formulas if check else (), values[-1]), start=1):
            assert check is not None
            text, at = formula(self._copy_for(check, entry).range_of), (row, len(values))
            if check.is_array:
                sheet.write_array_formula(*at, *at, f"{{{text}}}", self._style(value), value)
            else:
                sheet.write_formula(*at, text, self._style(value), value)
        source = phrase("Source: {}", self.language, whereabouts(answer, entry.tables, self.language))
        notes = [phrase("Note: {}", self.language, translate(one, self.language)) for one in answer.warnings]
        for row, line in enumerate([answer.question, answer.explanation, *notes, source], start=len(values[0]) + 2):
            self._put(sheet, row, 0, line)

    def _check(self, entry: Entry) -> Check | None:
        with suppress(KoreapasError):
            if id(entry.tables) not in self.executors:
                self.executors[id(entry.tables)] = Executor(entry.tables)
            return check_of(entry.answer.query, self.executors[id(entry.tables)]) if entry.answer.query else None
        return None

    def _copy_for(self, check: Check, entry: Entry) -> _Copy:
        if id(check.table) not in self.copies:
            source = table_name(entry.tables, entry.answer.cells[0].table, self.language)
            sheet = phrase("Data {}", self.language, len(self.copies) + 1)
            self.copies[id(check.table)] = _Copy(sheet, source, check.table)
        return self.copies[id(check.table)]

    def _copy(self, copy: _Copy) -> None:
        sheet = self._sheet(copy.sheet, copy.columns)
        for place, name in enumerate(copy.columns):
            style = None if name == ROLE else self._date_style(copy.table, name)
            for row, value in enumerate(copied(copy.table, name).tolist(), start=1):
                self._put(sheet, row, place, value, style)
        self._put(sheet, 0, len(copy.columns) + 1, phrase("Source: {}", self.language, copy.source))

    def _date_style(self, table: TypedTable, name: str) -> Any:
        column = table.column(table.place_of(name))
        if column.grains is None:
            return None
        shown = _DATE_FORMATS.get(Grain(column.grains[column.known].max(initial=0)), "yyyy-mm")
        return self.book.add_format({"num_format": shown.removeprefix("yyyy-") if column.is_yearless else shown})


def _cells(column: ResultColumn) -> Sequence[str | float | None]:
    return column.numbers if column.is_figure else column.texts
