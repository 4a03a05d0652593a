"""Building a corpus: scan the sources, then map and write each shard that is still missing."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from koreapas.atomic import atomic, scratch_folder
from koreapas.corpus import shards
from koreapas.corpus.articles import local_articles
from koreapas.corpus.exclusion import Exclusion
from koreapas.corpus.mapping import Article, Embed, nearest_paragraphs
from koreapas.corpus.pages import page_key
from koreapas.corpus.scan import Scan
from koreapas.corpus.shards import Corpus, shard_path
from koreapas.corpus.sources import korquad_records, table_file_records, table_files_in, tabular_records
from koreapas.corpus.spool import Spool
from koreapas.corpus.wikipedia import Wikipedia
from koreapas.datasets.archives import download_files
from koreapas.errors import KoreapasError
from koreapas.files import existing_file, write_json
from koreapas.storage.digests import content_digest
from koreapas.storage.migrations import CORPUS_VERSION, CORPUS_VERSION_KEY
from koreapas.tables.readers.html import paragraphs, parse_html
from koreapas.tables.table import Table

ARTICLES_AT_ONCE = 64
_WAY_OUT = "delete it or choose another --out"


@dataclass(frozen=True)
class Recipe:
    """What decides a corpus's content."""

    tabular: Sequence[Path] = ()
    korquad: Sequence[Path] = ()
    tables: Sequence[Path] = ()
    exclude: Sequence[Path] = ()
    articles: Sequence[Path] = ()
    embedder: str = "klue/bert-base"
    wikipedia: Wikipedia | None = None
    shard_size: int = 5000

    @property
    def sources(self) -> dict[str, list[Path]]:
        kinds = {
            "tabular": (self.tabular, download_files),
            "korquad": (self.korquad, download_files),
            "tables": (self.tables, table_files_in),
            "exclude": (self.exclude, table_files_in),
        }
        files = {name: [file for path in paths for file in listed(path)] for name, (paths, listed) in kinds.items()}
        return files | {"articles": [path if path.is_dir() else existing_file(path) for path in self.articles]}

    def describe(self) -> dict[str, Any]:
        """By content, not by path, so that other machines can share the build."""
        options = {"embedder": self.embedder, "wikipedia": self.wikipedia is not None, "shard_size": self.shard_size}
        sources = tqdm(self.sources.items(), "Identifying the sources", leave=False, delay=2)
        return {name: content_digest(paths) for name, paths in sources} | options


def build_corpus(
    recipe: Recipe, out: Path, part: int = 0, parts: int = 1, embed: Embed | None = None
) -> dict[str, Any]:
    """Build every `parts`-th shard from `part` on, unless it exists, and return the summary."""
    if not (recipe.tabular or recipe.korquad or recipe.tables):
        raise KoreapasError("there is nothing to build from; give --tabular, --korquad or --tables")
    shards.check_corpus_folder(out, [file for files in recipe.sources.values() for file in files if file.is_file()])
    description = recipe.describe()
    begun = Corpus.open(out) if any(out.glob("shard-*.parquet")) else None
    if begun:
        _check_recipe(begun, description)
    # Where the manifest does not identify the sources, the shards are compared with what those give now.
    compares = begun is not None and None in begun.manifest["recipe"].values()

    def is_wanted(number: int) -> bool:
        return number % parts == part and not shard_path(out, number).exists()

    def is_spooled(number: int) -> bool:
        return is_wanted(number) or (compares and shard_path(out, number).exists())

    if not begun or begun.missing_shards or compares:
        with (
            scratch_folder(out) as scratch,
            closing(Spool(scratch / "spool.db", recipe.shard_size, is_spooled)) as spool,
        ):
            counts = _scan(recipe, spool, out, begun if compares else None)
            manifest = {CORPUS_VERSION_KEY: CORPUS_VERSION, "recipe": description} | counts
            write_json(out / shards.MANIFEST_FILE, manifest)
            for number in tqdm([*filter(is_wanted, range(spool.shards))], "Writing shards", delay=1):
                rows = spool.tables(number)
                _map_descriptions(rows, spool, recipe.wikipedia, embed or _on_demand(recipe.embedder))
                shards.write_shard(shard_path(out, number), rows)
    summary = Corpus.open(out).summary()
    if not summary["shards_missing"]:
        write_json(out / shards.SUMMARY_FILE, summary)
    return summary


def _check_recipe(corpus: Corpus, description: dict[str, Any]) -> None:
    for name, value in description.items():
        if corpus.manifest["recipe"].get(name) not in (value, None):
            option = {"wikipedia": "--fetch", "shard_size": "--shard-size"}.get(name, f"--{name}")
            raise KoreapasError(f"{corpus.folder} holds a corpus built with another {option}; {_WAY_OUT}")


def _check_shards(corpus: Corpus, spool: Spool) -> None:
    built = [(number, path) for number, path in enumerate(corpus.shards) if path.exists()]
    if spool.shards != len(corpus.shards) or not all(shards.holds_tables(path, spool.tables(n)) for n, path in built):
        raise KoreapasError(f"{corpus.folder} holds a corpus built from other tables; {_WAY_OUT}")


def _scan(recipe: Recipe, spool: Spool, out: Path, must_match: Corpus | None) -> dict[str, Any]:
    """Fills the spool, and returns the counts for the manifest."""
    exclusion = Exclusion(chain.from_iterable(map(table_file_records, recipe.exclude)))
    with atomic(out / shards.SKIPPED_FILE) as scratch, scratch.open("w", encoding="utf-8", errors="replace") as log:
        scan = Scan(spool, exclusion, log)
        scan.read("tabular", chain.from_iterable(map(tabular_records, recipe.tabular)))
        scan.read("korquad", chain.from_iterable(map(korquad_records, recipe.korquad)))
        scan.read("tables", chain.from_iterable(map(table_file_records, recipe.tables)))
        if must_match:
            _check_shards(must_match, spool)
    if not spool.shards:
        raise KoreapasError(f"the sources hold no usable table; {out / shards.SKIPPED_FILE} says what was skipped")
    for path in recipe.articles:
        for key, html in tqdm(local_articles(path, spool.pages_in_need), "Reading articles", delay=1):
            spool.add_article(key, "local", _paragraphs(html))
    return {"shards": spool.shards, "skipped": dict(scan.skipped), "korquad_pages": scan.korquad_pages}


def _paragraphs(html: str) -> list[str]:
    try:
        return paragraphs(parse_html(html))
    except KoreapasError:
        return []  # an article past the reader's limits describes no table


def _map_descriptions(rows: list[dict[str, Any]], spool: Spool, wikipedia: Wikipedia | None, embed: Embed) -> None:
    by_page: dict[str, list[dict[str, Any]]] = {}
    for row in rows:
        if row["page"] and not row["description"]:
            by_page.setdefault(page_key(row["page"]), []).append(row)
    keys = list(by_page)
    for start in tqdm(range(0, len(keys), ARTICLES_AT_ONCE), "Mapping", leave=False, delay=1):
        articles, mapped = [], []
        for key in keys[start : start + ARTICLES_AT_ONCE]:
            origin, texts = spool.article(key)
            if not texts and wikipedia:
                origin, texts = "wikipedia", _paragraphs(wikipedia.article(by_page[key][0]["page"]))
            if texts:
                articles.append(
                    Article(texts, [Table(row["header"], row["rows"], row["caption"]) for row in by_page[key]])
                )
                mapped += [(row, origin) for row in by_page[key]]
        for (row, origin), (text, cosine) in zip(mapped, nearest_paragraphs(articles, embed) if articles else []):
            row.update(description=text, description_origin=origin, similarity=cosine)


@cache
def _on_demand(name: str) -> Embed:
    """A build with nothing to map needs no model."""

    @cache
    def embedder() -> Embed:
        from koreapas.corpus.embedder import Embedder

        try:
            return Embedder(name)
        except KoreapasError as error:
            raise KoreapasError(f"--embedder: {error}") from error

    def embed(texts: Sequence[str]) -> np.ndarray:
        return embedder()(texts)

    return embed
