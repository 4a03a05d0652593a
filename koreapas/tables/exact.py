"""The unrounded figures of a long sheet, by column."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from koreapas.values.texts import Texts


class ExactColumns(Mapping[tuple[int, int], tuple[str, str]]):
    """As Source.exact: by row and column of the sheet, a figure as it is shown and unrounded."""

    def __init__(self, rows: Sequence[int], columns: Mapping[int, tuple[Texts, Texts]]) -> None:
        """For each column of the sheet that has any: its cells in those rows, as shown and unrounded."""
        self._rows, self._columns = rows, columns

    def behind(self, column: int, shown: Texts) -> Texts:
        return self._columns[column][1] if column in self._columns else shown

    @cached_property
    def _by_place(self) -> dict[tuple[int, int], tuple[str, str]]:
        return {
            (row, column): pair
            for column, (shown, exact) in self._columns.items()
            for row, pair in zip(self._rows, zip(shown.array, exact.array))
            if pair[0] != pair[1]
        }

    def __bool__(self) -> bool:
        return bool(self._columns)

    def __getitem__(self, place: tuple[int, int]) -> tuple[str, str]:
        return self._by_place[place]

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return iter(self._by_place)

    def __len__(self) -> int:
        return len(self._by_place)
