"""A loaded model."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from tqdm import tqdm

from koreapas.answers.answer import Alternative, Answer, Cell
from koreapas.answers.heat_map import HeatMap
from koreapas.answers.places import place_of, unit_of
from koreapas.checkpoints.folder import Blueprint
from koreapas.datasets.example import Example
from koreapas.encoding.batch import Batch, collate, split_outputs, within_budget
from koreapas.encoding.encoded import Encoded
from koreapas.encoding.examples import encode_examples
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.encoding.layout import TableLayout
from koreapas.errors import KoreapasError
from koreapas.evaluation.predictions import prediction_frame
from koreapas.inference.decoding import Decoded
from koreapas.inference.table_choice import likely_tables
from koreapas.tables.frames import as_table
from koreapas.tables.table import Table
from koreapas.text import tidy

# The one step that needs a tensor library: from a batch to the head's outputs.
Backend = Callable[[Batch[np.ndarray]], dict[str, np.ndarray]]

BATCH_TOKENS = 2048
MAX_QUESTION_LENGTH = 500  # characters
MAX_WHOLE_CELLS = 1000  # ask() shortlists a larger table even for a model that was trained without
ALTERNATIVES = 3


def check_question(question: str) -> None:
    if not isinstance(question, str) or not tidy(question):
        raise KoreapasError("the question is empty; ask something such as '용산구의 세대 수는?'")
    if len(tidy(question)) > MAX_QUESTION_LENGTH:
        raise KoreapasError(f"the question is longer than the limit of {MAX_QUESTION_LENGTH} characters; shorten it")


class Model:
    def __init__(self, blueprint: Blueprint, backend: Backend) -> None:
        self.blueprint = blueprint
        self._backend = backend
        self._last_asked: dict[int, IndexedTable] = {}

    def ask(self, table: Any, question: str, *, decline: bool = True, min_confidence: float | None = None) -> Answer:
        """Answer from a Table or a polars or pandas frame, or from the one in a list of them that fits best.

        With `decline`, an answer under `min_confidence` (by default the model's own threshold) has no text.
        """
        return self.ask_all(table, [question], decline=decline, min_confidence=min_confidence)[0]

    def ask_all(
        self, table: Any, questions: Sequence[str], *, decline: bool = True, min_confidence: float | None = None
    ) -> list[Answer]:
        """Like `ask`, for several questions."""
        if isinstance(questions, str):
            raise KoreapasError("ask_all takes a list of questions; for one, use ask")
        for question in questions:
            check_question(question)
        tables = self._index(table if isinstance(table, list | tuple) else [table])
        threshold = self.blueprint.head.decline_below if min_confidence is None else min_confidence
        progress = tqdm(questions, "Answering", leave=False, delay=2, disable=len(questions) < 10)
        return [self._answer(question, tables, threshold if decline else 0) for question in progress]

    def _index(self, sources: Sequence[Any]) -> dict[int, IndexedTable]:
        """The tables that have rows, by their place. An index is kept for as long as its table is unchanged."""
        tables = {}
        for place, table in enumerate(map(as_table, sources)):
            known = self._last_asked.get(place)
            if known and known.table == table and known.table.source == table.source:
                tables[place] = known
            elif table.rows and table.header:
                tables[place] = IndexedTable(Table(table.header, table.rows, table.title, table.source))  # a copy
        if not tables:
            raise KoreapasError("there is no table, or it has no rows under its header, so no cell can be the answer")
        self._last_asked = tables
        return tables

    def _answer(self, question: str, tables: dict[int, IndexedTable], threshold: float) -> Answer:
        numbers = list(tables)
        relevance = {numbers[place]: share for place, share in likely_tables(question, [*tables.values()]).items()}
        outputs = self._run(self._layout(tables[number].table).encode(question, tables[number]) for number in relevance)
        decoded = {
            number: Decoded(self.blueprint, output, tables[number].table) for number, output in zip(relevance, outputs)
        }
        found = [
            Alternative(
                Cell(number, choice.row, choice.column, choice.text),
                choice.confidence * relevance[number],
                place_of(tables[number].table, choice.row, choice.column),
            )
            for number in decoded
            for choice in decoded[number].choices(1 + ALTERNATIVES)
        ]
        best, *others = sorted(found, key=lambda one: -one.confidence)
        cell, table = best.cell, tables[best.cell.table].table
        heat_map = HeatMap(table, decoded[cell.table].probabilities, marked=None)
        if best.confidence < threshold:
            return Answer(
                question,
                None,
                [],
                best.confidence,
                reason=decoded[cell.table].missing or "unsure",
                alternatives=[best, *others][:ALTERNATIVES],
                heat_map=heat_map,
            )
        return Answer(
            question,
            cell.text,
            [cell],
            best.confidence,
            unit=unit_of(table, cell.row, cell.column),
            place=best.place,
            alternatives=others[:ALTERNATIVES],
            heat_map=replace(heat_map, marked=(cell.row, cell.column)),
        )

    def _layout(self, table: Table) -> TableLayout:
        layout = self.blueprint.layout
        is_large = len(table.rows) * len(table.header) > MAX_WHOLE_CELLS
        return replace(layout, settings=replace(layout.settings, shortlist=True)) if is_large else layout

    def predict(self, examples: Sequence[Example]) -> pl.DataFrame:
        """The best cell for every example, with no declining, in the layout of predictions.parquet."""
        order: list[int] = []

        def encodings() -> Iterator[Encoded]:
            for index, encoded in encode_examples(self.blueprint.layout, examples):
                order.append(index)
                yield encoded

        choices = {}
        for place, outputs in enumerate(tqdm(self._run(encodings()), "Answering", len(examples), delay=1)):
            decoded = Decoded(self.blueprint, outputs, examples[order[place]].table)
            choices[order[place]] = decoded.best_by_scores()
        return prediction_frame(
            examples, [choices[index] for index in range(len(examples))], self.blueprint.head.score_set
        )

    def _run(self, encodings: Iterable[Encoded]) -> Iterator[dict[str, np.ndarray]]:
        for group in within_budget(encodings, BATCH_TOKENS):
            batch = collate(group)
            yield from split_outputs(self._backend(batch), batch)
