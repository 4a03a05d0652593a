"""koreapas serve."""

import os
from typing import Annotated

import typer

from koreapas.cli.options import (
    DeviceOption,
    OptionalModel,
    PlannerModelOption,
    PlannerOption,
    PlannerTimeoutOption,
    planner_at,
)
from koreapas.cli.speech import LanguageOption, phrase


def serve(
    model: OptionalModel = None,
    host: Annotated[str, typer.Option(help="Any other address opens it to those who have its token.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 7860,
    max_upload: Annotated[int, typer.Option(min=1, metavar="MIB", help="The largest file to accept.")] = 50,
    device: DeviceOption = None,
    planner: PlannerOption = None,
    planner_model: PlannerModelOption = None,
    planner_timeout: PlannerTimeoutOption = 60,
    lang: LanguageOption = None,
) -> None:
    """Open a web page on which to drop in a file and ask it questions."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the workers share the cores
    from koreapas.loading.load import load
    from koreapas.web.server import run_server

    def announce(address: str) -> None:
        print(phrase("Open {}", address), flush=True)

    second = planner_at(planner, planner_model, planner_timeout)
    run_server(load(model, device=device), model, host, port, max_upload << 20, second, announce)
