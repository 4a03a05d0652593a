"""All the tables that are asked together."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import PurePath

from koreapas.errors import KoreapasError
from koreapas.tables.combining.families import Family, families_of, family_of
from koreapas.tables.combining.stacking import Stacked
from koreapas.tables.table import Table
from koreapas.tables.typed import TypedTable, typed
from koreapas.tables.word_order import text_key

TableName = int | str | None


class Shelf:
    """It remembers what it works out, so its tables must not be edited while it is in use."""

    def __init__(self, tables: Sequence[Table] | Mapping[int, Table]) -> None:
        self.tables = tables if isinstance(tables, Mapping) else dict(enumerate(tables))
        self.sources: dict[int, int] = {}  # from the id of a table that was typed to its place
        self._typed: dict[int, TypedTable] = {}
        self._stacks: dict[Family | tuple[int, ...], Stacked] = {}

    def typed(self, place: int) -> TypedTable:
        if place not in self._typed:
            table = self.tables[place]
            self._typed[place] = typed(table)
            assert table.typed_copy is not None
            self.sources.setdefault(id(table.typed_copy[0]), place)
        return self._typed[place]

    @cached_property
    def families(self) -> list[Family]:
        return families_of(self.tables)

    @cached_property
    def _family_at(self) -> dict[int, Family]:
        by_table = {id(table): one for one in self.families for table in (*one.tables.values(), *one.copies)}
        return {place: by_table[id(table)] for place, table in self.tables.items() if table.height and table.header}

    def stack(self, place: int, others: Sequence[int] = ()) -> Stacked:
        """That table with those others, or with all that have its columns."""
        places = tuple(dict.fromkeys([place, *others]))
        if empty := [at for at in places if not self.tables[at].height]:
            raise KoreapasError(f"table {empty[0]} has no rows")
        key = places if others else self._family_at[place]
        if key not in self._stacks:
            family = key if isinstance(key, Family) else family_of({at: self.tables[at] for at in places})
            self._stacks[key] = Stacked(family, [*map(self.typed, family.tables)])
        return self._stacks[key]

    def place_of(self, name: TableName) -> int:
        count = max(self.tables, default=-1) + 1 if name not in self.tables else 0
        if not isinstance(name, str):
            if name is None and count > 1:
                raise KoreapasError(f'there are {count} tables; say which with "table", as its number, sheet or title')
            if (name or 0) not in self.tables:
                raise KoreapasError(f"there is no table {name or 0}; they are numbered from 0, and there are {count}")
            return name or 0
        found = [place for place, table in self.tables.items() if text_key(name) in map(text_key, _names(table))]
        if len(found) != 1:
            known = ", ".join(f"{place} ({' · '.join(_names(one))})" for place, one in [*self.tables.items()][:10])
            raise KoreapasError(f"{len(found) or 'no'} tables are called {name!r}; there are {known}")
        return found[0]


def _names(table: Table) -> list[str]:
    file = PurePath(table.source.file if table.source else "")
    source = [table.source.file, file.name, file.stem, table.source.sheet] if table.source else []
    return [name for name in dict.fromkeys([*source, table.title]) if name]
