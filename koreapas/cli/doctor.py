"""koreapas doctor."""

import subprocess
import sys
from typing import Annotated

import typer

from koreapas.cli.options import JsonOption


def doctor(
    settings: Annotated[
        list[str] | None, typer.Argument(metavar="[+exp=NAME KEY=VALUE...]", help="As for koreapas-train.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """List all that a training run lacks here, and how to supply it. By default, for the paper's runs."""
    # The presets are the suite's, which stands on the library and so cannot be imported from it.
    command = [sys.executable, "-P", "-m", "experiments.launch", "--check", *["--json"] * as_json, *(settings or [])]
    raise typer.Exit(subprocess.run(command).returncode)
