"""Putting the command's questions to a model: those that were given, or those that are typed."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from koreapas.answers.answer import Answer
from koreapas.cli.speech import phrase, translate
from koreapas.cli.terminal import print_line
from koreapas.errors import KoreapasError
from koreapas.loading.model import Model
from koreapas.tables.table import Table

if TYPE_CHECKING:
    from koreapas.assistants.planner import Planner

AFRESH = ("/new", "/새로")


def answers_to(
    questions: Sequence[str],
    model: Model,
    tables: list[Table],
    limits: dict[str, Any],
    planner: "Planner | None",
    is_conversation: bool,
) -> Iterator[Answer]:
    answers = (
        map(model.conversation(tables, **limits).ask, questions)
        if is_conversation
        else model.ask_all(tables, questions, **limits)
    )
    for number, answer in enumerate(answers):
        yield planner.second_try(answer, tables, questions[: number * is_conversation]) if planner else answer


def typed_conversation(
    model: Model, tables: list[Table], limits: dict[str, Any], planner: "Planner | None"
) -> Iterator[Answer]:
    """Until an empty line. A question that cannot be taken does not end it."""
    talk, earlier, is_silent = model.conversation(tables, **limits), list[str](), True
    if sys.stdin.isatty():
        _greet(model, tables)
    while question := _next_line():
        is_silent = False
        if question in AFRESH:
            talk.reset()
            earlier.clear()
            continue
        try:
            answer = talk.ask(question)
        except KoreapasError as error:
            print_line(translate(f"error: {error}"), is_aside=True)
            continue
        yield planner.second_try(answer, tables, earlier) if planner else answer
        earlier.append(question)
    if is_silent and not sys.stdin.isatty():
        raise KoreapasError("there is no question; give one after the file, or a file of them with --questions")


def _greet(model: Model, tables: list[Table]) -> None:
    from koreapas.suggestions import suggestions

    with suppress(ImportError):
        import readline  # noqa: F401  It lets a line be edited, and knows that Hangul is two cells wide.
    print_line(
        phrase("Type a question, and then follow-ups. /new starts afresh, and an empty line ends it."), is_aside=True
    )
    largest = max(range(len(tables)), key=lambda place: tables[place].height)
    for question in suggestions(model, tables, largest, count=3):
        print_line(f"  {phrase('For example: {}', question)}", "dim", is_aside=True)


def _next_line() -> str:
    with suppress(EOFError, KeyboardInterrupt):
        return (input("> ") if sys.stdin.isatty() and sys.stdout.isatty() else sys.stdin.readline()).strip()
    return ""
