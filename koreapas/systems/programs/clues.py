"""All that a question, and the turn before it, say about a table."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from koreapas.answers.answer import Turn
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.language import lexicon as words
from koreapas.language.lexicon import WordLists
from koreapas.language.matching import Overlap, measure_overlap
from koreapas.systems.programs.question import Question, Span, stems
from koreapas.systems.programs.quotes import Quote, find_quotes
from koreapas.systems.programs.thresholds import Threshold, find_thresholds

_VALUE = re.compile("값|얼마|몇|수치")


class Clues:
    def __init__(
        self, text: str, indexed: IndexedTable, columns: Sequence[int], lexicon: WordLists, previous: Turn | None
    ) -> None:
        """`columns` are those on offer. Arrays by column span the whole header."""
        self.question, self.indexed, self.columns, self.previous = Question(text, lexicon), indexed, columns, previous
        self.header = indexed.table.header
        self.is_guided = bool(lexicon.get("operations"))  # its words rule programs out

    @cached_property
    def quotes(self) -> list[Quote]:
        return find_quotes(self.question, self.indexed, self.columns)

    @cached_property
    def thresholds(self) -> list[Threshold]:
        """With a lexicon to tell them by, a number in a header's name is no bound."""
        names = [span for spans in self.header_spans for span in spans] if self.is_guided else []
        found = find_thresholds(self.question)
        return [one for one in found if one.relation or not any(one.span.is_within(name) for name in names)]

    @cached_property
    def header_spans(self) -> list[list[Span]]:
        """Where each header is named, by its own words or by a synonym. The longest is last."""
        question, found = self.question, []
        for name in self.header:
            units = stems(name)
            spans = [
                span
                for span in question.runs(units)
                if question.says_something(span)
                or (span.end - span.start == len(units) and question.stands_alone(span))
            ]
            found.append(sorted(spans or self._synonym_spans(name), key=lambda span: (span.end - span.start, span.end)))
        return found

    def _synonym_spans(self, name: str) -> list[Span]:
        question = self.question
        spans = [span for word in words.synonyms(question.lexicon, name) for span in question.find(f" {word}")]
        return [span for span in spans if span.end - span.start > 1 or question.stands_alone(span)]

    def _overlap(self, text: str) -> Overlap:
        """With the headers as rows, so that a word which many of them share counts for little."""
        return measure_overlap(" ".join(stems(text)), [], [[" ".join(stems(name))] for name in self.header])

    @cached_property
    def header_overlap(self) -> Overlap:
        return self._overlap(self.question.text)

    @cached_property
    def named(self) -> np.ndarray:
        """How clearly each column is named, from 0 to 1."""
        scores = self.header_overlap.rows / (self.header_overlap.rows.max() or 1)
        has_span = np.array([bool(spans) for spans in self.header_spans])
        return np.where(has_span, np.maximum(scores, 0.3), scores / 2)

    @cached_property
    def named_before(self) -> np.ndarray:
        scores = self._overlap(self.previous.question).rows if self.previous else np.zeros(len(self.header))
        return scores / (scores.max() or 1)

    @cached_property
    def by_relevance(self) -> list[int]:
        return sorted(self.columns, key=lambda column: -self.named[column] - self.named_before[column] / 2)

    @cached_property
    def operation_cues(self) -> dict[str, tuple[float, Span]]:
        """Each operation's clearest cue. The 평균 of 평균기온 is none, and that of a column 평균 is half of one."""
        cues: dict[str, tuple[float, Span]] = {}
        names = [span for spans in self.header_spans for span in spans]
        # 인구가 몇 명 is a cell, and no count of rows.
        figures = [span for c in self.columns if self.indexed.is_measured(c) for span in self.header_spans[c]]
        whole_names = {stems(name) for name in self.header}
        for operation, span in self.question.cues("operations"):
            asks_for_a_figure = operation == "COUNT" and any(
                name.start <= span.start <= name.end + 1 for name in figures
            )
            asks_for_a_row = self.question.words(span).startswith(("가장", "제일")) and not _VALUE.search(
                self.question.text
            )
            if (
                not asks_for_a_figure
                and not asks_for_a_row
                and not any(span != name and span.is_within(name) for name in names)
            ):
                clarity = 0.5 if self.question.units[slice(*span)] in whole_names else 1.0
                cues[operation] = max(cues.get(operation, (0, span)), (clarity, span))
        return cues

    def may_ask_for(self, operation: str) -> bool:
        """A lexicon rules out an operation that no word asks for, so that a lookup cannot turn into an average."""
        if not self.is_guided or operation in self.operation_cues:
            return True
        if operation == "NONE" and any(threshold.relation for threshold in self.thresholds):
            return True
        return self.previous is not None and operation in ("NONE", self.previous.operation)
