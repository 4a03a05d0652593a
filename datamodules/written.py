"""The freely written questions that ship with the library, split by their tables."""

import random
from collections.abc import Sequence

from tqdm import tqdm

from koreapas.datasets.example import Example
from koreapas.generation.written.examples import varied, written_examples
from koreapas.generation.written.reading import blocks, read_block
from koreapas.tables.table import Table

HELD_OUT_EVERY = 25  # tables: one for validation, and one for the test
_PLACES = {3: "validation", 13: "test"}


def written_tables(split: str) -> list[Table]:
    return [read_block(block, with_questions=False).table for _, block in _blocks(split)]


def written_split(split: str, count: int, unanswerable: float, seed: int) -> list[Example]:
    """Whole tables, until there are `count` questions. Those for training are varied, and joined by spoilt copies."""
    rng, examples, written = random.Random(seed if split == "train" else 0), list[Example](), 0
    chosen = _blocks(split) if count else []
    for number, block in tqdm(rng.sample(chosen, len(chosen)), "Reading written questions", leave=False, delay=2):
        if written >= count:
            break
        own = written_examples(read_block(block), f"written{number}", rng)
        written += len(own)
        examples += varied(own, unanswerable, rng) if split == "train" else own
    return examples


def _blocks(split: str) -> Sequence[tuple[int, str]]:
    return [one for one in enumerate(blocks()) if _PLACES.get(one[0] % HELD_OUT_EVERY, "train") == split]
