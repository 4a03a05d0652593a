"""What several commands share."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from koreapas.assistants.planner import Planner

ModelOption = Annotated[str, typer.Option("--model", "-m", help="A model folder, a .ckpt file or a hub id.")]
OptionalModel = Annotated[
    str | None, typer.Option("--model", "-m", help="A model folder, a .ckpt file or a hub id, in place of the default.")
]
MoreFilesOption = Annotated[list[Path] | None, typer.Option("--file", "-f", help="Another file or folder. Repeatable.")]
CacheOption = Annotated[bool, typer.Option(help="Keep a folder's tables, and read only the files that change.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print only JSON.")]
DeviceOption = Annotated[str | None, typer.Option(help="cpu, cuda, cuda:1 ... By default a GPU if there is one.")]
OverwriteOption = Annotated[
    bool, typer.Option("--overwrite", help="Let the output replace any existing file but an input.")
]
SheetOption = Annotated[str | None, typer.Option(help="Only this sheet: its name, or its number from 0.")]
TableOption = Annotated[int | None, typer.Option(min=0, help="Only this table of the file, from 0.")]
HeaderRowsOption = Annotated[int | None, typer.Option(min=0, help="How many rows the header has, under any title.")]
DateOrderOption = Annotated[str | None, typer.Option(help="ymd, mdy or dmy, for dates such as 03/01/24.")]


OutOption = Annotated[
    Path | None, typer.Option(help="Write the answers to this .xlsx, .docx, .hwpx, .html or .csv file.")
]
ChartOption = Annotated[Path | None, typer.Option(help="Draw the answer in this .svg, .png or .html file.")]
PlannerOption = Annotated[
    str | None, typer.Option(metavar="URL", help="An OpenAI-compatible server that may plan what is declined.")
]
PlannerModelOption = Annotated[str | None, typer.Option(help="The planner's model. By default, its first.")]
PlannerTimeoutOption = Annotated[float, typer.Option(min=0.1, help="Seconds to wait for the planner.")]


def planner_at(url: str | None, model: str | None, timeout: float) -> "Planner | None":
    if url is None:
        return None
    from koreapas.assistants.planner import Planner

    return Planner(url, model, timeout)


def print_json(content: Any) -> None:
    print(json.dumps(content, ensure_ascii=False))


def print_figures(summary: dict[str, Any], indent: str = "") -> None:
    for name, value in summary.items():
        shown = "" if isinstance(value, dict) else f"{value:.2f}" if isinstance(value, float) else value
        print(f"{indent}{name.replace('_', ' ')}: {shown}")
        if isinstance(value, dict):
            print_figures(value, indent + "  ")
