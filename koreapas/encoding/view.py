"""The part of a table that is offered for one question, and how the two match."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from koreapas.encoding.indexed_table import IndexedTable
from koreapas.language.lexicon import WordLists
from koreapas.language.matching import Overlap, cell_match_channels, measure_overlap
from koreapas.language.terms import cell_terms, question_terms, units
from koreapas.tables.totals.names import is_total_name
from koreapas.values.codes import distinct_texts
from koreapas.values.column import ColumnValues
from koreapas.values.mentions import EQUAL, find_mentions, relations


@dataclass(frozen=True)
class View:
    question: str
    title: str
    indexed: IndexedTable
    rows: np.ndarray  # their numbers in the whole table
    columns: np.ndarray
    lexicon: WordLists

    @cached_property
    def header(self) -> list[str]:
        return [self.indexed.table.header[column] for column in self.columns]

    @cached_property
    def body(self) -> list[list[str]]:
        lines, columns = self.indexed.table.rows, self.columns.tolist()
        return [[lines[row][column] for column in columns] for row in self.rows]

    @cached_property
    def values(self) -> list[ColumnValues]:
        """Of the whole table, for each column here."""
        return [self.indexed.values(column) for column in self.columns.tolist()]

    @property
    def table_length(self) -> int:
        return len(self.indexed.table.rows)

    @cached_property
    def overlap(self) -> Overlap:
        return measure_overlap(self.question, self.header, self.body, self.title)

    @property
    def match_channels(self) -> dict[str, np.ndarray]:
        return cell_match_channels(self.overlap, edges=(self.rows == 0) + 2 * (self.rows == self.table_length - 1))

    @cached_property
    def asked(self) -> Mapping[str, int]:
        return question_terms(self.question)

    @cached_property
    def length(self) -> int:
        return max(1, len(units(self.question)))

    @cached_property
    def equal(self) -> np.ndarray:
        """(rows, columns): the question states the cell's value, in any spelling."""
        return self.relations & EQUAL

    @cached_property
    def relations(self) -> np.ndarray:
        """(rows, columns): how the question's values compare with each cell."""
        mentions = find_mentions(self.question)
        return np.array([relations(mentions, values, self.rows) for values in self.values]).T

    @cached_property
    def row_scores(self) -> np.ndarray:
        rarity = np.log((len(self.body) + 1) / np.maximum(self.equal.sum(axis=0), 1))
        return self.overlap.rows + (self.equal * (1 - self.overlap.cells) * rarity).max(axis=1) * 2

    @cached_property
    def is_total(self) -> np.ndarray:
        """By name alone, which is what stored models have learnt it to mean."""
        return np.array([any(map(is_total_name, row[:2])) for row in self.body])

    @cached_property
    def places(self) -> np.ndarray:
        """(rows, columns): where the question last quotes each cell, or -1."""
        asked = self.asked
        return self.spread([max(map(asked.__getitem__, terms)) if terms else -1 for terms in self.quoted_terms])

    @cached_property
    def texts(self) -> tuple[list[str], np.ndarray]:
        """The distinct texts of the body, and (rows, columns) each cell's place among them."""
        texts, codes = distinct_texts(text for row in self.body for text in row)
        return texts, codes.reshape(len(self.body), -1)

    @cached_property
    def terms(self) -> list[frozenset[str]]:
        return [*map(cell_terms, self.texts[0])]

    @cached_property
    def quoted_terms(self) -> list[frozenset[str]]:
        return [*map(frozenset(self.asked).intersection, self.terms)]

    def spread(self, by_text: Sequence[float | tuple[float, ...]]) -> np.ndarray:
        """From a value for each distinct text to one for each cell."""
        return np.array(by_text, dtype=float)[self.texts[1]]

    def last_place(self, word: str) -> int:
        """Where the question ends its last mention of that word, or -1. One syllable must stand as a word."""
        if word[0] not in self.question:
            return -1
        pattern = (
            rf"(?<![가-힣]){re.escape(word)}(?=[은는이가을를의으로에인야였]|\W|$)"
            if len(word) == 1
            else " ?".join(map(re.escape, word.replace(" ", "")))
        )
        ends = [found.end() for found in re.finditer(pattern, self.question, re.IGNORECASE)]
        return len(units(self.question[: ends[-1]])) - 1 if ends else -1
