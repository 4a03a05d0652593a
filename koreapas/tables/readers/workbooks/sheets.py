"""Which sheets of a workbook are read."""

from collections.abc import Callable, Iterator
from pathlib import Path

from koreapas.errors import KoreapasError
from koreapas.tables.readers.grid import Grid
from koreapas.tables.readers.workbooks import metadata
from koreapas.tables.readers.workbooks.sheet import Sheet
from koreapas.text import tidy

Choose = Callable[[list[str], list[str]], list[str]]  # given the names of all sheets, and of the visible ones
SheetReader = Callable[[Path, Choose], Iterator[Sheet]]


def workbook_grids(path: Path, read: SheetReader, sheet: str | None) -> list[Grid]:
    """Every visible sheet, or the one that is named, even if it is hidden."""

    def choose(names: list[str], visible: list[str]) -> list[str]:
        wanted = visible if sheet is None else [_sheet_named(sheet, names)]
        return list(dict.fromkeys([*wanted, *(name for name in names if name == metadata.SHEET)]))

    grids = [one.grid() for one in read(path, choose)]
    grids = [grid.with_rows() if grid.sheet == metadata.SHEET else grid for grid in grids]
    described = [grid for grid in grids if not metadata.is_metadata(grid)]
    if not described or len(described) == len(grids):
        return grids if sheet is None else grids[:1]
    return metadata.described_by(next(filter(metadata.is_metadata, grids)), described)


def _sheet_named(wanted: str, names: list[str]) -> str:
    by_name = {str(number): name for number, name in enumerate(names)} | {tidy(name): name for name in names}
    if tidy(wanted) not in by_name:
        raise KoreapasError(f"it has no sheet {wanted}; its sheets are {', '.join(names)}")
    return by_name[tidy(wanted)]
