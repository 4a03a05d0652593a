"""What models give besides answers: TaBERT's vectors, and DODUO's types and relations."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from koreapas.answers.annotation import Annotation, best_labels
from koreapas.encoding.encoded import Encoded
from koreapas.nn.config import HeadConfig


@dataclass(frozen=True)
class Vectors:
    tokens: list[str]  # of the question
    question: np.ndarray  # (tokens, size)
    columns: np.ndarray  # (columns, size)
    table: np.ndarray  # (size,)
    cells: list[tuple[int, int]]  # the snapshot that was read


def vectors_of(encoded: Encoded, outputs: Mapping[str, np.ndarray], tokens: list[str]) -> Vectors:
    pooled, columns = outputs["aligned"], encoded.extras["group_columns"].values
    # A wide table repeats the question for each band of columns.
    lead = np.stack([pooled[columns == -1 - place].mean(axis=0) for place in range(1 + len(tokens))])
    return Vectors(
        tokens, lead[1:], pooled[columns >= 0], lead[0], [(row, column) for row, column in encoded.cells.tolist()]
    )


def annotation_of(
    head: HeadConfig, outputs: Mapping[str, np.ndarray], typed: Sequence[int], pairs: Sequence[tuple[int, int]]
) -> Annotation:
    types, relations = (
        [best_labels(logits, getattr(head, task), head.multi_label) for logits in outputs.get(task, ())]
        for task in ("types", "relations")
    )
    return Annotation(dict(zip(typed, types)), dict(zip(pairs, relations)), outputs["type_tokens"])
