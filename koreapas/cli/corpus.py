"""koreapas corpus."""

from pathlib import Path
from typing import Annotated

import typer

from koreapas.cli.options import JsonOption, print_json
from koreapas.errors import KoreapasError

app = typer.Typer(help="The pretraining corpus.", rich_markup_mode=None)

Paths = list[Path] | None


@app.command()
def build(
    out: Annotated[Path, typer.Option(help="The corpus folder. An interrupted build resumes.")],
    tabular: Annotated[Paths, typer.Option(help="KorWikiTabular.json.")] = None,
    korquad: Annotated[Paths, typer.Option(help="KorQuAD 2.x: a zip, a JSON file or a folder of them.")] = None,
    tables: Annotated[Paths, typer.Option(help="Any file with tables, a KorWikiTQ file, or a folder.")] = None,
    exclude: Annotated[Paths, typer.Option(help="Keep out the tables of this file, read as --tables.")] = None,
    articles: Annotated[Paths, typer.Option(help="A folder of TITLE.html, or a Wikimedia HTML dump.")] = None,
    embedder: Annotated[str, typer.Option(help="The model that embeds paragraphs and tables.")] = "klue/bert-base",
    fetch: Annotated[
        str | None,
        typer.Option(metavar="CONTACT", help="Fetch missing articles. Wikimedia asks for your e-mail or web address."),
    ] = None,
    site: Annotated[str, typer.Option(help="Where to fetch from.")] = "https://ko.wikipedia.org",
    rate: Annotated[float, typer.Option(min=0.01, help="Requests a second, for this process.")] = 2,
    cache: Annotated[Path | None, typer.Option(help="For fetched articles.  [default: OUT/articles]")] = None,
    shard_size: Annotated[int, typer.Option(min=1, help="Tables in a shard.")] = 5000,
    parts: Annotated[int, typer.Option(min=1, help="How many processes share the build.")] = 1,
    part: Annotated[int, typer.Option(min=0, help="Which of them this is, from 0.")] = 0,
    as_json: JsonOption = False,
) -> None:
    """Collect tables, and give those with no description the nearest paragraph of their article.

    Options that name a source may be repeated.
    """
    from koreapas.corpus.build import Recipe, build_corpus
    from koreapas.corpus.shards import SKIPPED_FILE
    from koreapas.corpus.wikipedia import Wikipedia

    if part >= parts:
        raise KoreapasError(f"--part counts from 0, so it must be below --parts ({parts})")
    if fetch and not fetch.isascii():
        raise KoreapasError("--fetch takes an e-mail or web address in ASCII, for the User-Agent header")
    wikipedia = Wikipedia(site, fetch, cache or out / "articles", rate) if fetch else None
    recipe = Recipe(
        tabular or [], korquad or [], tables or [], exclude or [], articles or [], embedder, wikipedia, shard_size
    )
    summary = build_corpus(recipe, out, part, parts)
    if as_json:
        print_json(summary)
        return
    for name, value in summary.items():
        parts_of = ", ".join(f"{key} {count:,}" for key, count in value.items()) if isinstance(value, dict) else None
        print(f"{name.replace('_', ' '):24}{f'{value:,}' if parts_of is None else parts_of or 0}")
    if summary["skipped"]:
        print(f"Each skipped record is named in {out / SKIPPED_FILE}")
