"""koreapas mlm-accuracy."""

from pathlib import Path
from typing import Annotated

import typer

from koreapas.cli.options import JsonOption, OverwriteOption, print_json
from koreapas.outputs import check_output


def mlm_accuracy(
    data: Annotated[Path, typer.Argument(help="A KorWikiTQ file; its distinct tables are used, with their titles.")],
    models: Annotated[list[str], typer.Option("--model", "-m", help="Ours, or any masked language model. Repeatable.")],
    seed: Annotated[int, typer.Option(min=0, help="Chooses the masks.")] = 0,
    out: Annotated[Path | None, typer.Option(help="Also write the JSON here, for koreapas report --mlm.")] = None,
    as_json: JsonOption = False,
    overwrite: OverwriteOption = False,
) -> None:
    """Mask each region in turn, and report how many tokens a model restores (the paper's Table 5)."""
    from koreapas.datasets.example import distinct_tables
    from koreapas.datasets.korwikitq import read_korwikitq
    from koreapas.encoding.masking import REGIONS
    from koreapas.evaluation.masked_accuracy import masked_accuracy
    from koreapas.files import write_json

    if out:
        check_output(out, _is_accuracies, [data, *models], overwrite)
    tables = distinct_tables(read_korwikitq(data))
    accuracies = {model: masked_accuracy(model, tables, seed) for model in models}
    if out:
        write_json(out, {"tables": len(tables), "models": accuracies})
    if as_json:
        print_json({"tables": len(tables), "models": accuracies})
        return
    print("".join(f"{region:>8}" for region in REGIONS) + f"  on {len(tables):,} tables")
    for model, regions in accuracies.items():
        print("".join(f"{regions[region]['accuracy']:8.2f}" for region in REGIONS) + f"  {model}")


def _is_accuracies(path: Path) -> bool:
    from koreapas.files import read_json

    content = read_json(path)
    return content.keys() == {"tables", "models"} and all(
        "masked_tokens" in by["cell"] for by in content["models"].values()
    )
