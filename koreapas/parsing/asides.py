"""The parts of a question that do not ask."""

import re

from koreapas.language.question import Question
from koreapas.parsing.parts import union

SHORT_TAIL = 4  # characters

_ASIDE_ENDINGS = {
    "in an earlier sentence": re.compile(r"(?:[가-힣][.!]|니다)(?= )"),
    "in an earlier clause": re.compile(
        r"(?:[는은인한던]데요?|[어아해라돼셔와가여겨져려]서요?|려고요?|거든요?|니까),?(?= )"
    ),
}


def asides_of(question: Question) -> dict[str, int]:
    """The sentences and clauses beside the one that asks: why it is wanted, or a remark in brackets."""
    sentence, found = question.sentence, dict[str, int]()

    def pieces(start: int, end: int) -> int:
        start, end = sentence.span_of(start, end)
        return question.span(start, end).pieces if start < end else 0

    for name, ending in _ASIDE_ENDINGS.items():
        ends = [
            one.end()
            for one in ending.finditer(sentence.folded)
            if len(sentence.folded[one.end() :].strip()) > SHORT_TAIL
        ]
        found[name] = pieces(0, ends[-1]) if ends else 0
    asked = sentence.folded.find("?")
    found["after the question"] = pieces(asked + 1, len(sentence.folded)) if asked > 0 else 0
    found["in brackets"] = union(pieces(*one.span()) for one in re.finditer(r"\(.*?\)", sentence.folded))
    return found
