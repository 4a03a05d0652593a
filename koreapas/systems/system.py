"""What a system is made of. Nothing outside a system's folder asks which one a model is; it asks its spec."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np

from koreapas.answers.annotation import Annotation
from koreapas.answers.answer import Answer, Choice
from koreapas.datasets.example import Example
from koreapas.datasets.two_wiki import Context, Prediction
from koreapas.encoding.encoded import Encoded
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.tables.table import Table

if TYPE_CHECKING:
    from koreapas.encoding.masking import Masker
    from koreapas.systems.answering.reading import Reading
    from koreapas.systems.blueprint import Blueprint

Outputs = Mapping[str, np.ndarray]  # of the head, for one example
Run = Callable[[Iterable[Encoded]], Iterator[Outputs]]  # the network, on any back end
Cell = tuple[int, int] | None  # the answer's, if it is one cell


@dataclass(frozen=True)
class HeadSettings:
    """A system adds its own, named as under `head` in the config."""


@dataclass(frozen=True)
class Abilities:
    """What a model that answers questions can learn, which decides what it is trained on."""

    declines: bool = False  # that there is no answer
    computes: bool = False
    picks_parts: bool = False  # of cells, with a head for that
    learns_labelled_parts: bool = False  # only where the data has some
    needs_every_window: bool = False
    searches: bool = False  # for its training targets, as it learns; so nothing is encoded beforehand


class Asked(NamedTuple):
    answer: Answer
    memory: Any  # what a follow-up needs, in the answerer's own form


class AnswersQuestions(Protocol):
    def answer(self, question: str, tables: Mapping[int, IndexedTable], threshold: float | None, memory: Any) -> Asked:
        """Tables are by their number. With no `threshold` it never declines, and a first turn has no `memory`."""

    def choose(self, examples: Sequence[Example]) -> Iterator[tuple[int, dict[str, Choice]]]:
        """Each example's index, and its best answer under each set of scores."""


@dataclass(frozen=True)
class Answering:
    abilities: Callable[["Blueprint"], Abilities]
    # An example as tokens with its targets, or None if it has nothing to teach.
    targets: Callable[["Blueprint", IndexedTable, Example, Cell], Encoded | None] | None = None
    decode: Callable[["Blueprint", IndexedTable, Encoded | None, Outputs], "Reading"] | None = None


@dataclass(frozen=True)
class Pretraining:
    mask: Callable[[Any, str, IndexedTable, "Masker", "np.random.Generator"], Encoded]  # given the layout first
    needs_headers: bool = False


@dataclass(frozen=True)
class System:
    name: str  # as a model's config stores it
    kind: str  # as head.kind or head.losses gives it
    layout: Any  # a subclass of Layout, if it has an encoder
    head_settings: type[HeadSettings]
    network: str  # "module:function", which builds it from a Blueprint
    inherits_weights_from: tuple[str, ...] = ()  # the systems whose head it starts from
    check: Callable[[Any, Any], None] | None = None  # of the head's settings with the layout's
    is_retired: bool = False  # stored models have it, and no new one is trained

    # What it can do. Model and the training tasks delegate to these.
    answering: Answering | None = None
    # Of a system with no encoder, from its weights.
    own_answerer: Callable[["Blueprint", Mapping[str, np.ndarray]], AnswersQuestions] | None = None
    pretraining: Pretraining | None = None
    encode: Callable[["Blueprint", Run, IndexedTable, str], Any] | None = None
    annotate: Callable[["Blueprint", Run, Table, Sequence[int], Sequence[tuple[int, int]]], Annotation] | None = None
    read: Callable[["Blueprint", Run, str, Context], Prediction] | None = None

    @property
    def has_encoder(self) -> bool:
        return self.own_answerer is None
