"""koreapas report."""

from pathlib import Path
from typing import Annotated

import typer

from koreapas.cli.options import OverwriteOption


def report(
    runs: Annotated[list[Path], typer.Argument(metavar="RUN...", help="Run folders, or folders of them.")],
    out: Annotated[Path, typer.Option(help="A folder, or the page's own .html path.")] = Path("outputs/report"),
    mlm: Annotated[Path | None, typer.Option(help="The JSON of koreapas mlm-accuracy, for Table 5.")] = None,
    overwrite: OverwriteOption = False,
) -> None:
    """Write the paper's tables, with p-values and error analysis, as HTML, Markdown and LaTeX."""
    from koreapas.evaluation.report.page import write_report

    print(write_report(runs, out, mlm, overwrite))
