"""Whether a run's data, and the other files that it names, are there."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from omegaconf import DictConfig

from experiments.preflight.lack import Lack
from koreapas.downloads.catalogue import data_sets, lacking

_CORPUS_SOURCES = "\n".join(
    f"koreapas data get {name}" for name in ("korwikitabular", "korquad", "korwikitq", "kowiki")
)
_CORPUS_BUILD = (
    "koreapas corpus build --tabular data/korwikitabular --korquad data/korquad --articles data/kowiki/kowiki.tar.gz "
    "--exclude data/korwikitq/KorWikiTQ_ko_dev.json --out {root}"
)
# The data that users bring themselves: what shows it to be there, what it is, and how to supply it.
_OWN = {
    "corpus": (
        ["corpus.json"],
        "corpus",
        f"{_CORPUS_SOURCES}\n{_CORPUS_BUILD}\nor from any tables: koreapas corpus build --tables FOLDER --out {{root}}",
    ),
    "own_files": (["*"], "files", "set data.root to a folder of your files"),
    "columns": (
        ["train.jsonl*", "dev.jsonl*"],
        "train.jsonl and dev.jsonl",
        "set data.root to your labelled columns; docs/tabert-doduo.md has their format",
    ),
}


def data_lacks(config: DictConfig) -> Iterator[Lack]:
    name = config.data.format if config.data.name == "columns" else config.data.name
    root = Path(config.data.root or "").expanduser()
    if name in _OWN:
        needs, what, remedy = _OWN[name]
        if lacking(root, needs):
            yield Lack("data", f"{root} holds no {what}", remedy.format(root=shlex.quote(str(root))))
    elif (data := data_sets().get(name)) and (absent := data.lacking(root)):
        problem = f"{root} lacks {' and '.join(absent)}" if root.is_dir() else f"{root} does not exist"
        command = f"koreapas data get {name}" + ("" if root == data.folder else f" --out {shlex.quote(str(root))}")
        yield Lack("data", problem, f"{data.instructions(root) or command}\nor set data.root to where you have it")
    files = {
        "baseline": config.baseline,
        "data.templates": config.data.get("templates"),
        "encoding.lexicon": config.encoding.lexicon,
    }
    for key, path in files.items():
        if isinstance(path, str) and not Path(path).expanduser().exists():
            yield Lack("data", f"{path} does not exist", f"check {key}")
