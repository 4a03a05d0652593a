"""Micro and macro F1 of columns' types and relations."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import polars as pl

from koreapas.answers.annotation import Annotation
from koreapas.datasets.columns import LabelledTable


def column_frame(tables: Sequence[LabelledTable], annotations: Sequence[Annotation]) -> pl.DataFrame:
    """One row for each labelled column or pair."""
    rows = []
    for table, annotation in zip(tables, annotations, strict=True):
        labelled: list[tuple] = [
            ("type", (c,), wanted, annotation.types.get(c, [])) for c, wanted in table.types.items()
        ]
        labelled += [
            ("relation", pair, wanted, annotation.relations.get(pair, [])) for pair, wanted in table.relations.items()
        ]
        rows += [
            {
                "id": f"{table.id}:{'-'.join(map(str, columns))}",
                "task": task,
                "answer": list(wanted),
                "prediction": "|".join(label.name for label in found),
                "labels": [label.name for label in found],
                "correct": {label.name for label in found} == set(wanted),
                "confidence": found[0].confidence if found else 0.0,
            }
            for task, columns, wanted, found in labelled
        ]
    return pl.DataFrame(rows, schema_overrides={"labels": pl.List(pl.String)})


def summarise_columns(predictions: pl.DataFrame) -> dict[str, Any]:
    """A task with no labels here scores None. Macro F1 is over the labels that are wanted or predicted."""
    summary: dict[str, Any] = {"count": len(predictions)}
    for task in ("type", "relation"):
        right, involved = Counter[str](), Counter[str]()
        for wanted, found in predictions.filter(task=task).select("answer", "labels").rows():
            right.update(set(wanted) & set(found))
            involved.update([*wanted, *found])
        by_label = [200 * right[label] / count for label, count in involved.items()]
        summary[f"{task}_f1"] = 200 * right.total() / involved.total() if involved else None
        summary[f"{task}_macro_f1"] = sum(by_label) / len(by_label) if involved else None
    return summary
