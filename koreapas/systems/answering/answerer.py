"""Putting questions to a model that chooses cells, or operations on them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from koreapas.answers.answer import Choice, Turn
from koreapas.datasets.example import Example, threads
from koreapas.encoding.encoded import Encoded
from koreapas.encoding.examples import by_table
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.encoding.layout import QuestionLayout
from koreapas.systems.answering.best_answer import best_answer
from koreapas.systems.answering.decoding import Decoded
from koreapas.systems.answering.table_choice import likely_tables
from koreapas.systems.blueprint import Blueprint
from koreapas.systems.system import Asked, Run
from koreapas.tables.table import Table

MAX_WHOLE_CELLS = 1000  # a larger table is shortlisted even for a model that was trained without


def layout_for(blueprint: Blueprint, table: Table) -> QuestionLayout:
    layout = blueprint.layout
    is_large = len(table.rows) * len(table.header) > MAX_WHOLE_CELLS
    return replace(layout, settings=replace(layout.settings, shortlist=True)) if is_large else layout


@dataclass(frozen=True)
class Answerer:
    blueprint: Blueprint
    run: Run

    def answer(
        self,
        question: str,
        tables: Mapping[int, IndexedTable],
        threshold: float | None,
        memory: Mapping[int, Turn] | None,
    ) -> Asked:
        """The memory is the last turn, by the number of the table that it was answered from."""
        numbers, previous = list(tables), memory or {}
        relevance = {numbers[place]: share for place, share in likely_tables(question, [*tables.values()]).items()}
        relevance |= dict.fromkeys(previous, 1.0)  # a follow-up may name nothing

        def encoded(number: int) -> tuple[IndexedTable, Encoded]:
            indexed = tables[number]
            layout = layout_for(self.blueprint, indexed.table)
            return indexed, layout.encode(question, indexed, previous=previous.get(number))

        decoded = dict(zip(relevance, self._decode(map(encoded, relevance))))
        answer = best_answer(question, decoded, relevance, threshold)
        if answer.text is None:
            return Asked(answer, memory)
        number = answer.cells[0].table if answer.cells else next(iter(previous or tables))
        cells = tuple((cell.row, cell.column) for cell in answer.cells)
        return Asked(answer, {number: Turn(question, cells, answer.operation)})

    def choose(self, examples: Sequence[Example]) -> Iterator[tuple[int, dict[str, Choice]]]:
        layout, main = self.blueprint.layout, self.blueprint.head.score_set
        for indexed, indices in by_table(examples):
            turns: dict[str, Turn] = {}
            for step in zip_longest(*threads(examples, indices)):
                asked = {index: examples[index] for index in step if index is not None}
                # In a conversation the true answer before is not looked at.
                before = (turns.get(one.conversation) if one.conversation else one.previous for one in asked.values())
                encodings = [
                    (indexed, layout.encode(example.question, indexed, previous=previous))
                    for example, previous in zip(asked.values(), before)
                ]
                for (index, example), decoded in zip(asked.items(), self._decode(encodings)):
                    best = decoded.best_by_scores()
                    turns[example.conversation] = Turn(example.question, best[main].cells, best[main].operation)
                    yield index, best

    def _decode(self, asked: Iterable[tuple[IndexedTable, Encoded]]) -> Iterator[Decoded]:
        tables, encodings = zip(*asked)
        for indexed, encoded, outputs in zip(tables, encodings, self.run(encodings)):
            yield Decoded(self.blueprint, outputs, indexed, encoded)
