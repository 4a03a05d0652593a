"""What the periods in questions and in names share: patterns for their parts, and the period that those make."""

import re
from collections.abc import Mapping

from koreapas.values.dates import MONTH_NAMES
from koreapas.values.periods import Grain, Period

MONTH_NAME = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTH_NAMES)
MONTH, DAY = r"(?P<month>1[0-2]|0?[1-9])", r"(?P<day>3[01]|[12]\d|0?[1-9])"


def parts_of(match: re.Match[str]) -> dict[str, str]:
    """A pattern cannot name two groups alike, so the second of a kind ends in an underscore."""
    return {name.rstrip("_"): text.lower() for name, text in match.groupdict().items() if text}


def period_of(year: int, parts: Mapping[str, str]) -> Period | None:
    month, grain = int(parts.get("month", 1)), Grain.MONTH if "month" in parts else Grain.YEAR
    if "name" in parts:
        month, grain = 1 + [name[:3] for name in MONTH_NAMES].index(parts["name"][:3]), Grain.MONTH
    elif "quarter" in parts:
        month, grain = 3 * int(parts["quarter"]) - 2, Grain.QUARTER
    elif "half" in parts:
        month, grain = 1 if parts["half"] == "상" else 7, Grain.HALF
    return Period.of(year, month, int(parts.get("day", 1)), Grain.DAY if "day" in parts else grain)
