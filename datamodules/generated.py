"""Training questions that no one had to label: generated from tables, or made unanswerable."""

from collections.abc import Sequence
from dataclasses import replace

from tqdm import tqdm

from koreapas.datasets.example import Example
from koreapas.synthesis.questions import generate_questions
from koreapas.synthesis.unanswerable import withhold
from koreapas.synthesis.variations import vary
from koreapas.synthesis.wording import Wording
from koreapas.tables.table import Table

QUESTIONS_PER_VARIATION = 4


def generated_examples(
    tables: Sequence[Table], count: int, wording: Wording, unanswerable: float, name: str
) -> list[Example]:
    """Up to `count`, spread evenly over varied copies of the tables."""
    examples: list[Example] = []
    order = wording.rng.sample([table for table in tables if table.rows], sum(bool(table.rows) for table in tables))
    rounds = -(-count // QUESTIONS_PER_VARIATION) if order else 0
    for number in tqdm(range(rounds), "Generating questions", leave=False, delay=2):
        table = vary(order[number % len(order)], wording)
        examples += generate_questions(table, QUESTIONS_PER_VARIATION, wording, f"{name}{number}", unanswerable)
    return examples[:count]


def withheld_examples(examples: Sequence[Example], share: float, wording: Wording) -> list[Example]:
    """Real questions made unanswerable, so that a model cannot tell those by their style."""
    made = (withhold(example, wording) for example in examples if not example.missing and wording.chance(share))
    return [replace(example, id=f"{example.id}-withheld") for example in made if example]
