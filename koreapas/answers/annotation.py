"""What a column annotator returns."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from koreapas.answers.scoring import sigmoid, softmax


@dataclass(frozen=True)
class Label:
    name: str
    confidence: float


@dataclass(frozen=True)
class Annotation:
    """Labels are likeliest first. There is one, unless the model was trained with several to a column."""

    types: dict[int, list[Label]]  # by column
    relations: dict[tuple[int, int], list[Label]]  # by the subject's column and the object's
    vectors: np.ndarray = field(repr=False, compare=False)  # (columns, size)

    def to_dict(self, header: Sequence[str], vectors: bool = False) -> dict[str, Any]:
        return {
            "columns": [
                {"column": column, "header": name, "types": [*map(asdict, self.types.get(column, []))]}
                | ({"vector": self.vectors[column].tolist()} if vectors else {})
                for column, name in enumerate(header)
            ],
            "relations": [
                {"subject": first, "object": second, "relations": [*map(asdict, labels)]}
                for (first, second), labels in self.relations.items()
            ],
        }


def best_labels(logits: np.ndarray, names: Sequence[str], multi_label: bool) -> list[Label]:
    """The likeliest and, with `multi_label`, all others above one half."""
    probabilities = sigmoid(logits) if multi_label else softmax(logits)
    count = max(1, (probabilities > 0.5).sum())
    return [Label(names[at], float(probabilities[at])) for at in np.argsort(-probabilities, kind="stable")[:count]]
