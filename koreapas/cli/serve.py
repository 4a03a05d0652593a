"""koreapas serve."""

import importlib.util
from typing import Annotated

import typer

from koreapas.cli.options import DeviceOption, OptionalModel
from koreapas.errors import KoreapasError


def serve(
    model: OptionalModel = None,
    host: Annotated[str, typer.Option(help="Any other address opens it to those who have its token.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 7860,
    max_upload: Annotated[int, typer.Option(min=1, metavar="MIB", help="The largest file to accept.")] = 50,
    device: DeviceOption = None,
) -> None:
    """Open a web page on which to drop in a file and ask it questions."""
    if not importlib.util.find_spec("gradio"):
        raise KoreapasError('the web page needs Gradio; in the checkout, run: pip install ".[web]"')
    from koreapas.loading.load import load
    from koreapas.web.server import run_server

    run_server(load(model, device=device), host, port, max_upload << 20)
