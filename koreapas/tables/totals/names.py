"""What a row's name says of it. How far a name is believed depends on what else it could mean."""

import re
from enum import IntEnum
from functools import lru_cache

from koreapas.values.folding import fold
from koreapas.values.texts import UNUSUAL_LETTER

MAX_NAME_LENGTH = 40


class Claim(IntEnum):
    NONE = 0
    POSSIBLE = 1  # 총액, 동부계 or 염소계: a total only if it adds up
    LIKELY = 2  # 전국 or 전체: a total if the table has rows that it could be the total of
    CERTAIN = 3  # 합계


# Any name with a claim has one of these, so that a long column need not be asked name by name.
CLAIMING = f"(?i)[계총합전]|평 *균|누적|요약|total|all|average|whole|sum|{UNUSUAL_LETTER}"

_SUM = r"(?:[합총소누] ?계|총 ?합 ?계?)"
_REMARK = r"(?: ?\([^()]*\))?:?"
_CERTAIN = re.compile(
    rf"(?:{_SUM}|계|총|.+[ (_](?:[합총소누] ?계|계|요약)\)?|.+(?<![종통결화복혼융조연])(?:합계|총계)"
    rf"|(?:grand |sub-? ?)totals?|.+ (?:sub)?totals?){_REMARK}"
)
_LIKELY = re.compile(
    rf"(?:전 ?[국체]|평 ?균|.+ (?:전체|평균)|(?:전체|전국)평균|총지수|전 ?산업"
    rf"|totals?|all|average|whole country){_REMARK}"
)
_POSSIBLE = re.compile(
    rf"(?:[총합].*|전 ?(?:체|국|산업|연령).*|.+(?:계|총액|총량|총수|누적|전체)|totals? .*|sum){_REMARK}"
)
# Words that only happen to begin or end as a total's name does.
_ORDINARY = re.compile(
    r"(?:총[무괄장리회각판재선독영기]|총학생|합[판천정덕성금격의창동숙병작주법리]|합기도).*"
    r"|.*(?:[염산수탄질요효불규]소|알칼리|인문|자연|이공|공학|의약|예체능|실업|전문|일반|특성화|온도|체온|체중|혈압|압력"
    r"|생태|산란|신경|순환|호흡기|소화기|[기시회설세단관체경한삼육영])계"
)
_NUMBERINGS = [
    re.compile(style)
    for style in (
        r"(?:[ⅠⅡⅢⅣⅤⅥⅦⅧⅨⅩⅪⅫ]+\.?|[IVX]+\.) ?\S", r"\d\d?\. ?[^\d\s]", r"\d\d?[.-]\d\d?\.? [^\d\s]",
        r"[가나다라마바사아자차카타파하]\. ?\S", r"\d\d?\) ?\S", r"[가나다라마바사아자차카타파하]\) ?\S",
        r"\(\d\d?\) ?\S", r"\([가나다라마바사아자차카타파하]\) ?\S", r"[①-⑳] ?\S", r"[□■] ?\S", r"[○ㅇ◦●] ?\S",
    )
]  # fmt: skip
_ANY_NUMBERING = re.compile("|".join(style.pattern for style in _NUMBERINGS))
_PART = re.compile(r"\(?(?:[그이] ?중 |[그이]중|of which).*|\([가-힣A-Za-z][^()]*\)")
_BULLET = re.compile(r"(?:[-·ㆍ└ㄴ┗>_] ?)+(?=[^\d\s])")
_NOTE = re.compile(
    r"[※*☞].*|\(?(?:주 ?\d* ?[):]|(?:자료|출처|단위|source|note) ?:).*|\W*이 ?하 ?여 ?백\W*", re.IGNORECASE
)
_PROVINCE = re.compile(
    r"(?:서울|부산|대구|인천|광주|대전|울산|세종|경기|강원|제주|전북|충청.|전라.|경상.)(?:특별|광역|도)\w*"
)

# Other ways to divide the rows that stand beside them.
TOWN_AND_COUNTRY = ("읍부", "면부", "동부", "읍면부", "시부", "군부")
_REGION_GROUP = re.compile(r"비?수도권|지방|(?:\d대 ?)?(?:특·?)?광역시|기타 ?지방|\d개 ?도")
OVERLAPPING = f"^(?:{'|'.join(TOWN_AND_COUNTRY)}|{_REGION_GROUP.pattern})$"


@lru_cache(maxsize=65536)
def claim_of(name: str) -> Claim:
    name = fold(name).strip("[]<>【】 ") if len(name) <= MAX_NAME_LENGTH else ""
    patterns = ((Claim.CERTAIN, _CERTAIN), (Claim.LIKELY, _LIKELY), (Claim.POSSIBLE, _POSSIBLE))
    claim = next((claim for claim, pattern in patterns if pattern.fullmatch(name)), Claim.NONE)
    return Claim.NONE if claim == Claim.POSSIBLE and _ORDINARY.fullmatch(name) else claim


def is_total_name(name: str) -> bool:
    return claim_of(name) >= Claim.LIKELY


def is_part_name(name: str) -> bool:
    return bool(_PART.fullmatch(name))


def bullet_width(name: str) -> int:
    found = _BULLET.match(name)
    return len(found[0].replace(" ", "")) if found else 0


def numbering_of(name: str) -> int | None:
    """Which of the styles Ⅰ., 1., 가., (1) and so on it begins with."""
    if not _ANY_NUMBERING.match(name):
        return None
    return next((style for style, pattern in enumerate(_NUMBERINGS) if pattern.match(name)), None)


def is_note(text: str) -> bool:
    return bool(_NOTE.fullmatch(text))


def is_province(name: str) -> bool:
    return bool(_PROVINCE.fullmatch(name))


def overlapping_groups(names: list[str]) -> set[str]:
    """Those of a column's names that stand for rows which it also lists."""
    others = [name for name in names if name not in TOWN_AND_COUNTRY and not is_total_name(name)]
    found = (
        {name for name in names if name in TOWN_AND_COUNTRY}
        if others and {"읍부", "면부", "읍면부"} & set(names)
        else set()
    )
    if any(name.startswith("서울") for name in names) and any(name.startswith("경기") for name in names):
        found |= {name for name in names if _REGION_GROUP.fullmatch(name)}
    return found
