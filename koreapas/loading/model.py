"""A loaded model."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from koreapas.answers.annotation import Annotation
from koreapas.answers.answer import Answer, Choice
from koreapas.answers.of_result import answer_of, unread_warnings
from koreapas.datasets.example import Example
from koreapas.datasets.two_wiki import Context, Prediction, parse_context
from koreapas.encoding.batch import Batch, collate, split_outputs, within_budget
from koreapas.encoding.encoded import Encoded
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.errors import KoreapasError
from koreapas.loading.default import default_parser
from koreapas.query.executor import Executor
from koreapas.query.query import Query
from koreapas.query.result import Result
from koreapas.systems.blueprint import Blueprint
from koreapas.systems.parser.desk import Memory
from koreapas.systems.system import AnswersQuestions
from koreapas.systems.tabert.vectors import Vectors
from koreapas.tables.frames import as_table
from koreapas.tables.table import Table
from koreapas.text import tidy
from koreapas.translation.messages import progress_label

# The one step that needs a tensor library: from a batch to the head's outputs.
Backend = Callable[[Batch[np.ndarray]], dict[str, np.ndarray]]

BATCH_TOKENS = 2048
MANY_QUESTIONS = 10
MAX_QUESTION_LENGTH = 500  # characters


def check_question(question: str) -> None:
    if not isinstance(question, str) or not tidy(question):
        raise KoreapasError("the question is empty; ask something such as '용산구의 세대 수는?'")
    if any("\ud800" <= letter <= "\udfff" for letter in question):
        raise KoreapasError("the question has bytes that are not text; set the terminal's encoding to UTF-8")
    if len(tidy(question)) > MAX_QUESTION_LENGTH:
        raise KoreapasError(f"the question is longer than the limit of {MAX_QUESTION_LENGTH} characters; shorten it")


def _with_progress(questions: Sequence[str]) -> Iterable[str]:
    if len(questions) < MANY_QUESTIONS:
        return questions

    from tqdm import tqdm

    return tqdm(questions, progress_label("Answering"), leave=False, delay=2)


class Model:
    def __init__(self, blueprint: Blueprint, backend: Backend | Mapping[str, np.ndarray]) -> None:
        """A system with no encoder takes its weights in place of a back end."""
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
        answerer, tables = self.answerer, self._index(table)
        threshold = self._threshold(decline, min_confidence)
        return [answerer.answer(question, tables, threshold, None).answer for question in _with_progress(questions)]

    def conversation(self, table: Any, *, decline: bool = True, min_confidence: float | None = None) -> "Conversation":
        """Questions on a table, or on a list of them, that may each refer to the answer before."""
        return Conversation(self.answerer, self._index(table), self._threshold(decline, min_confidence))

    def encode(self, table: Any, question: str) -> Vectors:
        """TaBERT's vectors of the question's tokens, of every column and of the table, for a parser of your own."""
        check_question(question)
        (indexed,) = self._index([table]).values()
        if not (encode := self.blueprint.system.encode):
            raise KoreapasError("only a TaBERT model gives these vectors; train one with +exp=tabert_cpu")
        return encode(self.blueprint, self._run, indexed, question)

    def annotate(self, table: Any, subject: int = 0) -> Annotation:
        """Each column's type, its relation to the column `subject`, and its vector. Headers are not read."""
        (indexed,) = self._index([table]).values()
        columns = range(len(indexed.table.header))
        if subject not in columns:
            raise KoreapasError(f"the table has no column {subject}; columns count from 0")
        pairs = [(subject, column) for column in columns if column != subject]
        return self.annotate_columns(indexed.table, columns, pairs)

    def annotate_columns(self, table: Table, typed: Sequence[int], pairs: Sequence[tuple[int, int]]) -> Annotation:
        """Only those columns' types, and those pairs' relations."""
        if not (annotate := self.blueprint.system.annotate):
            raise KoreapasError("this model does not annotate columns; train one with +exp=doduo_cpu")
        return annotate(self.blueprint, self._run, table, typed, pairs)

    def read(self, question: str, context: Context) -> Prediction:
        """A multi-hop answer from (title, sentences) pairs, with its supporting sentences and its triples."""
        check_question(question)
        try:
            context = parse_context(context)
        except (TypeError, ValueError) as error:
            raise KoreapasError("the context must be a list of (title, [sentence, ...])") from error
        if not (read := self.blueprint.system.read):
            raise KoreapasError("this model reads no paragraphs; train one with +exp=multihop_cpu")
        return read(self.blueprint, self._run, tidy(question), context)

    def choose_all(self, examples: Sequence[Example]) -> list[dict[str, Choice]]:
        """Each example's best answer under each set of scores, with no declining."""
        from tqdm import tqdm

        choices = dict(tqdm(self.answerer.choose(examples), "Answering", len(examples), delay=1))
        return [choices[index] for index in range(len(examples))]

    @cached_property
    def answerer(self) -> AnswersQuestions:
        system = self.blueprint.system
        if not system.answering:
            raise KoreapasError(
                f"a model with the {system.kind} head answers no questions on tables; fine-tune it first"
            )
        if system.own_answerer:
            assert isinstance(self._backend, Mapping)
            return system.own_answerer(self.blueprint, self._backend)

        from koreapas.systems.answering.answerer import Answerer
        from koreapas.systems.parser.checking import Checked

        return Checked(
            Answerer(self.blueprint, self._run), default_parser, system.answering.abilities(self.blueprint).computes
        )

    def forget_tables(self) -> None:
        """Let go of the last tables that were asked, which are kept so that the next question on them is quick."""
        self._last_asked = {}

    def _threshold(self, decline: bool, min_confidence: float | None) -> float | None:
        if not decline:
            return None
        return self.blueprint.head.decline_below if min_confidence is None else min_confidence

    def _index(self, sources: Any) -> dict[int, IndexedTable]:
        """The tables that have rows, by their place. An index is kept for as long as its table is unchanged."""
        tables = {}
        for place, table in enumerate(map(as_table, sources if isinstance(sources, list | tuple) else [sources])):
            known = self._last_asked.get(place)
            if known and known.table.is_copy_of(table):
                tables[place] = known
            elif table.height and table.header:
                tables[place] = IndexedTable(table.copy())
        if not tables:
            raise KoreapasError("there is no table, or it has no rows under its header, so no cell can be the answer")
        self._last_asked = tables
        return tables

    def _run(self, encodings: Iterable[Encoded]) -> Iterator[dict[str, np.ndarray]]:
        assert callable(self._backend)
        for group in within_budget(encodings, BATCH_TOKENS):
            batch = collate(group)
            yield from split_outputs(self._backend(batch), batch)


@dataclass
class Conversation:
    _answerer: AnswersQuestions
    _tables: dict[int, IndexedTable]
    _threshold: float | None
    _memory: Any = None

    def ask(self, question: str) -> Answer:
        """It may go on from the last or start afresh."""
        check_question(question)
        answer, self._memory = self._answerer.answer(question, self._tables, self._threshold, self._memory)
        return answer

    def revise(self, query: Query) -> Answer:
        """Run a changed form of the last answer's query, from which a follow-up then goes on."""
        tables = {place: one.table for place, one in self._tables.items()}
        answer = answer_of(Result.of(query, Executor(tables)), tables)
        is_its_table = isinstance(self._memory, Memory) and self._memory.profile.source.table == query.table
        self._memory = self._memory.revised(query) if is_its_table else None
        return replace(answer, warnings=[*answer.warnings, *unread_warnings(tables.values())])

    def reset(self) -> None:
        self._memory = None
