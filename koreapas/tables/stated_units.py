"""The unit that a table states for its bare numbers: in a header, a row's name, the title or a note."""

import re

from koreapas.tables.table import NAMING_COLUMNS, Table
from koreapas.values.figures import read_figure
from koreapas.values.texts import Texts
from koreapas.values.units import NAMED_UNIT, Unit

UNMEASURED = re.compile(r"(?:연도|년도|^년|^월|시점|기간|코드|번호|순위|연번|ID)$")
RATE = re.compile(r"[율률](?![가-힣])|비중|구성비|%")

_STATED_UNIT = re.compile(
    r"(?:(?:단위|unit) ?[:：]|\(단위[_ ](?! ?[:：])) ?([^)\]]{1,30}?) ?(?:[)\]]|$)", re.IGNORECASE
)
_BETWEEN_UNITS = re.compile(r" ?(?:,(?!\d{3})|\.(?!\d)) ?")
_COUNTED = re.compile(r"(?:수량|인원|[건개대횟객원자생포구] ?수|방문객)$")
_PRICED = re.compile(r"[액비료가금]$|가격|매출|예산|이익|수입|지출")


def unit_of(table: Table, row: int, column: int) -> str | None:
    """Of that cell, if it is a bare number."""
    figure = read_figure(table.cell(row, column))
    if figure is None or figure.unit.name or figure.is_scaled:
        return None
    return header_unit(table, column) or row_unit(table, row, column) or table_unit(table, column, row)


def header_unit(table: Table, column: int) -> str | None:
    name = table.header[column]
    if units := NAMED_UNIT.findall(name):
        is_per_area = _PRICED.search(name.partition("(")[0].strip()) and Unit(units[-1]).dimension == "area"
        return None if is_per_area else units[-1]
    listed = table.source.units if table.source else {}
    squeezed = re.sub(r"[\s:]", "", name)
    return next((unit for item, unit in listed.items() if squeezed.endswith(re.sub(r"[\s:]", "", item))), None)


def unit_columns(table: Table, column: int) -> list[Texts]:
    """Those on which `row_unit` depends; none if no row states a unit."""
    listed = [table.texts(table.header.index("단위"))] if "단위" in table.header else []
    return listed + [table.texts(at) for at in range(min(column, NAMING_COLUMNS)) if _names_a_unit(table, at)]


def _names_a_unit(table: Table, column: int) -> bool:
    texts = table.by_columns[column].found(r"[(\[]").values() if table.by_columns else table.column(column)
    return bool(NAMED_UNIT.search("\n".join(texts)))


def row_unit(table: Table, row: int, column: int) -> str | None:
    cells = table.row(row)
    if UNMEASURED.search(table.header[column]):
        return None
    if "단위" in table.header and not _is_price_beside_a_count(table, column):
        stated = cells[table.header.index("단위")]
        if stated:
            return stated
    units = NAMED_UNIT.findall(" ".join(cells[: min(column, NAMING_COLUMNS)]))
    return units[-1] if units else None


def _is_price_beside_a_count(table: Table, column: int) -> bool:
    """In a stock list, 단위 is that of 수량 and not of 금액."""
    name, units = table.header[column], table.header.index("단위")
    is_money_by_the_piece = _PRICED.search(name) and not Unit(table.cell(0, units)).is_money
    return "수량" not in name and bool(is_money_by_the_piece or any("수량" in other for other in table.header))


def table_unit(table: Table, column: int, row: int = 0) -> str | None:
    name = table.header[column]
    if UNMEASURED.search(name):
        return None
    notes = table.source.notes if table.source else ()
    if stated := _STATED_UNIT.search(") ".join([table.title, table.header[0], *notes])):
        return _the_one_for(name, _BETWEEN_UNITS.split(stated[1]))
    # In the corner a unit is the table's only if that column holds names, not measurements of its own.
    corner = "" if read_figure(table.cell(row, 0)) else table.header[0]
    units = NAMED_UNIT.findall(f"{table.title} {corner}")
    return _the_one_for(name, units) if len(units) == 1 else None


def _the_one_for(name: str, units: list[str]) -> str | None:
    """Under (단위: 천 원, %), a rate is in % and the rest in 천 원."""
    if RATE.search(name):
        return next((unit for unit in units if "%" in unit), None)
    others = [unit for unit in units if "%" not in unit] or units
    if _COUNTED.search(name) and not _PRICED.search(name):
        others = [unit for unit in others if not Unit(unit).is_money]
    if len(others) > 1 and _PRICED.search(name):
        others = [unit for unit in others if Unit(unit).is_money]
    return others[0] if len(others) == 1 else None
