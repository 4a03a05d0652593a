"""Putting a question's parts into Korean, varied as people vary it."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from koreapas.language import lexicon as words
from koreapas.language.lexicon import WordLists, read_lexicon, read_word_lists
from koreapas.particles import fill_template
from koreapas.text import tidy

_BRACKETED = re.compile(r" ?[(\[][^)\]]*[)\]]")
_SUFFIXES = tuple("수량액명")
_YEAR = re.compile(r"(?:19|20)\d\d")
_DATE = re.compile(r"((?:19|20)\d\d)(?: ?[-./년] ?0?(\d\d?)월?(?: ?[-./ ] ?0?(\d\d?)일?)?)?(?![\d년])\.?")


def without_brackets(text: str) -> str:
    return tidy(_BRACKETED.sub("", text)) or text


def spoken_date(text: str) -> str:
    """2016.03 as 2016년 3월."""
    return _DATE.sub(lambda found: " ".join(part + mark for part, mark in zip(found.groups(), "년월일") if part), text)


@dataclass(frozen=True)
class Wording:
    rng: random.Random
    templates: WordLists
    lexicon: WordLists

    @classmethod
    def load(cls, seed: int, extension: Path | None = None) -> "Wording":
        """`extension` may have any section of templates.toml and of lexicon.toml."""
        templates = read_word_lists("koreapas.generation.questions", "templates.toml", extension)
        return cls(random.Random(seed), templates, read_lexicon(extension))

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def fill(self, templates: Sequence[str], **parts: str) -> str:
        template = self.rng.choice([one for one in templates if parts.get("verb") or "{verb}" not in one] or ["{key}"])
        parts.setdefault("end", self.rng.choice(self.templates["endings"]["end"]))
        return fill_template(template, **parts)

    def phrase(self, section: str, name: str, **parts: str) -> str:
        return self.fill(self.templates[section][name], **parts)

    def suited(self, section: str, header: str) -> list[str]:
        """The section's templates that are meant for that header."""
        lists = self.templates[section]
        return [template for key in words.keys_in(header, lists) for template in lists[key]]

    def header(self, name: str, others: list[str], synonym_chance: float) -> str:
        """A header as it might be said. A synonym is used only if it could mean none of the others."""
        taken = {word for other in others for word in (without_brackets(other), *words.synonyms(self.lexicon, other))}
        parts = spoken_date(without_brackets(name).replace("_", " ")).split() or [name]
        free = [
            word for word in self.lexicon["synonyms"].get(" ".join(parts), ()) if word not in taken and word[0] != "몇"
        ]
        if free and self.chance(synonym_chance):
            return self.rng.choice(free)
        # People say 장서 for 장서 수, and 매출 for 매출액.
        pieces = {*parts, " ".join(parts[1:]), *(part[:-1] for part in parts if part.endswith(_SUFFIXES))}
        shorter = [word for word in sorted(pieces) if len(word) > 1 and not any(map(str.isdecimal, word))]
        if (shorter := [word for word in shorter if not any(word in other for other in others)]) and self.chance(
            synonym_chance
        ):
            return self.rng.choice(shorter)
        lists = self.lexicon["synonyms"]
        if len(parts) > 1:
            parts = [self.rng.choice(lists[part]) if part in lists and self.chance(0.3) else part for part in parts]
        if len(parts) == 2 and any(other.split(" ")[0] == name.split()[0] for other in others) and self.chance(0.3):
            parts.reverse()  # a joined header's levels may come in either order
        return " ".join(parts)

    def kind(self, header: str, value_kind: str) -> str:
        """The question word that suits a column."""
        kinds = [kind for kind in words.kinds(self.lexicon, header) if kind != "remark"]
        if value_kind == "number":
            return "when" if "when" in kinds and len(header) <= 4 else "amount"
        return "when" if value_kind != "text" else self.rng.choice([*kinds, *kinds, "what"])

    def key(self, cell: str, column: list[str], value_kind: str) -> str:
        """A cell as it might be said: shortened, if that still tells it from the rest of its column."""
        spoken = [cell]
        if value_kind == "date" or _YEAR.fullmatch(cell):
            spoken = [spoken_date(cell)] * 3 + [spoken_date(cell).split(" ~")[0], *spoken]
        elif value_kind == "text":
            short = without_brackets(cell)
            spoken += [short] * 4 + [short.split(",")[0], short.rpartition(" ")[2], short.replace(" ", "")]
            spoken += [name for name, full in self.lexicon["abbreviations"].items() if cell in full] * 4
        elif self.chance(0.3):
            spoken = [cell.replace(",", "")]
        choice = self.rng.choice(spoken)
        is_unique = len(choice) > 1 and not any(choice in other for other in column if other != cell)
        return choice if is_unique else cell

    def with_title(self, question: str, title: str) -> str:
        """People begin with some words of the title."""
        some = without_brackets(title).split()[: self.rng.randint(2, 5)]
        while some and some[-1].endswith(("별", "의", "및", "과", "와")):
            some.pop()
        if not some or self.chance(0.35):
            return question
        return f"{self.phrase('frames', 'title', key=' '.join(some))} {question}"
