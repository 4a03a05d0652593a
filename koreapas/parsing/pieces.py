"""What the network is told of each piece of a question."""

from typing import NamedTuple

from koreapas.language.names import SUBJECT, Fit
from koreapas.language.question import Piece, is_grammar
from koreapas.parsing.fields import named_classes
from koreapas.parsing.linked import Linked
from koreapas.parsing.parts import places_of, union, when

TOPIC_SIGNS = 2  # headers that a topic is known by

SPELLINGS = ("word ", "ends in ")  # how the features of a word's own letters begin
_PLAIN = {"suffix", "filler"}
# Cues that change an answer, so that it is wrong to pass over one.
_WEIGHTY = {
    "most", "mean", "median", "stdev", "variance", "quantile", "correlation", "gap", "change", "rise", "fall", "growth",
    "percent", "share", "ratio", "above", "below", "at_least", "at_most", "not", "except", "rank", "why", "last_period",
    "negative", "missing", "compound",
}  # fmt: skip


class Pieces(NamedTuple):
    features: list[list[str]]
    is_content: list[bool]  # which sets the prior of reading it, and of passing over it
    usable: int  # those that a column or an operator could claim
    settled: int  # the period that the table's title states, which no query needs to read


def describe_pieces(linked: Linked) -> Pieces:
    question, profile = linked.question, linked.profile
    found = [_own_features(linked, piece) for piece in question.pieces]
    found[0] = _whole_features(linked)

    def mark(pieces: int, *names: str) -> None:
        for place in places_of(pieces):
            found[place] += names
            found[place] += when(not pieces >> place - 1 & 1, f"begins {names[0]}")

    linked_pieces = usable = 0
    for one, link in zip(profile.fields, linked.columns):
        level = next((name for name in link.features if name in ("full", "most", "half", "bit")), "")
        if link.pieces and "outdone" not in link.features:
            mark(link.pieces, "header", f"header {level}", f"header {one.kind}", f"header {one.traits[1]}")
        mark(link.asked, f"asks for a {one.kind}")
        mark(link.clashing, "clash")
        linked_pieces, usable = linked_pieces | link.pieces, usable | link.pieces | link.asked
    for value in linked.values:
        if value.features[-1] != "outdone":
            mark(
                value.pieces,
                "cell",
                f"cell {value.features[1]}",
                f"cell {value.field.traits[1]}",
                *when("long" in value.field.traits, "cell long"),
            )
        linked_pieces |= value.pieces
    for hit in question.hits:
        if profile.names.names[hit.spots[0].name].column == SUBJECT:
            mark(question.span(hit.edge.start, hit.edge.end).pieces, "title", f"title {hit.how}")
    for amount in question.amounts:
        mark(
            question.span(amount.start, amount.end).pieces,
            "number",
            f"number in {amount.unit}",
            "small" if amount.size <= 30 else "large",
        )
    for time in question.times:
        is_there = any(
            one.column.is_yearless == (not time.period.has_year)
            and one.span[0] - 366 * 86400 * (time.period.grain == 0) < time.period.start <= one.span[1]
            for one in profile.of_kind("time")
        )
        is_stated = time.period.has_year and str(time.period.moment.year) in profile.description
        more = [f"period within {is_there}", f"period stated {is_stated}", *when(time.is_relative, "relative")]
        mark(question.span(time.start, time.end).pieces, "period", *more)
    for form in question.formats:
        mark(question.span(form.start, form.end).pieces, "format")
    for tag in question.cues:
        usable |= question.cued(tag)
        for place in places_of(question.cued(tag)):
            found[place].append(f"cue {tag}")
    for name, pieces in linked.asides.items():
        mark(pieces, name)
    nouns = [at for at, piece in enumerate(question.pieces) if at and not any(map(is_grammar, piece.tags))]
    mark(question.word_around(nouns[-1]) if nouns else 0, "last noun")
    headless = union(link.pieces for link in linked.columns if "head" in link.features and 0 not in link.letters)
    headless &= ~union(link.pieces for link in linked.columns if 0 in link.letters and "outdone" not in link.features)
    is_content = [False]
    for place, piece in enumerate(question.pieces[1:], start=1):
        is_linked = bool(linked_pieces >> place & 1) or "number" in found[place] or "period" in found[place]
        found[place] += _as_unlinked(linked, piece) if not is_linked else []
        for side, other, at in (
            (("follows", place - 1, piece.start), ("leads", place + 1, piece.end))
            if not is_linked and "suffix" not in piece.tags
            else ()
        ):
            beside = [name for name in ("cell", "header") if 0 < other < len(found) and name in found[other]]
            found[place] += [f"{side} a {name}{' closely' * (at not in question.sentence.breaks)}" for name in beside]
            found[place] += when(side == "leads" and headless >> other & 1, "stands for the start of a header")
        is_noun = not piece.tags or any(tag.startswith("noun:") or tag == "word" for tag in piece.tags)
        is_content.append(is_linked or bool(piece.tags & _WEIGHTY) or (is_noun and not piece.tags & _PLAIN))
    return Pieces([list(dict.fromkeys(own)) for own in found], is_content, usable, linked.stated)


def _own_features(linked: Linked, piece: Piece) -> list[str]:
    sentence, text = linked.question.sentence, piece.text
    if not text:
        return []
    found = [f"is {tag}" for tag in sorted(piece.tags)] or ["unknown"]
    found += [f"{min(len(text), 4)} long", *when(text.isascii() and text.isalpha(), "latin")]
    found += when(piece.start in sentence.breaks, "starts a word") + when(piece.end in sentence.breaks, "ends a word")
    found += [f"then {mark}" for mark in sentence.marks_after(piece.end)[:2].strip()]
    if not any(map(str.isdigit, text)):
        found += [f"word {text}", f"ends in {text[-1]}"]
    return found + when(piece.end == len(sentence.text), "last")


def _whole_features(linked: Linked) -> list[str]:
    profile, context = linked.profile, linked.context
    found = ["whole", f"{min(len(profile.measures), 4)} measures", f"{min(len(profile.of_kind('time')), 2)} times"]
    found += when(profile.table.title, "titled") + when(profile.view, "unpivoted")
    found += when(any(one.measures for one in profile.fields), "of measures")
    found += when(any(one.totals for one in profile.fields), "has totals")
    return found + (["follows", f"follows {context.shape}"] if context else ["first turn"])


def _as_unlinked(linked: Linked, piece: Piece) -> list[str]:
    """Signs of whether a word that the table lacks says what it is about, or asks for something else."""
    profile, words, word = linked.profile, linked.profile.words, piece.word
    found = ["unlinked", *when(word in words.of_headers and len(word) > 1, "heads columns elsewhere")]
    for name in sorted(named_classes(word, words)) if len(word) > 1 else ():
        found.append(
            f"of class {name}, which it {'has' if any(name in one.classes for one in profile.fields) else 'lacks'}"
        )
    spellings = [word, *sorted(words.same.get(word, ()))]
    if signs := {sign for own in spellings for sign in words.topics.get(own, ())}:
        fitting = sum(sign in profile.description for sign in signs)
        found.append(f"topic fits {min(fitting, TOPIC_SIGNS + 1)}")
    rivals = {
        rival for own in spellings[:4] for group in words.rivals.get(own, ()) for rival in group if len(rival) > 1
    }
    if rivals and len(word) > 1:
        is_described = any(rival in profile.description for rival in rivals)
        is_listed = any(
            profile.names.count(rival) and any(spot.fit <= Fit.START for spot in profile.names.spots(rival)[:5])
            for rival in sorted(rivals)[:60]
        )
        found += when(is_described, "rival described") + when(is_listed, "rival listed") or ["no rival"]
    shared = sum(word[at : at + 2] in profile.description for at in range(len(word) - 1))
    return found + when(shared, "partly described")
