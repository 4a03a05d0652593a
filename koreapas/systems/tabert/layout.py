"""TaBERT's token layout: for each row of a snapshot, [CLS] question [SEP] name | type | value [SEP] ..."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import chain

import numpy as np

from koreapas.answers.answer import Turn
from koreapas.encoding.encoded import Encoded, Extra
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.encoding.layout import QuestionLayout
from koreapas.encoding.masking import Masker
from koreapas.encoding.offering import offer
from koreapas.encoding.settings import ViewSettings
from koreapas.encoding.shortlist import snapshot, synthetic_row
from koreapas.encoding.table_layout import value_channels
from koreapas.encoding.view import View
from koreapas.encoding.windows import index_within_runs
from koreapas.errors import KoreapasError
from koreapas.language.matching import token_matches

MASKED_COLUMNS = 0.2


@dataclass(frozen=True)
class RowSettings(ViewSettings):
    snapshot_rows: int = 0
    cell_tokens: int = 32  # of a name or a value

    def __post_init__(self) -> None:
        super().__post_init__()
        if min(self.snapshot_rows, self.cell_tokens) < 1:
            raise KoreapasError("encoding.layout=rows needs encoding.snapshot_rows and cell_tokens of at least 1")


class RowLayout(QuestionLayout[RowSettings]):
    """An item is a question token or a cell of one sequence. Vertical attention runs along `aligned` items."""

    name, settings_type = "rows", RowSettings

    def encode(
        self, text: str, indexed: IndexedTable, include: tuple[int, int] | None = None, previous: Turn | None = None
    ) -> Encoded:
        return self.sequences(text, offer(self.settings, text, indexed))

    def encode_masked(self, text: str, indexed: IndexedTable, masker: Masker, rng: np.random.Generator) -> Encoded:
        """For pretraining: words of the text are masked, and so are the names and types of some columns."""
        view = offer(self.settings, text, indexed)
        columns = view.columns
        hidden = rng.permutation(len(columns))[: max(1, round(MASKED_COLUMNS * len(columns)))].tolist()
        encoded = masker.mask(self.sequences(text, view, hidden), text, rng, "title")
        starts = encoded.lengths.cumsum() - encoded.lengths
        encoded.token_ids[starts[:, None] + encoded.masked_tokens] = encoded.token_ids[encoded.masked_tokens]

        names, types = self._names_and_types(view)
        bags = [(place, token) for place in hidden for token in dict.fromkeys(names[place] + types[place])]
        cells = np.flatnonzero(np.isin(encoded.cells[:, 1], columns[hidden]))
        values = self._cut([indexed.table.rows[row][column] for row, column in encoded.cells[cells]])
        lengths = np.array([*map(len, values)])
        return encoded.with_extras(
            masked_columns=Extra(np.array(bags)[:, 0], into="columns"),
            column_ids=Extra(np.array(bags)[:, 1]),
            recovered_cells=Extra(np.repeat(cells, lengths), into="cells"),
            value_positions=Extra(index_within_runs(lengths)),
            value_ids=Extra(np.concatenate(values)),
        )

    def _cut(self, texts: list[str]) -> list[list[int]]:
        """Short enough for any one column to fit beside the question."""
        most = max(1, min(self.settings.cell_tokens, self.settings.max_tokens // 8))
        return [ids[:most] for ids in self.vocabulary.cell_ids(texts)]

    def _names_and_types(self, view: View) -> tuple[list[list[int]], list[list[int]]]:
        return self._cut(view.header), self._cut(["text" if one.kind == "text" else "real" for one in view.values])

    def sequences(self, text: str, view: View, hidden: Collection[int] = ()) -> Encoded:
        settings, special, width = self.settings, self.vocabulary.special, len(view.columns)
        lead, question_length = self.lead(text, view.title)
        if settings.snapshot_rows == 1:
            lines = synthetic_row(view)[None]
        else:
            lines = np.repeat(snapshot(view, settings.snapshot_rows, settings.match_channels)[:, None], width, axis=1)
        bar = self.vocabulary.split("|").ids[-1:]
        # One [MASK] each, so that not even a name's length shows.
        heads = [
            [special.mask, *bar, special.mask, *bar] if place in hidden else [*name, *bar, *kind, *bar]
            for place, (name, kind) in enumerate(zip(*self._names_and_types(view)))
        ]
        values = self._cut([view.body[row][place] for line in lines for place, row in enumerate(line)])
        pieces = [[*heads[cell % width], *value, special.sep] for cell, value in enumerate(values)]
        sizes = np.array([*map(len, pieces)]).reshape(lines.shape)

        ids: list[int] = []
        item_sizes: list[int] = []
        lengths, cell_of_token, aligned, group_columns = [], [], [], []
        for band in _bands(sizes.max(axis=0), settings.max_tokens - len(lead)):
            count = len(lead) + len(band)
            items = np.full((count, settings.snapshot_rows), -1)
            items[:, : len(lines)] = len(item_sizes) + np.arange(count * len(lines)).reshape(-1, count).T
            aligned.append(items)
            group_columns += [*(-1 - np.arange(len(lead))), *band]
            for line in range(len(lines)):
                cells = line * width + band
                ids += [*lead, *chain.from_iterable(pieces[cell] for cell in cells)]
                lengths.append(len(lead) + sizes[line, band].sum())
                cell_of_token += [-1] * len(lead) + np.repeat(cells, sizes[line, band]).tolist()
                item_sizes += [1] * len(lead) + sizes[line, band].tolist()
        tokens, cell, groups = np.array(ids, dtype=np.int32), np.array(cell_of_token), np.concatenate(aligned)
        positions, in_table = index_within_runs(np.array(lengths)), cell >= 0
        group_of_item = np.zeros(len(item_sizes), dtype=np.int64)
        group_of_item[groups[groups >= 0]] = np.nonzero(groups >= 0)[0]

        by_token = {"segment": in_table}
        if settings.match_channels:
            for name, by_cell in (value_channels(view) | view.match_channels).items():
                whole = np.broadcast_to(by_cell, (1 + len(view.body), width))
                by_token[name] = whole[1 + lines, np.arange(width)].ravel()[cell] * in_table
            in_name = np.zeros_like(in_table)
            in_name[in_table] = _name_tokens(cell[in_table], np.array([*map(len, heads)]), width)
            in_question = (positions > 0) & (positions <= question_length)
            by_token["token_match"] = token_matches(tokens, in_question, in_name, in_table & ~in_name)
        return Encoded(
            token_ids=tokens,
            positions=positions.astype(np.int16),
            channels=self.stack_channels(by_token),
            lengths=np.array(lengths),
            cell_of_token=cell.astype(np.int32),
            cells=np.stack([view.rows[lines].ravel(), np.tile(view.columns, len(lines))], axis=1).astype(np.int32),
            extras={
                "item_of_token": Extra(np.repeat(np.arange(len(item_sizes)), item_sizes), into="group_of_item"),
                "group_of_item": Extra(group_of_item, into="aligned"),
                "aligned": Extra(groups, into="group_of_item"),
                # A column's place, or -1 - n for the nth token before the table.
                "group_columns": Extra(np.array(group_columns)),
            },
        )


def _name_tokens(cells: np.ndarray, head_lengths: np.ndarray, width: int) -> np.ndarray:
    """Of the table's tokens, those that stand before a cell's value."""
    starts = np.flatnonzero(np.diff(cells, prepend=-1))
    return index_within_runs(np.diff(starts, append=len(cells))) < head_lengths[cells % width]


def _bands(widths: np.ndarray, room: int) -> list[np.ndarray]:
    """A row that does not fit goes on in another sequence."""
    bands: list[list[int]] = [[]]
    for place, width in enumerate(widths):
        if bands[-1] and widths[bands[-1]].sum() + width > room:
            bands.append([])
        bands[-1].append(place)
    return [np.array(band) for band in bands]
