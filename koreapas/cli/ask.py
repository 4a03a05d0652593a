"""koreapas ask."""

import sys
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from koreapas.cli.options import (
    CacheOption,
    DateOrderOption,
    DeviceOption,
    HeaderRowsOption,
    JsonOption,
    MoreFilesOption,
    OptionalModel,
    OverwriteOption,
    SheetOption,
    TableOption,
    print_json,
)
from koreapas.errors import KoreapasError
from koreapas.storage.outputs import check_output

if TYPE_CHECKING:
    from koreapas.answers.answer import Answer
    from koreapas.tables.table import Table


def ask(
    file: Annotated[Path, typer.Argument(help="A file with tables, or a folder of such files.")],
    questions: Annotated[list[str] | None, typer.Argument(metavar="QUESTION...")] = None,
    model: OptionalModel = None,
    more_files: MoreFilesOption = None,
    question_file: Annotated[
        Path | None, typer.Option("--questions", help="A text, CSV or Excel file of questions.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Write the answers to this .csv or .xlsx file.")] = None,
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
        bool,
        typer.Option(
            "--conversation", "-c", help="Each question may follow up the last. With none, they are typed in."
        ),
    ] = False,
) -> None:
    """Answer questions from the tables of one or more files."""
    from koreapas.answers.of_result import unread_warnings
    from koreapas.cli.question_files import read_questions
    from koreapas.cli.terminal import show_answer
    from koreapas.exports.sheets import WRITERS, is_answers, write_answers
    from koreapas.loading.load import load
    from koreapas.loading.model import check_question

    questions = [*(questions or []), *(read_questions(question_file) if question_file else [])]
    is_typed = conversation and not questions
    if not questions and not is_typed:
        raise KoreapasError("there is no question; give one after the file, or a file of them with --questions")
    for question in questions:
        check_question(question)
    if out and out.suffix.lower() not in WRITERS:
        raise KoreapasError(f"--out {out} must end in .csv or .xlsx")
    if out:
        inputs = [file, *(more_files or []), question_file, model]
        check_output(out, is_answers, inputs, overwrite, replaces_ours=False)
    tables = tables_at(
        [file, *(more_files or [])],
        [*filter(None, [out, question_file])],
        cache=cache,
        sheet=sheet,
        table=table,
        header_rows=header_rows,
        date_order=date_order,
    )

    loaded = load(model, device=device)
    if conversation:
        talk = loaded.conversation(tables, decline=decline, min_confidence=min_confidence)
        answers: Iterable[Answer] = map(talk.ask, _typed_questions() if is_typed else questions)
    else:
        answers = loaded.ask_all(tables, questions, decline=decline, min_confidence=min_confidence)

    if not (out or as_json):
        for answer in answers:
            show_answer(answer)
        return
    answers = list(answers)
    if out:
        write_answers(out, answers)
        for warning in unread_warnings(tables):
            print(f"warning: {warning}", file=sys.stderr)
    if as_json:
        print_json([answer.to_dict() for answer in answers])
    else:
        print(
            f"{sum(answer.text is not None for answer in answers):,} of {len(answers):,} questions answered, in {out}"
        )


def _typed_questions() -> Iterator[str]:
    """Until an empty line."""
    if sys.stdin.isatty():
        print("Type a question, and then follow-ups. An empty line ends it.", file=sys.stderr)
    return takewhile(bool, map(str.strip, sys.stdin))


def tables_at(paths: list[Path], leave_out: list[Path], **options: Any) -> list["Table"]:
    from koreapas.tables.readers.reading import read_paths

    tables = read_paths([path.expanduser() for path in paths], leave_out, **options)
    if not any(table.rows for table in tables):
        lack = "no rows under its header" if tables else "no table"
        raise KoreapasError(f"{paths[0]} has {lack}; see it with koreapas read")
    return tables
