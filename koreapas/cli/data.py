"""koreapas data."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from koreapas.cli.options import JsonOption, print_json
from koreapas.errors import KoreapasError
from koreapas.outputs import check_new_folder

app = typer.Typer(help="The data sets that the presets train on.", rich_markup_mode=None)


@app.command("list")
def list_sets(as_json: JsonOption = False) -> None:
    """Show each data set, and whether it is here."""
    from koreapas.downloads.catalogue import data_sets

    entries = [
        {"name": one.name, "about": one.about, "terms": one.terms, "home": one.home, "folder": str(one.folder)}
        | {"present": not one.lacking(one.folder), "by_hand": bool(one.by_hand), "files": list(one.files)}
        for one in data_sets().values()
    ]
    if as_json:
        print_json(entries)
        return
    for entry in entries:
        state = "here" if entry["present"] else "by hand" if entry["by_hand"] else "to get"
        print(f"{entry['name']:16}{state:9}{entry['about']} ({entry['terms']})")
    print("\nkoreapas data get NAME fetches one into data/, or says how to get it by hand.")


@app.command()
def get(
    name: Annotated[str, typer.Argument(help="As koreapas data list shows it.")],
    out: Annotated[Path | None, typer.Option(help="The folder. By default, where the presets look.")] = None,
    mirror: Annotated[
        str | None, typer.Option(metavar="URL", help="A server with a copy of that folder, in place of the source.")
    ] = None,
) -> None:
    """Fetch a data set. An interrupted download goes on where it stopped."""
    from koreapas.downloads.catalogue import data_set
    from koreapas.downloads.fetching import differing_files, fetch

    data = data_set(name)
    folder = (out or data.folder).expanduser()
    if data.files:
        fetch(data, folder, mirror)
    elif data.by_hand and data.lacking(folder):
        raise KoreapasError(f"{name} cannot be fetched for you. {data.instructions(folder)}")
    elif data.lacking(folder):
        from koreapas.generation.toy import write_toy_data

        check_new_folder(folder)
        write_toy_data(folder)
    for file in differing_files(data, folder):
        print(f"warning: {folder / file} differs from the copy on which our figures were measured", file=sys.stderr)
    print(f"{name} is in {folder} ({data.terms})")
