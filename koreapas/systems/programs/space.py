"""Every program that fits a question and its table, as rows of indices into a few lists of parts."""

from collections.abc import Iterator

import numpy as np

from koreapas.answers.operations import Result, execute
from koreapas.systems.programs.clues import Clues
from koreapas.systems.programs.conditions import NAMING_KINDS, Condition, find_conditions, find_scopes
from koreapas.systems.programs.steps import Output, Pick, find_outputs, find_picks


class ProgramSpace:
    def __init__(self, clues: Clues) -> None:
        self.clues, self.indexed = clues, clues.indexed
        self.outputs: list[Output] = find_outputs(clues)
        self.conditions: list[Condition] = find_conditions(clues) if self.outputs else []
        self.picks: list[Pick] = find_picks(clues) if self.outputs else []
        self.scopes = np.array(find_scopes(self.conditions))  # (scopes, 2) conditions, or -1
        self.sizes = np.full((len(self.picks), len(self.scopes)), -1)  # rows picked; -1 if pointless
        self.programs = np.zeros((0, 3), dtype=np.int64)  # pick, scope and output
        if self.outputs:
            masks = np.array([*(one.rows for one in self.conditions), np.ones_like(self.indexed.totals)])
            self._masks = masks[self.scopes[:, 0]] & masks[self.scopes[:, 1]]
            self._masks[0] = ~self.indexed.totals
            for index, (scopes, picked) in enumerate(self.selections()):
                self.sizes[index, scopes] = picked.sum(axis=1)
            self.programs = np.argwhere(np.stack([self._suits(output) for output in self.outputs], axis=2))

    def selections(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each pick, the scopes in which it has a choice to make, and its rows in them."""
        several, is_single = self._masks.sum(axis=1) > 1, self.scopes[:, 1] < 0
        for pick in self.picks:
            has_choice = several & is_single if pick.kind in ("ends", "commonest", "distinct") else several
            scopes = np.flatnonzero(has_choice | (pick.kind == "all"))
            yield scopes, pick.apply(self._masks[scopes], self.indexed)

    def _suits(self, output: Output) -> np.ndarray:
        """(picks, scopes)"""
        kinds = np.array([pick.kind for pick in self.picks])[:, None]
        is_own = np.array([pick.column == output.column for pick in self.picks])[:, None]
        is_all, sizes = kinds == "all", self.sizes
        if output.operation == "NONE":
            return (sizes > 0) & (kinds != "ends") & (kinds != "distinct") & ((kinds != "commonest") | is_own)
        if output.operation == "COUNT":
            return (sizes >= 0) & ~self._asks_for_a_figure() & (is_all | ((kinds == "distinct") & (sizes < sizes[0])))
        cells = sizes * len(output.columns)
        if output.operation == "DIFFERENCE":
            return (cells == 2) & (is_all | ((kinds == "ends") & is_own))
        return (cells > 1) & is_all

    def _asks_for_a_figure(self) -> np.ndarray:
        """(scopes,) Korean says 몇 명 for a cell as for a count. It means a cell if it names a single row, or a
        column of figures that no condition uses."""
        clues, indexed = self.clues, self.indexed
        if not clues.is_guided:
            return np.zeros(len(self.scopes), dtype=bool)
        figures = [c for c in clues.columns if indexed.is_measured(c) and clues.header_overlap.cells[c, 0] > 0.7]
        is_name = [
            one.kind in NAMING_KINDS and len(indexed.distinct(one.column)[0]) > 0.6 * len(one.rows)
            for one in self.conditions
        ]
        has_figure = [one.column >= 0 and indexed.is_measured(one.column) for one in self.conditions]
        names, bounds = (np.array([*marks, False])[self.scopes].any(axis=1) for marks in (is_name, has_figure))
        return (names & (self.sizes[0] <= 2)) | (~bounds & bool(figures))

    def run(self, program: int) -> Result | None:
        pick, scope, output = self._parts(program)
        rows = np.flatnonzero(pick.apply(self._masks[scope][None], self.indexed)[0]).tolist()
        columns = output.columns or (pick.column if pick.column >= 0 else self.indexed.naming_column,)
        return execute(output.operation, [(row, column) for row in rows for column in columns], self.indexed.table)

    def describe(self, program: int) -> str:
        """Such as: AVERAGE(강도 발생) where 살인 발생 ≥ 10."""
        (pick, scope, output), header = self._parts(program), self.clues.header
        names = [header[column] for column in output.columns]
        subject = ", ".join(names) if len(names) <= 3 else f"{names[0]} … {names[-1]}"
        words = [subject if output.operation == "NONE" else f"{output.operation}({subject or 'rows'})"]
        if pick.kind != "all":
            words += ["by", pick.kind, *([header[pick.column]] if pick.column >= 0 else [])]
        if conditions := [self.conditions[index].text for index in self.scopes[scope] if index >= 0]:
            words += ["where", " and ".join(conditions)]
        return " ".join(words)

    def _parts(self, program: int) -> tuple[Pick, int, Output]:
        pick, scope, output = self.programs[program].tolist()
        return self.picks[pick], scope, self.outputs[output]
