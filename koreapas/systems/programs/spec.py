"""The head that chooses among programs."""

from dataclasses import replace

import numpy as np

from koreapas.answers.answer import Choice
from koreapas.answers.scoring import CellProbabilities, softmax
from koreapas.datasets.example import Example
from koreapas.encoding.encoded import Encoded, Extra
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.systems.answering.reading import Reading, choice_of
from koreapas.systems.answering.settings import AnswerSettings
from koreapas.systems.blueprint import Blueprint
from koreapas.systems.programs.layout import EncodedPrograms, ProgramLayout
from koreapas.systems.programs.supervision import right_programs
from koreapas.systems.system import Abilities, Answering, Cell, Outputs, System

EXECUTED_PROGRAMS = 20  # at most; those that agree pool their probability
UNLIKELY = 0.01


def program_targets(blueprint: Blueprint, indexed: IndexedTable, example: Example, cell: Cell) -> Encoded | None:
    encoded = blueprint.layout.encode(example.question, indexed, None, example.previous)
    if cell and not (example.operation or example.targets):
        example = replace(example, operation="NONE", cells=(cell,))
    right = right_programs(encoded.space, example)
    return encoded.with_extras(right_programs=Extra(right, into="programs")) if len(right) else None


def with_results(reading: Reading, encoded: Encoded | None, outputs: Outputs, share: float) -> Reading:
    """Executes the likeliest programs, which have that share of the probability between them."""
    if not isinstance(encoded, EncodedPrograms) or not len(encoded.space.programs):
        return reading
    space, probabilities = encoded.space, share * softmax(outputs["programs"])
    pooled: dict[frozenset[str], Choice] = {}
    for place, program in enumerate(np.argsort(-probabilities, kind="stable")[:EXECUTED_PROGRAMS].tolist()):
        if probabilities[program] < UNLIKELY and (pooled or reading.offers_cells):
            break
        if result := space.run(program):
            choice = pooled.get(frozenset(result.items)) or choice_of(result, 0, space.describe(program))
            pooled[frozenset(result.items)] = replace(choice, confidence=choice.confidence + probabilities[program])
        elif not place and probabilities[program] > 0.5:
            reading = replace(reading, missing="units")
    return replace(reading, results=list(pooled.values()))


def _decode(_: Blueprint, indexed: IndexedTable, encoded: Encoded | None, outputs: Outputs) -> Reading:
    no_cell = CellProbabilities.of_cells(outputs["coordinates"], np.zeros(len(outputs["coordinates"])))
    return with_results(Reading(no_cell, offers_cells=False), encoded, outputs, share=1)


def _abilities(_: Blueprint) -> Abilities:
    return Abilities(computes=True, needs_every_window=True)


PROGRAM = System(
    name="program",
    kind="program",
    layout=ProgramLayout,
    head_settings=AnswerSettings,
    network="koreapas.systems.programs.head:build",
    inherits_weights_from=("program",),
    requires={"programs": True},
    answering=Answering(_abilities, program_targets, _decode),
)
