"""The corpus on disk: corpus.json, which lists what is to be built, and the Parquet shards."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from koreapas.errors import KoreapasError, first_line
from koreapas.files import atomic, check_version, read_json

FORMAT_VERSION = 1
VERSION_KEY = "koreapas_corpus"
MANIFEST_FILE, SUMMARY_FILE, SKIPPED_FILE = "corpus.json", "summary.json", "skipped.jsonl"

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
        pl.DataFrame(rows, schema=SCHEMA).write_parquet(scratch, metadata={VERSION_KEY: str(FORMAT_VERSION)})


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
        manifest = read_json(folder / MANIFEST_FILE)
        check_version(manifest.get(VERSION_KEY) if isinstance(manifest, dict) else None, FORMAT_VERSION, folder)
        return cls(folder, manifest)

    @property
    def shards(self) -> list[Path]:
        return [shard_path(self.folder, number) for number in range(self.manifest["shards"])]

    @property
    def missing_shards(self) -> list[Path]:
        return [path for path in self.shards if not path.exists()]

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
