"""Korean particles, whose form depends on how the word before them ends."""

import re

from koreapas.errors import KoreapasError

# After a final consonant, and after a vowel.
PARTICLES = {"은": ("은", "는"), "이": ("이", "가"), "을": ("을", "를"), "과": ("과", "와"), "으로": ("으로", "로")}
PARTICLES |= {ending: (ending, ending[1:]) for ending in ("이나", "이랑", "이야")} | {"이에요": ("이에요", "예요")}
_RIEUL = 8
# The final consonant of a digit's or a letter's Korean name; 1 stands for any but ㄹ.
_FINALS = dict.fromkeys("036mn", 1) | dict.fromkeys("178lr", _RIEUL)
_UNSPOKEN = re.compile(r"\([^()]*\)|[\W_]")


def with_particle(word: str, particle: str) -> str:
    """`particle` is given in its form after a consonant: with_particle("나무", "은") is "나무는"."""
    last = _UNSPOKEN.sub("", word)[-1:].lower()
    final = (ord(last) - ord("가")) % 28 if "가" <= last <= "힣" else _FINALS.get(last, 0)
    after_consonant, after_vowel = PARTICLES[particle]
    return word + (after_vowel if not final or (particle == "으로" and final == _RIEUL) else after_consonant)


class _Word(str):
    def __format__(self, particle: str) -> str:
        return with_particle(str(self), particle) if particle else str(self)


def fill_template(template: str, /, **parts: str) -> str:
    try:
        return template.format(**{name: _Word(part) for name, part in parts.items()})
    except (LookupError, ValueError, AttributeError) as error:
        raise KoreapasError(f"the template {template!r} has an unknown name or particle: {error}") from error
