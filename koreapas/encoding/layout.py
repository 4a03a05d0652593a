"""KOreaPAS's token layout: [CLS] question [SEP] table [SEP], with TAPAS's channels (equation 3)."""

from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from koreapas.answers.answer import Turn
from koreapas.encoding.encoded import Encoded
from koreapas.encoding.features import surface_features
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.encoding.lexicon import respell
from koreapas.encoding.matching import token_matches
from koreapas.encoding.programs.clues import Clues
from koreapas.encoding.programs.features import program_extras
from koreapas.encoding.programs.space import ProgramSpace
from koreapas.encoding.settings import MAX_INDEX, EncodingSettings
from koreapas.encoding.shortlist import shortlist, snapshot
from koreapas.encoding.tapas_text import tapas_cell, tapas_value_channels
from koreapas.encoding.view import View
from koreapas.encoding.vocabulary import Vocabulary
from koreapas.encoding.windows import Window, index_within_runs, plan_windows
from koreapas.text import tidy
from koreapas.values.column import dense_index

MAX_TITLE_TOKENS = 48
SNAPSHOT_CELL_TOKENS = 6  # enough to tell what kind of thing a cell is; the features see all of it


class _Tokens(NamedTuple):
    """Parallel arrays. `source` is the flat index of a token's cell, header included, or -1 for text."""

    ids: np.ndarray
    positions: np.ndarray
    rows: np.ndarray
    columns: np.ndarray
    source: np.ndarray
    is_read: np.ndarray  # in the table, and not in a repeat of the key column


@dataclass(frozen=True)
class EncodedPrograms(Encoded):
    """With the programs themselves, which are needed to label it and to execute the head's choice."""

    space: ProgramSpace = field(kw_only=True)


@dataclass(frozen=True)
class TableLayout:
    vocabulary: Vocabulary
    settings: EncodingSettings

    def encode(
        self, text: str, indexed: IndexedTable, include: tuple[int, int] | None = None, previous: Turn | None = None
    ) -> Encoded:
        """`include` is a cell that a shortlist must hold, as the answer's is in training."""
        table, settings = indexed.table, self.settings
        text, (view, columns) = tidy(text), self.view(text, indexed, include, previous)
        rows = view.rows
        read = snapshot(view, settings.snapshot_rows) if settings.snapshot_rows else np.arange(len(rows))
        by_cell = tapas_value_channels(text, table, rows, columns) if settings.tapas_text else value_channels(view)
        if previous:
            answered = np.zeros((1 + len(table.rows), len(table.header)), dtype=bool)
            answered[[1 + row for row, _ in previous.cells], [column for _, column in previous.cells]] = True
            by_cell["previous_answer"] = answered[np.ix_(np.append(0, 1 + rows), columns)]
        encoded = self._tokens(text, view, read, columns, by_cell)
        if settings.surface_features:
            encoded = replace(encoded, features=surface_features(view))
        if not settings.programs:
            return encoded
        space = ProgramSpace(Clues(text, indexed, columns.tolist(), settings.lexicon, previous))
        token_ends = [end for _, end in self.vocabulary.split(text).offsets[: self.text_room]]
        return EncodedPrograms(**vars(encoded.with_extras(**program_extras(space, token_ends))), space=space)

    def view(
        self,
        text: str,
        indexed: IndexedTable,
        include: tuple[int, int] | None = None,
        previous: Turn | None = None,
        every_column: bool = False,
    ) -> tuple[View, np.ndarray]:
        """The part of the table that is on offer, and its columns' numbers."""
        table, settings = indexed.table, self.settings
        text, title = tidy(text), table.heading if settings.title else ""
        respelled = respell(settings.lexicon, text) if settings.lexicon else text
        rows, columns = np.arange(len(table.rows)), np.arange(len(table.header))
        if settings.shortlist:
            rows, columns = shortlist(respelled, indexed, title)
            columns = np.arange(len(table.header)) if every_column else columns
        if include:
            rows, columns = np.union1d(rows, include[:1]), np.union1d(columns, include[1:])
        if previous:
            columns = np.union1d(columns, [column for _, column in previous.cells[:1]]).astype(int)
        header, *body = (
            [line[column] for column in columns] for line in (table.header, *(table.rows[row] for row in rows))
        )
        values = [indexed.values(column) for column in columns.tolist()]
        return View(respelled, title, header, body, rows, len(table.rows), values, settings.lexicon), columns

    def _channels(self, by_token: dict[str, np.ndarray]) -> np.ndarray:
        channels = np.zeros((len(by_token["segment"]), len(self.settings.channels)), dtype=np.uint8)
        for index, name in enumerate(self.settings.channels):
            channels[:, index] = by_token.get(name, 0)
        return channels

    @property
    def text_room(self) -> int:
        return min(self.settings.max_text_tokens, self.settings.max_tokens // 2)

    def _tokens(
        self, text: str, view: View, read: np.ndarray, columns: np.ndarray, by_cell: dict[str, np.ndarray]
    ) -> Encoded:
        """`read` is the rows of the view that the encoder reads. The cells of the others have no tokens."""
        lead, question_length = self._lead(text, view.title)
        texts = [*view.header, *chain.from_iterable(view.body[row] for row in read)]
        cell_ids = self.vocabulary.cell_ids([*map(tapas_cell, texts)] if self.settings.tapas_text else texts)
        if self.settings.snapshot_rows:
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
            channels=self._channels(by_token),
            lengths=window_lengths,
            cell_of_token=np.where(tokens.is_read, cell_of_source[tokens.source], -1).astype(np.int32),
            cells=np.array(np.broadcast_arrays(rows[:, None], columns), dtype=np.int32).reshape(2, -1).T,
        )

    def _lead(self, text: str, title: str) -> tuple[np.ndarray, int]:
        """[CLS] question [SEP], then title [SEP] as far as there is room; and the question's length."""
        special, room = self.vocabulary.special, self.text_room
        question = self.vocabulary.split(tidy(text)).ids[:room]
        title_ids = (self.vocabulary.split(title).ids if title else [])[
            : max(0, min(MAX_TITLE_TOKENS, room - len(question) - 1))
        ]
        ending = [*title_ids, special.sep] if title_ids else []
        return np.array([special.cls, *question, special.sep, *ending]), len(question)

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
