"""Building a corpus: scan the sources, then map and write each shard that is still missing."""

import tempfile
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from koreapas.corpus import shards
from koreapas.corpus.articles import local_articles
from koreapas.corpus.exclusion import Exclusion
from koreapas.corpus.mapping import Article, Embed, nearest_paragraphs
from koreapas.corpus.pages import page_key
from koreapas.corpus.scan import Scan
from koreapas.corpus.shards import Corpus, shard_path
from koreapas.corpus.sources import korquad_records, table_file_records, tabular_records
from koreapas.corpus.spool import Spool
from koreapas.corpus.wikipedia import Wikipedia
from koreapas.datasets.archives import download_files
from koreapas.errors import KoreapasError
from koreapas.files import atomic, existing_file, write_json
from koreapas.tables.html import paragraphs, parse_html
from koreapas.tables.table import Table

ARTICLES_AT_ONCE = 64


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

    def describe(self) -> dict[str, Any]:
        """By name and size, not by path, so that other machines can share the build."""
        sources = {"tabular": self.tabular, "korquad": self.korquad, "tables": self.tables, "exclude": self.exclude}
        files = {
            name: [[file.name, file.stat().st_size] for path in paths for file in download_files(path)]
            for name, paths in sources.items()
        }
        articles = [(path if path.is_dir() else existing_file(path)).name for path in self.articles]
        options = {"embedder": self.embedder, "wikipedia": self.wikipedia is not None, "shard_size": self.shard_size}
        return files | {"articles": articles} | options


def build_corpus(
    recipe: Recipe, out: Path, part: int = 0, parts: int = 1, embed: Embed | None = None
) -> dict[str, Any]:
    """Build every `parts`-th shard from `part` on, unless it exists, and return the summary."""
    if not (recipe.tabular or recipe.korquad or recipe.tables):
        raise KoreapasError("there is nothing to build from; give --tabular, --korquad or --tables")
    description = recipe.describe()
    if not _is_finished(out, description):
        out.mkdir(parents=True, exist_ok=True)
        # Left over if the build was killed. Each part has its own.
        for stale in out.glob(f".spool-{part}-of-{parts}-*/spool.db"):
            stale.unlink()

        def is_wanted(number: int) -> bool:
            return number % parts == part and not shard_path(out, number).exists()

        with (
            tempfile.TemporaryDirectory(prefix=f".spool-{part}-of-{parts}-", dir=out) as scratch,
            closing(Spool(Path(scratch) / "spool.db", recipe.shard_size, is_wanted)) as spool,
        ):
            _scan(recipe, description, spool, out)
            for number in tqdm([*filter(is_wanted, range(spool.shards))], "Writing shards", delay=1):
                rows = spool.tables(number)
                _map_descriptions(rows, spool, recipe.wikipedia, embed or _on_demand(recipe.embedder))
                shards.write_shard(shard_path(out, number), rows)
    summary = Corpus.open(out).summary()
    if not summary["shards_missing"]:
        write_json(out / shards.SUMMARY_FILE, summary)
    return summary


def _is_finished(out: Path, description: dict[str, Any]) -> bool:
    """Refuses a folder with shards of another recipe."""
    if not any(out.glob("shard-*.parquet")):
        return False
    corpus = Corpus.open(out)
    if changed := [name for name, value in description.items() if corpus.manifest["recipe"].get(name) != value]:
        option = {"wikipedia": "--fetch", "shard_size": "--shard-size"}.get(changed[0], f"--{changed[0]}")
        raise KoreapasError(f"{out} holds a corpus built with another {option}; delete it or choose another --out")
    return not corpus.missing_shards


def _scan(recipe: Recipe, description: dict[str, Any], spool: Spool, out: Path) -> None:
    exclusion = Exclusion(chain.from_iterable(map(table_file_records, recipe.exclude)))
    with atomic(out / shards.SKIPPED_FILE) as scratch, scratch.open("w", encoding="utf-8", errors="replace") as log:
        scan = Scan(spool, exclusion, log)
        scan.read("tabular", chain.from_iterable(map(tabular_records, recipe.tabular)))
        scan.read("korquad", chain.from_iterable(map(korquad_records, recipe.korquad)))
        scan.read("tables", chain.from_iterable(map(table_file_records, recipe.tables)))
    if not spool.shards:
        raise KoreapasError(f"the sources hold no usable table; {out / shards.SKIPPED_FILE} says what was skipped")
    for path in recipe.articles:
        for key, html in tqdm(local_articles(path, spool.pages_in_need), "Reading articles", delay=1):
            spool.add_article(key, "local", _paragraphs(html))
    counts = {"shards": spool.shards, "skipped": dict(scan.skipped), "korquad_pages": scan.korquad_pages}
    write_json(out / shards.MANIFEST_FILE, {shards.VERSION_KEY: shards.FORMAT_VERSION, "recipe": description} | counts)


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
