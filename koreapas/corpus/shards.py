"""The corpus on disk: corpus.json, which lists what is to be built, and the Parquet shards."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from koreapas.atomic import atomic
from koreapas.errors import KoreapasError, first_line
from koreapas.files import read_json
from koreapas.outputs import Inputs, Recogniser, check_output
from koreapas.storage.migrations import CORPUS_VERSION, CORPUS_VERSION_KEY, migrate_corpus
from koreapas.tables.fingerprints import CELL_END, fingerprint_of_cells

MANIFEST_FILE, SUMMARY_FILE, SKIPPED_FILE = "corpus.json", "summary.json", "skipped.jsonl"
_MAX_MANIFEST_BYTES = 1 << 24  # a source of that name may be too large to load

SCHEMA: dict[str, Any] = {
    "source": pl.String,  # tabular, korquad or tables
    "page": pl.String,
    "caption": pl.String,
    "description": pl.String,
    "description_origin": pl.String,  # given, none, or where its article came from: page, local or wikipedia
    "similarity": pl.Float32,  # of a mapped description
    "infobox": pl.Boolean,  # its header is ours, not the page's
    "header": pl.List(pl.String),
    "rows": pl.List(pl.List(pl.String)),
}


def shard_path(folder: Path, number: int) -> Path:
    return folder / f"shard-{number:05}.parquet"


def write_shard(path: Path, rows: Sequence[dict[str, Any]]) -> None:
    with atomic(path) as scratch:
        pl.DataFrame(rows, schema=SCHEMA).write_parquet(scratch, metadata={CORPUS_VERSION_KEY: str(CORPUS_VERSION)})


def holds_tables(path: Path, rows: Sequence[dict[str, Any]]) -> bool:
    """Whether the shard was built from those, whatever descriptions were then mapped to them."""
    given = pl.when(description_origin="given").then("description")
    stored, scanned = (
        frame.select("page", "caption", "header", "rows", given)
        for frame in (read_shard(path), pl.DataFrame(rows, SCHEMA))
    )
    return stored.equals(scanned)


def check_corpus_folder(folder: Path, inputs: Inputs) -> None:
    """Refuses one in which a build would replace or take over a file that is not a corpus's."""
    recognisers: dict[str, Recogniser] = {
        MANIFEST_FILE: lambda path: path.stat().st_size < _MAX_MANIFEST_BYTES and CORPUS_VERSION_KEY in read_json(path),
        SUMMARY_FILE: lambda path: "descriptions_by_origin" in read_json(path),
        SKIPPED_FILE: _is_skipped_log,
        "shard-*.parquet": lambda path: CORPUS_VERSION_KEY in pl.read_parquet_metadata(path),
    }
    for pattern, recognise in recognisers.items():
        for path in folder.glob(pattern):
            check_output(path, recognise, inputs)


def _is_skipped_log(path: Path) -> bool:
    with path.open(encoding="utf-8") as lines:
        return all(list(json.loads(line)) == ["record", "page", "reason", "detail"] for line in islice(lines, 1))


def read_shard(path: Path, columns: list[str] | None = None) -> pl.DataFrame:
    try:
        return pl.read_parquet(path, columns=columns, glob=False)
    except pl.exceptions.PolarsError as error:
        raise KoreapasError(f"{path} is damaged ({first_line(error)}); delete it and build the corpus again") from error


@dataclass(frozen=True)
class Corpus:
    folder: Path
    manifest: dict[str, Any]

    @classmethod
    def open(cls, folder: Path) -> "Corpus":
        if not (folder / MANIFEST_FILE).is_file():
            raise KoreapasError(f"{folder} is not a corpus; make one with: koreapas corpus build --out {folder} ...")
        return cls(folder, migrate_corpus(read_json(folder / MANIFEST_FILE), folder))

    @property
    def shards(self) -> list[Path]:
        return [shard_path(self.folder, number) for number in range(self.manifest["shards"])]

    @property
    def missing_shards(self) -> list[Path]:
        return [path for path in self.shards if not path.exists()]

    def fingerprints(self) -> Iterator[int]:
        """An infobox counts with and without its header, which is ours."""
        body = pl.col("rows").list.eval(pl.element().list.join(CELL_END)).list.join(CELL_END)
        for path in self.shards:
            tables = read_shard(path, ["infobox", "header", "rows"])
            for is_infobox, header, cells in tables.select(
                "infobox", pl.col("header").list.join(CELL_END), body
            ).rows():
                yield fingerprint_of_cells(header + CELL_END + cells)
                if is_infobox:
                    yield fingerprint_of_cells(cells)

    def summary(self) -> dict[str, Any]:
        """Of the shards that exist so far."""
        parts = [read_shard(path, ["source", "description_origin"]) for path in self.shards if path.exists()]
        tables = pl.concat(parts) if parts else pl.DataFrame(schema=SCHEMA)
        origins = dict(sorted(tables["description_origin"].value_counts().rows()))
        return {
            "tables": len(tables),
            "tables_by_source": dict(sorted(tables["source"].value_counts().rows())),
            "korquad_pages": self.manifest["korquad_pages"],
            "empty_descriptions": {"before": len(tables) - origins.get("given", 0), "after": origins.get("none", 0)},
            "descriptions_by_origin": origins,
            "skipped": self.manifest["skipped"],
            "shards": len(self.shards),
            "shards_missing": len(self.missing_shards),
        }
