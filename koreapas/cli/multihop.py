"""koreapas multihop generate, score and ask."""

from pathlib import Path
from typing import Annotated, Any

import typer

from koreapas.cli.options import DeviceOption, JsonOption, ModelOption, print_figures, print_json
from koreapas.errors import KoreapasError
from koreapas.outputs import check_new_folder

app = typer.Typer(help="Build, score and answer multi-hop questions with evidence.", rich_markup_mode=None)

AliasesOption = Annotated[Path | None, typer.Option(help="id_aliases.json, for records that have entity ids.")]


def _files(text: str) -> Any:
    return typer.Option(help=f"{text} Repeatable.", metavar="FILE")


@app.command()
def generate(
    out: Annotated[Path, typer.Option(help="The folder to write. It must not exist, or be empty.")],
    triples: Annotated[list[Path] | None, _files("Subject, relation and object, parted by tabs.")] = None,
    paragraphs: Annotated[list[Path] | None, _files("JSON Lines of id, title, and sentences or text.")] = None,
    names: Annotated[list[Path] | None, _files("JSON Lines of id, and names by language.")] = None,
    wikidata: Annotated[list[Path] | None, _files("A Wikidata JSON dump: .json, .gz or .bz2.")] = None,
    infoboxes: Annotated[list[Path] | None, _files("JSON Lines of html, or a file with two-column tables.")] = None,
    records: Annotated[list[Path] | None, _files("Questions in the official format, for their facts and text.")] = None,
    language: Annotated[str, typer.Option(help="en or ko.")] = "en",
    templates: Annotated[Path | None, typer.Option(help="A TOML file of more relations, rules and templates.")] = None,
    count: Annotated[int, typer.Option(min=1, help="At most so many chains, and of each kind of comparison.")] = 10_000,
    held_out: Annotated[float, typer.Option(min=0, max=0.25, help="The share for dev, and for test.")] = 0.1,
    filter_model: Annotated[str | None, typer.Option(help="A single-hop model that tells medium from hard.")] = None,
    seed: int = 0,
    as_json: JsonOption = False,
) -> None:
    """Write train_medium, train_hard, dev and test in 2WikiMultiHopQA's format."""
    from koreapas.datasets.two_wiki import Record, read_two_wiki
    from koreapas.evaluation.multihop import answer_score
    from koreapas.generation.multihop import sources
    from koreapas.generation.multihop.generate import generate, write_data_set
    from koreapas.generation.multihop.infoboxes import read_infoboxes
    from koreapas.generation.multihop.knowledge import Knowledge
    from koreapas.generation.multihop.splits import solved_by_overlap
    from koreapas.systems.multihop.language import Language

    if not (triples or wikidata or infoboxes or records):
        raise KoreapasError("there are no facts; give --triples, --wikidata, --infoboxes or --records")
    check_new_folder(out)
    knowledge, single_hop = Knowledge(Language.load(language, templates)), solved_by_overlap
    if filter_model:
        from koreapas.loading.load import load

        model = load(filter_model)
        if not (model.blueprint.system.read and model.blueprint.head.single_hop):
            raise KoreapasError(f"{filter_model} is no single-hop model; train one with +exp=multihop_single_hop")

        def single_hop(record: Record) -> bool:
            return bool(answer_score(model.read(record.question, record.context).answer or "", record.answer).em)

    for read, paths in (
        (sources.read_wikidata, wikidata),
        (sources.read_names, names),
        (sources.read_paragraphs, paragraphs),
        (sources.read_triples, triples),
        (read_infoboxes, infoboxes),
    ):
        for path in paths or []:
            read(knowledge, path)
    sources.add_records(knowledge, [record for path in records or [] for record in read_two_wiki(path)])
    splits, statistics = generate(knowledge, seed, count, held_out, single_hop)
    write_data_set(out, splits, statistics)
    (print_json if as_json else print_figures)(statistics)


@app.command()
def score(
    predictions: Annotated[Path, typer.Argument(help="In the official format.")],
    gold: Annotated[Path, typer.Argument(help="The records with their answers.")],
    aliases: AliasesOption = None,
    as_json: JsonOption = False,
) -> None:
    """Answer, supporting-fact, evidence and joint EM and F1, by question type."""
    from koreapas.datasets.two_wiki import read_aliases, read_predictions, read_two_wiki
    from koreapas.evaluation.multihop import summarise_multihop

    found, records = read_predictions(predictions), read_two_wiki(gold)
    if not any(record.id in found for record in records):
        raise KoreapasError(f"{predictions} predicts none of the records of {gold}")
    (print_json if as_json else print_figures)(
        summarise_multihop(records, found, read_aliases(aliases) if aliases else {})
    )


@app.command()
def ask(
    file: Annotated[
        Path, typer.Argument(help="Paragraphs: JSON Lines of title and text, or JSON of [title, sentences].")
    ],
    questions: Annotated[list[str], typer.Argument(metavar="QUESTION...")],
    model: ModelOption,
    device: DeviceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Answer from paragraphs, with the supporting sentences and the triples."""
    from koreapas.cli.terminal import show_lines
    from koreapas.generation.multihop.sources import read_context
    from koreapas.loading.load import load

    context = read_context(file)
    loaded = load(model, device=device)
    found = [(question, loaded.read(question, context)) for question in questions]
    if as_json:
        print_json(
            [{"question": q, "answer": one.answer, "sp": one.facts, "evidence": one.evidence} for q, one in found]
        )
        return
    for question, one in found:
        sentences = [f"{title}: {dict(context)[title][number]}" for title, number in one.facts or ()]
        show_lines(question, one.answer or "", [*(" → ".join(triple) for triple in one.evidence or ()), *sentences])
