"""koreapas ask."""

import gc
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from koreapas.cli.options import (
    CacheOption,
    ChartOption,
    DateOrderOption,
    DeviceOption,
    HeaderRowsOption,
    JsonOption,
    MoreFilesOption,
    OptionalModel,
    OutOption,
    OverwriteOption,
    PlannerModelOption,
    PlannerOption,
    PlannerTimeoutOption,
    SheetOption,
    TableOption,
    planner_at,
    print_json,
)
from koreapas.cli.speech import LanguageOption
from koreapas.errors import KoreapasError

if TYPE_CHECKING:
    from koreapas.tables.table import Table


def ask(
    file: Annotated[Path, typer.Argument(help="A file with tables, or a folder of such files.")],
    questions: Annotated[list[str] | None, typer.Argument(metavar="QUESTION...")] = None,
    model: OptionalModel = None,
    more_files: MoreFilesOption = None,
    question_file: Annotated[
        Path | None, typer.Option("--questions", help="A text, CSV or Excel file of questions.")
    ] = None,
    out: OutOption = None,
    chart: ChartOption = None,
    overwrite: OverwriteOption = False,
    decline: Annotated[bool, typer.Option(help="Give no answer when the model is unsure.")] = True,
    min_confidence: Annotated[
        float | None, typer.Option(min=0, max=1, help="In place of the model's own threshold.")
    ] = None,
    sheet: SheetOption = None,
    table: TableOption = None,
    header_rows: HeaderRowsOption = None,
    date_order: DateOrderOption = None,
    cache: CacheOption = True,
    device: DeviceOption = None,
    as_json: JsonOption = False,
    conversation: Annotated[
        bool, typer.Option("--conversation", "-c", help="Each question may follow up the last.")
    ] = False,
    planner: PlannerOption = None,
    planner_model: PlannerModelOption = None,
    planner_timeout: PlannerTimeoutOption = 60,
    lang: LanguageOption = None,
) -> None:
    """Answer questions from the tables of files or folders. With no question, they are typed in."""
    _start_quickly()
    from koreapas.cli.answering import show_answer
    from koreapas.cli.question_files import read_questions
    from koreapas.cli.talking import answers_to, typed_conversation
    from koreapas.loading.load import load
    from koreapas.loading.model import check_question

    questions = [*(questions or []), *(read_questions(question_file) if question_file else [])]
    if question_file and not questions:
        raise KoreapasError(f"{question_file} has no question")
    for question in questions:
        check_question(question)
    files, second = [file, *(more_files or [])], planner_at(planner, planner_model, planner_timeout)
    outputs = None
    if out or chart:
        from koreapas.cli.saving import Outputs

        outputs = Outputs(out, chart, [*files, question_file, model], overwrite)
        outputs.check(len(questions))
    options = {"sheet": sheet, "table": table, "header_rows": header_rows, "date_order": date_order}
    tables = tables_at(files, [*filter(None, [out, question_file])], cache=cache, **options)
    loaded, limits = load(model, device=device), {"decline": decline, "min_confidence": min_confidence}
    if questions:
        given = answers_to(questions, loaded, tables, limits, second, conversation)
    else:
        given = typed_conversation(loaded, tables, limits, second)
    answers = []
    for answer in given:
        answers.append(answer)
        if not as_json and not (out and questions):
            show_answer(answer, tables)
    if as_json:
        print_json([answer.to_dict() for answer in answers])
    if outputs:
        outputs.write(answers, tables, is_quiet=as_json)


def _start_quickly() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads take longer to start than all our products
    gc.set_threshold(50_000)  # modules, word lists and tables are many objects, and no garbage


def tables_at(paths: list[Path], leave_out: list[Path], **options: Any) -> list["Table"]:
    from koreapas.tables.readers.reading import read_paths

    tables = read_paths([path.expanduser() for path in paths], leave_out, **options)
    if not any(table.height for table in tables):
        if tables:
            raise KoreapasError(f"{paths[0]} has no rows under its header; see it with koreapas read")
        raise KoreapasError(f"{paths[0]} has no table; see it with koreapas read")
    return tables
