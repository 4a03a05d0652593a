"""Errors and warnings are made, cached and sent as JSON in English, and translated where a person reads them.

ko.toml has each message with {} for what varies. What stands there may be a message itself:

    cannot read a.csv: it is empty  ->  a.csv 파일을 읽을 수 없습니다: 내용이 비어 있습니다
"""

import locale
import os
import re
import sys
from enum import StrEnum
from functools import cache
from importlib.resources import files

import rtoml

LONGEST_MESSAGE = 2000  # characters; a longer text is a user's own
_SYSTEM_VARIABLES = ("LC_ALL", "LC_MESSAGES", "LANG")


class Language(StrEnum):
    ENGLISH = "en"
    KOREAN = "ko"


_chosen: Language | None = None


def choose_language(language: Language | None) -> None:
    """For this process's terminal. None stands for the system's."""
    global _chosen
    _chosen = language


def terminal_language() -> Language:
    if _chosen:
        return _chosen
    name = next(filter(None, map(os.environ.get, _SYSTEM_VARIABLES)), None)
    name = name or (locale.getlocale()[0] if sys.platform == "win32" else None)
    return Language.KOREAN if (name or "").lower().startswith("ko") else Language.ENGLISH


@cache
def korean() -> dict[str, dict[str, str]]:
    """By section."""
    return rtoml.loads((files("koreapas.translation") / "ko.toml").read_text(encoding="utf-8"))


@cache
def _templates() -> list[tuple[list[str], str]]:
    """The English between the gaps, and the Korean. Those with most words come first, as they fit by chance least."""
    found = [(english.split("{}"), own) for english, own in korean()["messages"].items()]
    return sorted(found, key=lambda template: -sum(map(len, template[0])))


def translate(message: str, language: Language) -> str:
    """One that the catalogue lacks stays as it is."""
    if language == Language.ENGLISH or len(message) > LONGEST_MESSAGE:
        return message
    fitting = [
        (found, own)
        for words, own in _templates()
        if all(part in message for part in words)
        and (found := re.fullmatch("(.*?)".join(map(re.escape, words)), message, re.DOTALL))
    ]
    if not fitting:
        return message
    # One that begins with words of its own holds the others: "cannot read {}: {}" before "{} is damaged".
    found, own = min(fitting, key=lambda pair: pair[0].re.pattern.startswith("("))
    return own.format(*(translate(gap, language) if " " in gap else gap for gap in found.groups()))


def phrase(english: str, language: Language, *values: object) -> str:
    """One of the interface's own, with values that are never translated."""
    return (korean()["interface"][english] if language == Language.KOREAN else english).format(*values)


def progress_label(english: str) -> str:
    return phrase(english, terminal_language())
