"""Training questions that no one had to label: generated from tables, or made unanswerable."""

from collections.abc import Sequence
from dataclasses import replace

from tqdm import tqdm

from koreapas.datasets.example import Example
from koreapas.generation.questions.computed import generate_computed
from koreapas.generation.questions.embedded import embedded_tables
from koreapas.generation.questions.lookups import generate_questions
from koreapas.generation.questions.unanswerable import withhold
from koreapas.generation.questions.variations import vary
from koreapas.generation.questions.wording import Wording
from koreapas.tables.table import Table

QUESTIONS_PER_VARIATION = 4
HELD_OUT_QUESTIONS = 200  # for validation, and as many for the test; and as many computed ones
HELD_OUT_EVERY = 10  # of the embedded tables


def split_embedded_tables() -> tuple[list[Table], list[Table]]:
    """Those to train on, and those to hold out."""
    tables = embedded_tables()
    held_out = tables[::HELD_OUT_EVERY]
    return [table for table in tables if table not in held_out], held_out


def generated_examples(
    tables: Sequence[Table], count: int, wording: Wording, unanswerable: float, name: str, computed: bool = False
) -> list[Example]:
    """Up to `count`, spread evenly over varied copies of the tables."""
    examples: list[Example] = []
    order = wording.rng.sample([table for table in tables if table.rows], sum(bool(table.rows) for table in tables))
    generate = generate_computed if computed else generate_questions
    rounds = -(-count // QUESTIONS_PER_VARIATION) if order else 0
    for number in tqdm(range(rounds), "Generating questions", leave=False, delay=2):
        whole = order[number % len(order)]
        table = vary(whole, wording)
        made = generate(table, QUESTIONS_PER_VARIATION, wording, f"{name}{number}", unanswerable)
        examples += [replace(example, varied_from=whole) for example in made]
    return examples[:count]


def held_out_examples(
    tables: Sequence[Table], wording: Wording, unanswerable: float, computed: bool, generated: int
) -> tuple[list[Example], list[Example]]:
    """Generated validation and test sets, no larger than the `generated` training set if there is one."""
    count = min(HELD_OUT_QUESTIONS, generated or HELD_OUT_QUESTIONS)
    validation, test = (
        generated_examples(tables, count, wording, unanswerable, name)
        + generated_examples(tables, count * computed, wording, unanswerable, f"{name}c", computed=True)
        for name in "vt"
    )
    return validation, test


def withheld_examples(examples: Sequence[Example], share: float, wording: Wording) -> list[Example]:
    """Real questions made unanswerable, so that a model cannot tell those by their style."""
    made = (withhold(example, wording) for example in examples if not example.missing and wording.chance(share))
    return [replace(example, id=f"{example.id}-withheld") for example in made if example]
