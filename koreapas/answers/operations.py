"""Executing an operation on cells: in decimals, and in the unit that most of them are written in."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from koreapas.tables.stated_units import unit_of
from koreapas.tables.table import NAMING_COLUMNS, Table
from koreapas.values.column import read_number
from koreapas.values.figures import is_broken_figure, is_phone_number, plain_number
from koreapas.values.units import Unit, stated_unit, written_unit

OPERATIONS = ("NONE", "SUM", "AVERAGE", "COUNT", "DIFFERENCE", "MAX", "MIN")  # the first four are TAPAS's

Cells = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Result:
    operation: str
    cells: Cells  # those that it rests on
    items: tuple[str, ...]  # the answer as a data set would give it: the cells' texts, or one number
    text: str
    unit: str | None = None


class _Operand(NamedTuple):
    cell: tuple[int, int]
    size: Decimal  # in the base unit
    unit: Unit


def execute(operation: str, cells: Sequence[tuple[int, int]], table: Table) -> Result | None:
    """Cells with no number are passed over. None if there is nothing to work on, one is a broken figure or a phone
    number, or the units do not mix."""
    if operation == "COUNT":
        return Result(operation, tuple(cells), (str(len(cells)),), str(len(cells)))
    if operation == "NONE":
        texts = tuple(table.rows[row][column] for row, column in cells)
        units = {unit_of(table, row, column) for row, column in (*cells[:1], *cells[-1:])}
        shared = units.pop() if len(units) == 1 else None
        return Result(operation, tuple(cells), texts, ", ".join(dict.fromkeys(texts)), shared) if cells else None

    if any(is_broken_figure(text) or is_phone_number(text) for text in (table.rows[r][c] for r, c in cells)):
        return None
    operands = _operands(cells, table)
    used = Counter(operand.unit for operand in operands)
    dimensions = {unit.dimension for unit in used} - {None}
    if not operands or len(dimensions) > 1 or (operation == "DIFFERENCE" and len(operands) != 2):
        return None
    if operation in ("MAX", "MIN"):
        operands = [(max if operation == "MAX" else min)(operands, key=lambda operand: operand.size)]
        used = Counter([operands[0].unit])
    unit = max(used, key=lambda unit: (bool(unit.name), used[unit], -unit.size))
    # A bare number among cells with a unit is in that unit too.
    numbers = [operand.size / _decimal(unit.size) if operand.unit.name else operand.size for operand in operands]
    number = abs(numbers[0] - numbers[1]) if operation == "DIFFERENCE" else sum(numbers, Decimal())
    text = plain_number(number / len(numbers) if operation == "AVERAGE" else number)
    row, column = operands[0].cell
    item = table.rows[row][column] if operation in ("MAX", "MIN") else text
    return Result(operation, tuple(operand.cell for operand in operands), (item,), text, unit.name or None)


def _decimal(number: float) -> Decimal:
    return Decimal(repr(number))  # the digits that were written, not the binary fraction


def _operands(cells: Sequence[tuple[int, int]], table: Table) -> list[_Operand]:
    stated: dict[tuple[int, int], Unit] = {}
    operands = []
    for row, column in cells:
        line = table.rows[row]
        if (number := read_number(line[column])) is None:
            continue
        size = _decimal(number)
        unit = Unit() if line[column].replace(",", "").isdecimal() else written_unit(line[column])
        if not unit.name:
            may_have_own = "단위" in table.header or any("(" in cell or "[" in cell for cell in line[:NAMING_COLUMNS])
            if (key := (row if may_have_own else -1, column)) not in stated:
                stated[key] = stated_unit(unit_of(table, row, column) or "")
            unit = stated[key]
            size *= _decimal(unit.size)
        operands.append(_Operand((row, column), size, unit))
    return operands
