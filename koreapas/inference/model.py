"""A loaded model."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl
from tqdm import tqdm

from koreapas.answers.answer import Answer, Cell
from koreapas.checkpoints.folder import Blueprint
from koreapas.datasets.example import Example
from koreapas.encoding.batch import Batch, collate, split_outputs, within_budget
from koreapas.encoding.encoded import Encoded
from koreapas.encoding.examples import encode_examples
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.errors import KoreapasError
from koreapas.evaluation.predictions import prediction_frame
from koreapas.inference.decoding import Decoded
from koreapas.tables.frames import as_table

# The one step that needs a tensor library: from a batch to the head's outputs.
Backend = Callable[[Batch[np.ndarray]], dict[str, np.ndarray]]

BATCH_TOKENS = 2048


class Model:
    def __init__(self, blueprint: Blueprint, backend: Backend) -> None:
        self.blueprint = blueprint
        self._backend = backend

    def ask(self, table: Any, question: str, *, decline: bool = True) -> Answer:
        """Answer from a Table, or a polars or pandas frame. With `decline`, an unsure answer has no text."""
        if not isinstance(question, str) or not question.strip():
            raise KoreapasError("the question is empty; ask something such as '용산구의 세대 수는?'")
        table = as_table(table)
        (outputs,) = self._run([self.blueprint.layout.encode(question, IndexedTable(table))])
        (best,) = Decoded(self.blueprint, outputs, table).choices(self.blueprint.head.scores)
        if decline and best.confidence < self.blueprint.head.decline_below:
            return Answer(question, None, [], best.confidence)
        return Answer(question, best.text, [Cell(0, best.row, best.column, best.text)], best.confidence)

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
            (choices[order[place]],) = decoded.choices(self.blueprint.head.scores)
        return prediction_frame(examples, [choices[index] for index in range(len(examples))])

    def _run(self, encodings: Iterable[Encoded]) -> Iterator[dict[str, np.ndarray]]:
        for group in within_budget(encodings, BATCH_TOKENS):
            batch = collate(group)
            yield from split_outputs(self._backend(batch), batch)
