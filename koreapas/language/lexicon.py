"""Synonyms of headers, their question words, and abbreviations. A model keeps the lexicon that it learnt with."""

import re
from collections.abc import Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

import rtoml

from koreapas.errors import KoreapasError, first_line
from koreapas.files import read_text
from koreapas.text import compose
from koreapas.values.amounts import amount_in_words

WordLists = Mapping[str, Mapping[str, Sequence[str]]]  # section -> key -> words

_COUNTED = re.compile(
    r"(?:열 ?)?(?:첫|한|두|세|네|다섯|여섯|일곱|여덟|아홉|열) ?번째(?!로)|[첫둘셋넷]째|(?:다섯|여섯|일곱|여덟|아홉)째"
)
_SHORT_YEAR = re.compile(r"(?<![\d.])(\d\d)(?= ?년도?[에 ])")


def read_word_lists(
    package: str, name: str, extension: Path | None = None, also: Sequence[str] = ()
) -> dict[str, dict[str, list[str]]]:
    """One of our data files, with the lists of a user's file appended: in its sections, and in those `also`."""
    lists = rtoml.loads((files(package) / "data" / name).read_text(encoding="utf-8"))
    if extension is None:
        return lists
    try:
        added: Any = rtoml.loads(compose(read_text(extension)))
        for section in sorted(added.keys() & {*lists, *also}):
            lists.setdefault(section, {})
            for key, words in added[section].items():
                if not isinstance(words, list) or not all(isinstance(word, str) and word for word in words):
                    raise TypeError(f"{section}.{key} is not a list of texts")
                lists[section][key] = [*lists[section].get(key, []), *words]
    except (rtoml.TomlParsingError, TypeError, AttributeError) as error:
        raise KoreapasError(f"{extension} is not shaped like {name}: {first_line(error)}") from error
    return lists


def read_lexicon(extension: Path | None = None) -> dict[str, dict[str, list[str]]]:
    return read_word_lists("koreapas.language", "lexicon.toml", extension, also=("same", "groups", "formulas"))


def keys_in(header: str, keys: Sequence[str] | Mapping[str, Any]) -> list[str]:
    name = header.lower()
    return [key for key in keys if key in name and (len(key) > 1 or key in re.split(r"[ _()]", name))]


def synonyms(lexicon: WordLists, header: str) -> list[str]:
    lists = lexicon.get("synonyms", {})
    return [word for key in keys_in(header, lists) for word in lists[key]]


def kinds(lexicon: WordLists, header: str) -> list[str]:
    return [kind for kind, keys in lexicon.get("kinds", {}).items() if keys_in(header, keys)]


def respell(lexicon: WordLists, question: str) -> str:
    """The question, with the spellings that a table would use beside its own: 충남, 둘째 and 93년."""
    for short, names in lexicon.get("abbreviations", {}).items():
        if short in question:
            question = re.sub(rf"(?<![가-힣]){re.escape(short)}", " ".join([*names, short]).replace("\\", ""), question)
    question = _COUNTED.sub(lambda found: f"{amount_in_words(found[0]) or 0:.0f} {found[0]}", question)
    return _SHORT_YEAR.sub(lambda found: f"{found[1]} {19 if int(found[1]) >= 50 else 20}{found[1]}", question)
