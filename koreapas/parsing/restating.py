"""Words that only say what the table covers, or how long a range is: 17개 시도, 학생 다섯 명의, 5년 동안."""

import re
from itertools import pairwise

from koreapas.language.question import Question
from koreapas.parsing.bounds import bounds_of
from koreapas.parsing.parts import union
from koreapas.parsing.profile import Profile

_COUNTERS = ("개", "명", "곳", "개국", "개사", "개교", "개소", "과목", "가지")
_GOES_ON = re.compile(r"의|중|가운데|전체|모두|(?!순|만|알려|뽑|보여|[을를은는이가인씩])[가-힣]{1,4}")
_YEARS = ("년", "개년")


def restated_sizes(question: Question, profile: Profile) -> int:
    sizes = {profile.members, len(profile.family), *profile.member_counts}
    dated = [one.period.moment.year for one in question.times if one.period.has_year]
    spans = {last - first + 1 for first, last in pairwise(dated) if last > first}
    found = []
    for amount in (one for one in question.amounts if one.size > 2):
        mention = question.span(amount.start, amount.end)
        is_size = amount.unit in _COUNTERS and amount.size in sizes
        is_size = is_size and bool(_GOES_ON.match(question.sentence.text, amount.end))
        is_bound = any(one.prior > -0.5 for one in bounds_of(question, mention))
        is_top = question.cue_before(mention.first, "ranking", "high", "low", reach=3)
        if (is_size and not is_top and not is_bound) or (amount.unit in _YEARS and amount.size in spans):
            found.append(mention.pieces)
    return union(found)


def as_a_place(city: str) -> str:
    """A pattern that leaves out 서울대 and 서울역."""
    return f"{city}(?:특별시|광역시|시)?(?![대역])"
