"""A loaded model."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

import numpy as np
import polars as pl
from tqdm import tqdm

from koreapas.answers.annotation import Annotation
from koreapas.answers.answer import Answer, Choice, Turn
from koreapas.checkpoints.folder import Blueprint
from koreapas.datasets.example import Example, threads
from koreapas.datasets.two_wiki import Context, Prediction, parse_context
from koreapas.encoding.batch import Batch, collate, split_outputs, within_budget
from koreapas.encoding.columns import ColumnLayout
from koreapas.encoding.encoded import Encoded
from koreapas.encoding.examples import by_table
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.encoding.layout import EncodedPrograms, TableLayout
from koreapas.encoding.rows import RowLayout
from koreapas.errors import KoreapasError
from koreapas.evaluation.predictions import prediction_frame, with_seen
from koreapas.inference.answering import best_answer
from koreapas.inference.decoding import Decoded
from koreapas.inference.multihop import Reader
from koreapas.inference.table_choice import likely_tables
from koreapas.inference.vectors import Vectors, annotation_of, vectors_of
from koreapas.nn.config import ANSWER_HEADS
from koreapas.tables.frames import as_table
from koreapas.tables.table import Table
from koreapas.text import tidy

# The one step that needs a tensor library: from a batch to the head's outputs.
Backend = Callable[[Batch[np.ndarray]], dict[str, np.ndarray]]

BATCH_TOKENS = 2048
MAX_QUESTION_LENGTH = 500  # characters
MAX_WHOLE_CELLS = 1000  # ask() shortlists a larger table even for a model that was trained without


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
        tables = self._index(table)
        threshold = self._threshold(decline, min_confidence)
        progress = tqdm(questions, "Answering", leave=False, delay=2, disable=len(questions) < 10)
        return [self._answer(question, tables, threshold) for question in progress]

    def conversation(self, table: Any, *, decline: bool = True, min_confidence: float | None = None) -> "Conversation":
        """Questions on a table, or on a list of them, that may each refer to the answer before."""
        return Conversation(self, self._index(table), self._threshold(decline, min_confidence))

    def encode(self, table: Any, question: str) -> Vectors:
        """TaBERT's vectors of the question's tokens, of every column and of the table, for a parser of your own."""
        check_question(question)
        (indexed,) = self._index([table]).values()
        layout = self._layout(indexed.table)
        if not isinstance(layout, RowLayout):
            raise KoreapasError("only a TaBERT model gives these vectors; train one with +exp=tabert_cpu")
        encoded = layout.sequences(question, *layout.view(question, indexed, every_column=True))
        tokens = layout.vocabulary.split(tidy(question)).tokens[: layout.text_room]
        return vectors_of(encoded, next(self._run([encoded])), tokens)

    def annotate(self, table: Any, subject: int = 0) -> Annotation:
        """Each column's type, its relation to the column `subject`, and its vector. Headers are not read."""
        (indexed,) = self._index([table]).values()
        columns = range(len(indexed.table.header))
        if subject not in columns:
            raise KoreapasError(f"the table has no column {subject}; columns count from 0")
        pairs = [(subject, column) for column in columns if column != subject and self.blueprint.head.relations]
        return self.annotate_columns(indexed.table, columns, pairs)

    def annotate_columns(self, table: Table, typed: Sequence[int], pairs: Sequence[tuple[int, int]]) -> Annotation:
        """Only those columns' types, and those pairs' relations."""
        layout = self.blueprint.layout
        if not isinstance(layout, ColumnLayout):
            raise KoreapasError("this model does not annotate columns; train one with +exp=doduo_cpu")
        outputs = next(self._run([layout.encode_columns(table, typed, pairs)]))
        return annotation_of(self.blueprint.head, outputs, typed, pairs)

    def read(self, question: str, context: Context) -> Prediction:
        """A multi-hop answer from (title, sentences) pairs, with its supporting sentences and its triples."""
        check_question(question)
        try:
            context = parse_context(context)
        except (TypeError, ValueError) as error:
            raise KoreapasError("the context must be a list of (title, [sentence, ...])") from error
        return Reader(self.blueprint, self._run).answer(tidy(question), context)

    def _check_answers(self) -> None:
        if (kind := self.blueprint.head.kind) not in ANSWER_HEADS:
            raise KoreapasError(f"a model with the {kind} head answers no questions on tables; fine-tune it first")

    def _threshold(self, decline: bool, min_confidence: float | None) -> float | None:
        self._check_answers()
        if not decline:
            return None
        return self.blueprint.head.decline_below if min_confidence is None else min_confidence

    def _index(self, sources: Any) -> dict[int, IndexedTable]:
        """The tables that have rows, by their place. An index is kept for as long as its table is unchanged."""
        tables = {}
        for place, table in enumerate(map(as_table, sources if isinstance(sources, list | tuple) else [sources])):
            known = self._last_asked.get(place)
            if known and known.table == table and known.table.source == table.source:
                tables[place] = known
            elif table.rows and table.header:
                tables[place] = IndexedTable(Table(table.header, table.rows, table.title, table.source))  # a copy
        if not tables:
            raise KoreapasError("there is no table, or it has no rows under its header, so no cell can be the answer")
        self._last_asked = tables
        return tables

    def _answer(
        self,
        question: str,
        tables: dict[int, IndexedTable],
        threshold: float | None,
        previous: dict[int, Turn] | None = None,
    ) -> Answer:
        """`previous` is by the number of the table that it was answered from."""
        numbers, previous = list(tables), previous or {}
        relevance = {numbers[place]: share for place, share in likely_tables(question, [*tables.values()]).items()}
        relevance |= dict.fromkeys(previous, 1.0)  # a follow-up may name nothing
        asked = (
            (tables[n].table, self._layout(tables[n].table).encode(question, tables[n], previous=previous.get(n)))
            for n in relevance
        )
        return best_answer(question, dict(zip(relevance, self._decode(asked))), relevance, threshold)

    def _layout(self, table: Table) -> TableLayout:
        layout = self.blueprint.layout
        is_large = len(table.rows) * len(table.header) > MAX_WHOLE_CELLS
        return replace(layout, settings=replace(layout.settings, shortlist=True)) if is_large else layout

    def predict(self, examples: Sequence[Example]) -> pl.DataFrame:
        """The best answer for every example, with no declining, in the layout of predictions.parquet."""
        predictions = prediction_frame(examples, self.choose_all(examples), self.blueprint.head.score_set)
        return with_seen(predictions, self.blueprint.seen.verdicts(one.whole_table for one in examples))

    def choose_all(self, examples: Sequence[Example]) -> list[dict[str, Choice]]:
        """Like `choose`, in order and with a progress bar."""
        choices = dict(tqdm(self.choose(examples), "Answering", len(examples), delay=1))
        return [choices[index] for index in range(len(examples))]

    def choose(self, examples: Sequence[Example]) -> Iterator[tuple[int, dict[str, Choice]]]:
        """Each example's index, and its best answer under each set of scores."""
        self._check_answers()
        layout, main = self.blueprint.layout, self.blueprint.head.score_set
        for indexed, indices in by_table(examples):
            turns: dict[str, Turn] = {}
            for step in zip_longest(*threads(examples, indices)):
                asked = {index: examples[index] for index in step if index is not None}
                # In a conversation the true answer before is not looked at.
                before = (turns.get(one.conversation) if one.conversation else one.previous for one in asked.values())
                encodings = [
                    (indexed.table, layout.encode(example.question, indexed, previous=previous))
                    for example, previous in zip(asked.values(), before)
                ]
                for (index, example), decoded in zip(asked.items(), self._decode(encodings)):
                    best = decoded.best_by_scores()
                    turns[example.conversation] = Turn(example.question, best[main].cells, best[main].operation)
                    yield index, best

    def _decode(self, asked: Iterable[tuple[Table, Encoded]]) -> Iterator[Decoded]:
        tables, encodings = zip(*asked)
        for table, encoded, outputs in zip(tables, encodings, self._run(encodings)):
            yield Decoded(
                self.blueprint, outputs, table, encoded.space if isinstance(encoded, EncodedPrograms) else None
            )

    def _run(self, encodings: Iterable[Encoded]) -> Iterator[dict[str, np.ndarray]]:
        for group in within_budget(encodings, BATCH_TOKENS):
            batch = collate(group)
            yield from split_outputs(self._backend(batch), batch)


@dataclass
class Conversation:
    _model: Model
    _tables: dict[int, IndexedTable]
    _threshold: float | None
    _previous: dict[int, Turn] | None = None

    def ask(self, question: str) -> Answer:
        """A question that is declined leaves the answer before it in place."""
        check_question(question)
        answer = self._model._answer(question, self._tables, self._threshold, self._previous)
        if answer.text is not None:
            number = answer.cells[0].table if answer.cells else next(iter(self._previous or self._tables))
            cells = tuple((cell.row, cell.column) for cell in answer.cells)
            self._previous = {number: Turn(question, cells, answer.operation)}
        return answer

    def reset(self) -> None:
        self._previous = None
