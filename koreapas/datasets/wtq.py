"""WikiTableQuestions, as published: questions in data/*.tsv, and tables in csv/."""

import re
from functools import cache
from pathlib import Path

from koreapas.answers.denotations import predicted_item, target_item
from koreapas.datasets.example import Example, grid_table
from koreapas.datasets.tsv import records
from koreapas.errors import KoreapasError
from koreapas.files import read_text
from koreapas.tables.table import Table

TRAIN_FILE, DEV_FILE = "data/random-split-1-train.tsv", "data/random-split-1-dev.tsv"

_ESCAPE = re.compile(r"\\([np\\])")


def _unescape(text: str) -> str:
    return _ESCAPE.sub(lambda found: {"n": "\n", "p": "|", "\\": "\\"}[found[1]], text)


def _items(text: str) -> list[str]:
    return [_unescape(item) for item in text.split("|")]


def read_wtq(path: str | Path) -> list[Example]:
    """`path` is a file in the archive's data folder. Targets' values come from any tagged file that has them."""
    path = Path(path).expanduser()
    root = next((folder for folder in path.absolute().parents if (folder / "csv").is_dir()), None)
    lines = records(path, ["id", "utterance", "context", "targetValue"], "WikiTableQuestions", quoted=False)
    if root is None:
        raise KoreapasError(f"no folder above {path} has csv/, with the tables; keep the unpacked archive together")
    canonical = {
        line["id"]: _items(line["targetCanon"])
        for tagged in sorted(root.glob("tagged/data/*.tagged"))
        for line in records(tagged, ["id", "targetCanon"], "WikiTableQuestions", quoted=False)
    }

    @cache
    def table(name: str) -> Table:
        text = read_text((root / name).with_suffix(".tsv")).replace("\r\n", "\n")
        return grid_table([[*map(_unescape, line.split("\t"))] for line in text.strip("\n").split("\n")], "")

    examples = []
    for line in lines:
        texts, known = _items(line["targetValue"]), canonical.get(line["id"])
        targets = tuple(map(predicted_item, texts, known) if known else map(target_item, texts))
        question = _unescape(line["utterance"])
        examples.append(Example(line["id"], question, table(line["context"]), "|".join(texts), targets=targets))
    return examples
