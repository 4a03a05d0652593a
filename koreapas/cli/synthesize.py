"""koreapas synthesize."""

from pathlib import Path
from typing import Annotated

import typer

from koreapas.cli.options import JsonOption, print_json
from koreapas.errors import KoreapasError


def synthesize(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Files with tables, folders of them, or KorWikiTQ files.")
    ],
    out: Annotated[Path, typer.Option(help="The JSON file to write, in KorWikiTQ's format.")],
    count: Annotated[int, typer.Option(min=1, help="At most so many questions for each table.")] = 20,
    unanswerable: Annotated[
        float, typer.Option(min=0, max=1, help="The share that is tried without an answer.")
    ] = 0.15,
    templates: Annotated[Path | None, typer.Option(help="A TOML file of more templates and synonyms.")] = None,
    seed: int = 0,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Let --out replace an existing file.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Write Korean questions, with their answer cells, from tables alone."""
    from tqdm import tqdm

    from koreapas.datasets.korwikitq import read_korwikitq, write_korwikitq
    from koreapas.synthesis.questions import generate_questions
    from koreapas.synthesis.variations import excerpt
    from koreapas.synthesis.wording import Wording
    from koreapas.tables.reading import read_folder, read_tables

    if out.exists() and not (overwrite and out.is_file()):
        raise KoreapasError(f"{out} exists; choose another --out, or add --overwrite")
    wording = Wording.load(seed, templates)
    tables = []
    for path in files:
        if path.is_dir():
            tables += read_folder(path)
        elif path.suffix.lower() == ".json":
            tables += {id(example.table): example.table for example in read_korwikitq(path)}.values()
        else:
            tables += read_tables(path)
    examples = [
        example
        for number, table in enumerate(tqdm(tables, "Generating", delay=2))
        for example in generate_questions(excerpt(table, wording), count, wording, f"table{number}", unanswerable)
    ]
    if not examples:
        raise KoreapasError("no question could be made; a table needs rows, and two columns with headers")
    write_korwikitq(out, examples)
    counts = {
        "tables": len(tables),
        "questions": len(examples),
        "unanswerable": sum(bool(one.missing) for one in examples),
    }
    if as_json:
        print_json(counts)
    else:
        print(", ".join(f"{number:,} {name}" for name, number in counts.items()), "in", out)
