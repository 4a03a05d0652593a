"""koreapas synthesize."""

from pathlib import Path
from typing import Annotated

import typer

from koreapas.cli.options import JsonOption, OverwriteOption, print_json
from koreapas.errors import KoreapasError
from koreapas.outputs import check_output


def synthesize(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Files with tables, folders of them, or KorWikiTQ files.")
    ],
    out: Annotated[Path, typer.Option(help="The JSON file to write, in KorWikiTQ's format.")],
    count: Annotated[int, typer.Option(min=0, help="At most so many one-cell questions for each table.")] = 20,
    unanswerable: Annotated[
        float, typer.Option(min=0, max=1, help="The share that is tried without an answer.")
    ] = 0.15,
    templates: Annotated[Path | None, typer.Option(help="A TOML file of more templates and synonyms.")] = None,
    seed: int = 0,
    overwrite: OverwriteOption = False,
    as_json: JsonOption = False,
    computed: Annotated[int, typer.Option(min=0, help="And so many computed and follow-up questions.")] = 0,
    parts: Annotated[int, typer.Option(min=0, help="And so many whose answer is a part of a cell.")] = 0,
) -> None:
    """Write Korean questions, with their answer cells, from tables alone."""
    from tqdm import tqdm

    from koreapas.datasets.example import distinct_tables
    from koreapas.datasets.korwikitq import is_generated, read_korwikitq, write_korwikitq
    from koreapas.generation.questions.computed import generate_computed
    from koreapas.generation.questions.lookups import generate_questions
    from koreapas.generation.questions.parts import generate_parts
    from koreapas.generation.questions.variations import excerpt
    from koreapas.generation.questions.wording import Wording
    from koreapas.tables.readers.reading import read_files, read_tables, table_files

    check_output(out, is_generated, [*files, templates], overwrite, replaces_ours=False)
    wording = Wording.load(seed, templates)
    tables = []
    for path in files:
        if path.is_dir():
            tables += read_files(table_files(path))
        elif path.suffix.lower() == ".json":
            tables += distinct_tables(read_korwikitq(path))
        else:
            tables += read_tables(path)
    examples = []
    for number, whole in enumerate(tqdm(tables, "Generating", delay=2)):
        table = excerpt(whole, wording)
        examples += generate_questions(table, count, wording, f"table{number}", unanswerable)
        examples += generate_computed(table, computed, wording, f"table{number}-computed", unanswerable)
        examples += generate_parts(table, parts, wording, f"table{number}-part")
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
