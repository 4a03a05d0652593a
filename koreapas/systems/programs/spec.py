"""The retired heads that choose among programs. Stored models have them; they answer, and are not trained."""

from dataclasses import replace

import numpy as np

from koreapas.answers.answer import Choice
from koreapas.answers.scoring import MISSING_PARTS, CellProbabilities, softmax, surface_probabilities
from koreapas.encoding.encoded import Encoded
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.systems.answering.reading import Reading, choice_of
from koreapas.systems.answering.settings import AnswerSettings
from koreapas.systems.blueprint import Blueprint
from koreapas.systems.programs.layout import ComputingSurfaceLayout, EncodedPrograms, ProgramLayout
from koreapas.systems.surface.spec import SURFACE
from koreapas.systems.system import Abilities, Answering, Outputs, System

EXECUTED_PROGRAMS = 20  # at most; those that agree pool their probability
UNLIKELY = 0.01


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


def _decode_surface(_: Blueprint, indexed: IndexedTable, encoded: Encoded | None, outputs: Outputs) -> Reading:
    probabilities, missing = surface_probabilities(outputs)
    share_of_programs = 1 - probabilities.cell.sum() - missing.sum()
    reading = with_results(Reading(probabilities), encoded, outputs, share_of_programs)
    best_answer = max([probabilities.cell.max(), *(one.confidence for one in reading.results)])
    return replace(reading, missing=MISSING_PARTS[missing.argmax()]) if missing.sum() > best_answer else reading


def _abilities(_: Blueprint) -> Abilities:
    return Abilities(computes=True)


PROGRAMS = System(
    name="programs_alone",
    kind="programs_alone",
    layout=ProgramLayout,
    head_settings=AnswerSettings,
    network="koreapas.systems.programs.head:build",
    is_retired=True,
    answering=Answering(_abilities, decode=_decode),
)
SURFACE_WITH_PROGRAMS = replace(
    SURFACE,
    name="surface_with_programs",
    kind="surface_with_programs",
    layout=ComputingSurfaceLayout,
    network="koreapas.systems.programs.head:build_surface",
    is_retired=True,
    answering=Answering(_abilities, decode=_decode_surface),
)
ORDERED_SURFACE_WITH_PROGRAMS = replace(
    SURFACE_WITH_PROGRAMS,
    name="ordered_surface_with_programs",
    network="koreapas.systems.programs.head:build_ordered_surface",
)
