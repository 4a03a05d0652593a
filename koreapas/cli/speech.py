"""The language of this run of the command."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated

import typer

from koreapas.translation import messages
from koreapas.translation.messages import Language, terminal_language


def language_among(arguments: Sequence[str]) -> Language | None:
    """Found before they are parsed, so that the help and any mistake in them are already in that language."""
    words = [part for word in arguments for part in (word.split("=") if word.startswith("--lang=") else [word])]
    return next((Language(value) for name, value in pairwise(words) if name == "--lang" and value in [*Language]), None)


def translate(message: str) -> str:
    return messages.translate(message, terminal_language())


def phrase(english: str, *values: object) -> str:
    return messages.phrase(english, terminal_language(), *values)


LanguageOption = Annotated[Language | None, typer.Option("--lang", help="By default, the system's language.")]
