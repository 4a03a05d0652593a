"""koreapas mcp."""

from pathlib import Path
from typing import Annotated

import typer

from koreapas.cli.options import OptionalModel


def mcp(
    folder: Annotated[Path, typer.Argument(help="Nothing outside it is read.")], model: OptionalModel = None
) -> None:
    """Let an assistant ask the tables of a folder, over the Model Context Protocol on standard input and output."""
    from koreapas.assistants.folder import Folder
    from koreapas.assistants.mcp_server import create_server
    from koreapas.loading.load import load

    create_server(Folder(folder), load(model)).run()
