"""KOreaPAS's token layout: [CLS] question [SEP] table [SEP], with TAPAS's channels (equation 3)."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from koreapas.answers.answer import Turn
from koreapas.encoding.encoded import Encoded
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.encoding.layout import QuestionLayout
from koreapas.encoding.offering import offer
from koreapas.encoding.settings import MAX_INDEX, TableSettings
from koreapas.encoding.shortlist import snapshot
from koreapas.encoding.tapas_text import tapas_cell, tapas_value_channels
from koreapas.encoding.view import View
from koreapas.encoding.windows import Window, index_within_runs, plan_windows
from koreapas.language.matching import token_matches
from koreapas.text import tidy
from koreapas.values.column import dense_index

SNAPSHOT_CELL_TOKENS = 6  # enough to tell what kind of thing a cell is; the features see all of it


class _Tokens(NamedTuple):
    """Parallel arrays. `source` is the flat index of a token's cell, header included, or -1 for text."""

    ids: np.ndarray
    positions: np.ndarray
    rows: np.ndarray
    columns: np.ndarray
    source: np.ndarray
    is_read: np.ndarray  # in the table, and not in a repeat of the key column


class TableLayout(QuestionLayout[TableSettings]):
    name, settings_type = "table", TableSettings

    def encode(
        self, text: str, indexed: IndexedTable, include: tuple[int, int] | None = None, previous: Turn | None = None
    ) -> Encoded:
        return self.lay_out(text, offer(self.settings, text, indexed, include, previous), previous)

    def lay_out(self, text: str, view: View, previous: Turn | None, snapshot_rows: int = 0) -> Encoded:
        """With `snapshot_rows`, only so many rows have tokens, and only the first few of each cell."""
        text, table, rows, columns = tidy(text), view.indexed.table, view.rows, view.columns
        by_cell = tapas_value_channels(text, table, rows, columns) if self.settings.tapas_text else value_channels(view)
        if previous:
            answered = np.zeros((1 + len(table.rows), len(table.header)), dtype=bool)
            answered[[1 + row for row, _ in previous.cells], [column for _, column in previous.cells]] = True
            by_cell["previous_answer"] = answered[np.ix_(np.append(0, 1 + rows), columns)]
        return self._tokens(text, view, snapshot_rows, by_cell)

    def _tokens(self, text: str, view: View, snapshot_rows: int, by_cell: dict[str, np.ndarray]) -> Encoded:
        read, columns = snapshot(view, snapshot_rows) if snapshot_rows else np.arange(len(view.rows)), view.columns
        lead, question_length = self.lead(text, view.title)
        texts = [*view.header, *chain.from_iterable(view.body[row] for row in read)]
        cell_ids = self.vocabulary.cell_ids([*map(tapas_cell, texts)] if self.settings.tapas_text else texts)
        if snapshot_rows:
            cell_ids[len(columns) :] = [ids[:SNAPSHOT_CELL_TOKENS] for ids in cell_ids[len(columns) :]]
        lengths = np.array([len(ids) for ids in cell_ids]).reshape(1 + len(read), len(columns))
        flat_ids = np.fromiter(chain.from_iterable(cell_ids), dtype=np.int32)
        first_token = (lengths.cumsum() - lengths.ravel()).reshape(lengths.shape)
        windows = [
            self._window_tokens(window, lead, flat_ids, first_token)
            for window in plan_windows(lengths, budget=self.settings.max_tokens - len(lead) - self.settings.final_sep)
        ]
        tokens = windows[0] if len(windows) == 1 else _Tokens(*map(np.concatenate, zip(*windows)))
        window_lengths = np.array([len(window.ids) for window in windows])
        rows, lines = view.rows, np.concatenate([[0], read + 1])

        in_table = tokens.source >= 0
        by_token = {"segment": in_table, "column": tokens.columns, "row": tokens.rows}
        if self.settings.match_channels:
            by_cell |= view.match_channels
            place = index_within_runs(window_lengths)
            in_question = (place > 0) & (place <= question_length)
            by_token["token_match"] = token_matches(
                tokens.ids, in_question, in_table & (tokens.rows == 0), tokens.rows > 0
            )
        grids = np.empty((len(by_cell), 1 + len(rows), len(columns)), dtype=np.uint8)
        for grid, values in zip(grids, by_cell.values()):
            grid[:] = values
        by_token |= dict(zip(by_cell, grids[:, lines].reshape(len(grids), -1)[:, tokens.source] * in_table))

        cell_of_source = np.concatenate(
            [-2 - columns, (read[:, None] * len(columns) + np.arange(len(columns))).ravel()]
        )
        return Encoded(
            token_ids=tokens.ids.astype(np.int32),
            positions=tokens.positions.astype(np.int16),
            channels=self.stack_channels(by_token),
            lengths=window_lengths,
            cell_of_token=np.where(tokens.is_read, cell_of_source[tokens.source], -1).astype(np.int32),
            cells=np.array(np.broadcast_arrays(rows[:, None], columns), dtype=np.int32).reshape(2, -1).T,
        )

    def _window_tokens(
        self, window: Window, lead: np.ndarray, flat_ids: np.ndarray, first_token: np.ndarray
    ) -> _Tokens:
        lengths = window.lengths.ravel()
        line, place = np.divmod(np.repeat(np.arange(len(lengths)), lengths), len(window.columns))
        row, column = window.rows[line], window.columns[place]
        within_cell = index_within_runs(lengths)

        ending = int(self.settings.final_sep)

        def framed(table_part: np.ndarray, outside: int = 0) -> np.ndarray:
            whole = np.full(len(lead) + len(table_part) + ending, outside)
            whole[len(lead) : len(whole) - ending] = table_part
            return whole

        table_ids = flat_ids[first_token[row, column] + window.starts[line, place] + within_cell]
        ids = np.concatenate([lead, table_ids, np.full(ending, self.vocabulary.special.sep)])
        positions = np.arange(len(ids))
        if self.settings.reset_positions:
            positions[len(lead) : len(ids) - ending] = within_cell
        return _Tokens(
            ids=ids,
            positions=positions,
            rows=framed(dense_index(window.rows)[line]),
            columns=framed(place + 1),
            source=framed(row * first_token.shape[1] + column, outside=-1),
            is_read=framed(place >= window.repeats_key),
        )


def value_channels(view: View) -> dict[str, np.ndarray]:
    """(1 + rows, columns) each. Ranks are those of the whole table, whatever part of it is read."""
    channels = np.zeros((3, 1 + len(view.rows), len(view.header)), dtype=np.int64)
    for place, values in enumerate(view.values):
        if values.kind != "text":
            channels[0, 1:, place], channels[1, 1:, place] = values.ranks[view.rows], values.inverse_ranks[view.rows]
    channels[2, 1:] = view.relations
    return dict(zip(("rank", "inverse_rank", "relation"), np.minimum(channels, MAX_INDEX)))
