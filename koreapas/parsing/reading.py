"""The parts that any stage of the search may use, for one question on one table."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from koreapas.language.question import Cue
from koreapas.language.sentence import words_of
from koreapas.parsing.fields import PLACE_ENDINGS, Field
from koreapas.parsing.linked import Linked
from koreapas.parsing.links import surroundings
from koreapas.parsing.namesakes import unasked_cost
from koreapas.parsing.parts import Claim, Part, Role, Scorer, first_of, last_of, union, when
from koreapas.query.node import Expression
from koreapas.values.periods import Grain

CARRIED = 0.8  # the prior of a part that the query before had
SCORED_COLUMNS = 14
UNCUED = -3.0
OFFERED = -2.2  # an operator with no cue is tried if it scores more

_PREDICATE = re.compile(
    r"(?:나요|인가요?|[은한른싼큰]가요?|니까|[니냐죠]|[거이맞]지|이야|[아어라려](?:요)?|[해돼커싸]요?|예요|이에요)$"
)
_ASKS_A_FIGURE = re.compile(r"(?:최[댓대솟소고저]값|최[대소고저][치가점])[은는이을를]?$")
_REQUEST = re.compile(
    "알려|알 ?수|알고|보여|줘|주[세시실겠]|줄[래수]|봐|구[해하]|뽑|찾|궁금|부탁|싶|말해|정리|계산|출력|필요|세어"
)


@dataclass
class Reading:
    linked: Linked
    scorer: Scorer
    truths: dict[Expression, np.ndarray | None] = field(default_factory=dict)  # of the conditions that were tried
    _notes: dict[tuple[tuple[str, ...], float], Part] = field(default_factory=dict)
    _ops: dict[str, Part] = field(default_factory=dict)
    _fields: dict[tuple[Role, Field], Part] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.question, self.profile, self.context = self.linked.question, self.linked.profile, self.linked.context
        self.past_budget = self.linked.past_budget  # the pieces for whose conditions the search has had no room
        self.links, self.extend = self.linked.columns, self.scorer.extend

    def part(
        self,
        kind: str,
        features: Sequence[str],
        claims: Sequence[Claim] = (),
        prior: float = 0.0,
        identity: Hashable = None,
        shared: Sequence[str] = (),
    ) -> Part:
        """`shared` features have one weight for all kinds of part."""
        names = [kind, *(f"{kind}: {name}" for name in features), *shared]
        if self.context and identity is not None:
            is_carried, is_said = identity in self.context.identities, any(pieces for pieces, _ in claims)
            names.append(
                f"{kind.partition(' ')[0]}: {'carried' if is_carried else 'new'} {'said' if is_said else 'unsaid'}"
            )
            prior = max(prior, -0.5) + CARRIED if is_carried else prior
        return self.scorer.part(names, claims, prior, identity)

    def note(self, *features: str, prior: float = 0.0) -> Part:
        """A part that only says how the others fit together."""
        if (part := self._notes.get((features, prior))) is None:
            part = self._notes[features, prior] = self.scorer.part(features, (), prior)
        return part

    def op(self, name: str, role: Role, *tags: str, uncued: float = UNCUED, is_cued: bool | None = None) -> Part:
        """The first tag is its own cue, unless `is_cued` says whether it has one; the others may only go with it."""
        if name not in self._ops:
            present = [tag for tag in tags if tag in self.question.cues]
            features = [f"cue {tag}" for tag in present] or ["no cue"]
            is_cued = tags[0] in present if is_cued is None else is_cued
            prior = 0.0 if is_cued else 0.7 * uncued if present else uncued
            if is_cued and (present or name != "exists") and not self.question.cued(*present[:1]) & ~self._quoted:
                is_rate = name == "share" and any(
                    "rate" in one.classes and "full" in link.features
                    for one, link in zip(self.profile.fields, self.links)
                )
                features, prior = [*features, "cue is a name"], -1.5 - 3 * is_rate  # the 합계 of 합계출산율
            features.append(f"cued {is_cued}")
            self._ops[name] = self.part(f"op {name}", features, [(self.question.cued(*present), role)], prior, name)
        return self._ops[name]

    def is_offered(self, part: Part) -> bool:
        return self.scorer.worth(part) > OFFERED

    def column(self, one: Field, role: Role) -> Part:
        if (role, one) not in self._fields:
            link = self.links[one.place]
            features = [*link.features, *(own for own in one.traits if not (link.pieces and own.startswith("called")))]
            if link.pieces:
                features += surroundings(self.question, link.pieces)
                features += when(last_of(link.pieces) == self._named[1], "named last")
                features += when(first_of(link.pieces) == self._named[0], "named first")
            else:
                features += [f"unnamed {trait}" for trait in one.traits if not trait.startswith("called")]
            features += [f"{one.kind} for {tag}" for tag in self.asks] if role != Role.OPERAND else []
            if self.context:
                features += [f"was {old.name.lower()}" for old in Role if (old, one.name) in self.context.identities]
            rest = self._rest_as_before(one)
            is_included = bool(link.pieces and self.question.cue_after(last_of(link.pieces), "including", reach=3))
            features += [*rest, *when(is_included, "included")]
            is_default = (
                "names rows" in one.traits
                if role in (Role.OUTPUT, Role.KEY)
                else self.profile.measures == [one] or "total" in one.classes
            )
            prior = (
                link.prior
                + 1.6 * (not link.pieces and (is_default or "nameless" in one.traits))
                + 2.5 * ("the rest as before" in rest)
                - 1.5 * ("the rest otherwise" in rest)
                - 4.0 * is_included
                - unasked_cost(self.linked, one)
                - 0.5 * bool(one.text)
                - 1.0 * ("signed" in one.traits and not link.pieces and len(self.profile.measures) > 1)
                - 1.0 * ("earlier" in one.traits and link.coverage < 0.99)
            )
            claims = [(link.pieces | link.asked | self._class_asked(one), role)]
            shared = [f"link: {name}" for name in link.features if "asked " not in name]
            self._fields[role, one] = self.part(role.name.lower(), features, claims, prior, (role, one.name), shared)
        return self._fields[role, one]

    def _rest_as_before(self, one: Field) -> list[str]:
        """After 남자 미혼, 여자는? is 여자 미혼."""
        identities, link = self.context.identities if self.context else (), self.links[one.place]
        before = [own for own in self.profile.measures if (Role.MEASURE, own.name) in identities and own is not one]
        if not before or not link.pieces or link.coverage > 0.99 or one.kind != "number":
            return []
        old, new = words_of(before[0].name), words_of(one.name)
        if len(old) < 2:
            return []
        is_one_swap = len(old) == len(new) and sum(map(str.__ne__, old, new)) == 1
        return ["the rest as before" if is_one_swap else "the rest otherwise"]

    def _class_asked(self, one: Field) -> int:
        return self.question.cued(*(f"ask:{name}" for name in one.classes)) if one.text else 0

    def best_columns(self, fields: Sequence[Field], role: Role, count: int) -> list[tuple[Field, Part]]:
        """Those that the question names, and of the others only the likeliest, since a table may have hundreds."""

        def is_likely(one: Field) -> bool:
            link = self.links[one.place]
            is_carried = self.context and any((old, one.name) in self.context.identities for old in Role)
            return bool(link.pieces or link.asked or is_carried or "names rows" in one.traits or "total" in one.classes)

        likely = sorted(fields, key=lambda one: (not is_likely(one), -self.links[one.place].pieces.bit_count()))
        names = [one for one in likely[SCORED_COLUMNS:] if one.kind != "number" and is_likely(one)][:3]
        scored = [(one, self.column(one, role)) for one in (*likely[:SCORED_COLUMNS], *names)]
        ranked = sorted(scored, key=lambda pair: -self.scorer.worth(pair[1]))
        return ranked[:count] + [
            pair for pair in ranked[count:] if role == Role.OUTPUT and "names rows" in pair[0].traits
        ]

    def pointing(self, *tags: str) -> int:
        """Such cues, but not the 두 of 두 번째 or 두 배."""
        question = self.question
        numbers = (one for one in question.amounts if one.is_ordinal or one.unit in ("배", "달", "년"))
        return question.cued(*tags) & ~union(question.span(one.start, one.end).pieces for one in numbers)

    def is_glued_to_a_header(self, mention: Cue) -> bool:
        is_glued = self.question.pieces[mention.last].end not in self.question.sentence.breaks
        return (
            is_glued
            and self.question.pieces[mention.last].text.isdecimal()
            and any(link.pieces >> mention.last + 1 & 1 for link in self.links)
        )

    def is_finer_than_asked(self, one: Field) -> bool:
        """연도별, of a column of months."""
        spans = [Grain[tag.upper()] for tag in ("year", "quarter", "month") if tag in self.question.cues]
        return one.kind == "time" and bool(spans) and max(spans) < one.grain and not self.links[one.place].pieces

    @cached_property
    def described(self) -> int:
        """The adjectives that ask for a column which the table has, as 긴 does for 길이."""
        asked = union(self.links[one.place].asked for one in self.profile.of_kind("number"))
        return asked & self.question.cued("high", "low") & ~self.linked.in_asides

    def is_other_level(self, one: Field) -> bool:
        """시도 is asked for, another column has the provinces, and this one has not."""
        return (
            bool(self._levels_asked)
            and one.kind != "number"
            and not one.classes & self._levels_asked
            and not self.links[one.place].is_written
        )

    @cached_property
    def _levels_asked(self) -> set[str]:
        cells = union(one.pieces for one in self.linked.values if one.features[0] == "whole")
        asked = {level for level in PLACE_ENDINGS if self.question.cued(f"ask:{level}") & ~cells}
        return {
            level for level in asked if any(level in one.classes and one.distinct > 1 for one in self.profile.fields)
        }

    def reused(self, part: Part, read: int, kind: str) -> list[str]:
        """A feature for a part whose words another has taken."""
        pieces = part.claims[0][0] if part.claims else 0
        return [f"{kind}: words {'taken' if not pieces & ~read else 'shared'}"] if pieces & read else []

    @cached_property
    def asks(self) -> list[str]:
        wanted = (
            "ask:person",
            "ask:place",
            "ask:time",
            "ask:name",
            "ask:money",
            "how_much",
            "which",
            "count",
            "percent",
            "list",
            "whether",
        )
        return [tag for tag in wanted if tag in self.question.cues]

    @cached_property
    def wanted(self) -> set[str]:
        """The kinds of answer that its own words ask for; not those within a name, or the % of 30%."""
        question = self.question
        spent = self._quoted | union(question.span(one.start, one.end).pieces for one in question.amounts)
        time = question.cued("when") & ~spent & ~self.linked.said(["몇시간"])
        number = (question.cued("how_much") | self.linked.said(["몇"])) & ~spent
        found = {
            "time": time,
            "name": question.cued("which", "naming") & ~spent & ~time,
            "number": bool(_ASKS_A_FIGURE.search(question.sentence.text)) | number & ~time & ~question.cued("how"),
            "percent": question.cued("percent", "growth") & ~spent,
            "groups": question.cued("each") & ~spent,
        }
        return {name for name in found if found[name]}

    @cached_property
    def asks_whether(self) -> bool:
        """It ends in a verb, and is neither a request nor has a word such as 몇 or 어디."""
        text = self.question.sentence.text
        is_open = self.question.cued("which", "how_much", "how", "list") or _REQUEST.search(text[-12:])
        return not is_open and bool(_PREDICATE.search(text)) and not self._quoted >> len(self.question.pieces) - 1 & 1

    @cached_property
    def _quoted(self) -> int:
        """The pieces of the longer words that stand in a header, a cell or the title."""
        hits = (hit for hit in self.question.hits if hit.how == "written" and len(hit.text) > 1)
        return union(self.question.span(hit.edge.start, hit.edge.end).pieces for hit in hits)

    @cached_property
    def _named(self) -> tuple[int, int]:
        pieces = 0
        for link in self.links:
            pieces |= link.pieces
        return first_of(pieces), last_of(pieces)
