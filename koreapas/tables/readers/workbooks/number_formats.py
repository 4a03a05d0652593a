"""A value as Excel shows it under a number format, and the figure that stands behind that.

Thousands marks are left out: they say nothing, and a program can then read the cell as a number.
"""

import datetime
import operator
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from koreapas.tables.table import cell_text
from koreapas.text import tidy
from koreapas.values.figures import decimal_of, read_figure

MAX_SHOWN = 1e15  # beyond it Excel has no digits
MAX_DECIMALS = 12
PLAIN = ("", "General", "@")
# Those that a file names only by number.
BUILT_IN = {
    1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 17: "mmm-yy", 20: "h:mm", 21: "h:mm:ss",
    37: "#,##0;-#,##0", 38: "#,##0;-#,##0", 39: "#,##0.00;-#,##0.00", 40: "#,##0.00;-#,##0.00",
    41: '#,##0;-#,##0;"-"', 43: '#,##0.00;-#,##0.00;"-"', 46: "[h]:mm:ss",
}  # fmt: skip

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|General|G/표준|[eE][+-]|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) ?(-?\d+(?:\.\d+)?)\]")
_TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq, "<>": operator.ne}
_CURRENCY = re.compile(r"\[\$([^-\]]*)")
_PLACEHOLDERS = ("0", "#", "?")
_GENERAL = ("general", "g/표준")
_NOT_FOR_FIGURES = {"e+", "e-", "@", *"ymdhs"}  # shown plainly, as a fraction is


class Shown(NamedTuple):
    text: str
    exact: str = ""  # unrounded and signed, in the scale that is shown; empty if the text says as much


class Section(NamedTuple):
    """`"▲"#,##0.0%` has the prefix ▲, the whole places ###0, the decimal places 0, and the suffix %."""

    prefix: str
    whole: list[str]  # with any literals among them, as in 000-0000
    decimals: str
    suffix: str
    shift: int  # the power of ten by which the value is multiplied
    is_general: bool
    unit: str  # the suffix, if a figure can have it


def shown(value: Any, code: str) -> Shown:
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return Shown(_time_text(value, code))
    plain = Shown(cell_text(value))
    if not code or type(value) not in (int, float) or not abs(value) < MAX_SHOWN:
        return plain
    section, has_minus = _section_for(value, code)
    if section is None:
        return plain
    size = abs(decimal_of(value)).scaleb(section.shift)
    rounded = size if section.is_general else size.quantize(Decimal(1).scaleb(-len(section.decimals)), ROUND_HALF_UP)
    digits = f"{size.normalize():f}" if section.is_general else _digits(rounded, section)
    text = tidy(f"{'-' * (has_minus and rounded != 0)}{section.prefix}{digits}{section.suffix}")
    is_plain = digits and rounded == size and (value < 0) == text.startswith("-") and "△" not in text
    exact = "" if is_plain else f"{'-' * (value < 0)}{size.normalize():f}{section.unit}"
    return Shown(text, exact) if text else plain


def showing(code: str) -> Callable[[Any], tuple[str, str]]:
    """As `shown`, for a column of many values. It is quick for positive ones under a format such as 0.0%."""
    (condition, section), *others = _sections(code)
    is_simple = section and re.fullmatch(r"#*0\.0*", f"{section.prefix}{''.join(section.whole)}.{section.decimals}")
    if not section or not is_simple or section.prefix or "△" in code or condition or any(test for test, _ in others):
        return lambda value: shown(value, code)
    shift, unit, suffix = section.shift, section.unit, tidy(f"0{section.suffix}")[1:]
    step, zeros = Decimal(1).scaleb(-len(section.decimals)), f".{section.decimals}".rstrip(".")

    def show(value: Any) -> tuple[str, str]:
        if type(value) is not float or not 0 < value < MAX_SHOWN:
            return shown(value, code)
        if not shift and value.is_integer():
            return f"{int(value)}{zeros}{suffix}", ""
        size = decimal_of(value).scaleb(shift)
        rounded = size.quantize(step, ROUND_HALF_UP)
        return f"{rounded:f}{suffix}", "" if rounded == size else f"{size.normalize():f}{unit}"

    return show


def _section_for(value: float, code: str) -> tuple[Section | None, bool]:
    """And whether a minus sign goes before it, as it does unless the section is for negative values alone."""
    sections = _sections(code)
    if any(condition for condition, _ in sections):
        fitting = (one for test, one in sections if not test or _TESTS[test[0]](value, test[1]))
        return next(fitting, None), value < 0
    place = 1 if value < 0 else 2 if value == 0 else 0
    return (sections[place][1], False) if place < len(sections) else (sections[0][1], value < 0)


@lru_cache(maxsize=1024)
def _sections(code: str) -> list[tuple[tuple[str, float] | None, Section | None]]:
    parts: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            parts.append([])
        else:
            parts[-1].append(token)
    conditions = (next(filter(None, map(_CONDITION.fullmatch, tokens)), None) for tokens in parts)
    return [(found and (found[1], float(found[2])), _parse(tokens)) for found, tokens in zip(conditions, parts[:3])]


def _parse(tokens: list[str]) -> Section | None:
    lowered = [token.lower() for token in tokens]
    if _NOT_FOR_FIGURES & {*lowered} or {"/", "?"} <= {*tokens} or any(one.startswith("[dbnum") for one in lowered):
        return None
    places = [at for at, token in enumerate(lowered) if token in (*_PLACEHOLDERS, ".", *_GENERAL)]
    first, end = (places[0], places[-1] + 1) if places else (len(tokens), len(tokens))
    body, after = tokens[first:end], tokens[end:]
    point = body.index(".") if "." in body else len(body)
    whole, decimals = body[:point], "".join(one for one in body[point:] if one in _PLACEHOLDERS)[:MAX_DECIMALS]
    thousands = _leading_commas(after) + _leading_commas(whole[::-1])
    suffix = "".join(map(_literal, after[_leading_commas(after) :]))
    unit = suffix.strip(" )▲▼△▽↑↓")
    return Section(
        prefix="".join(map(_literal, tokens[:first])),
        whole=[one for one in whole if one != ","],
        decimals=decimals,
        suffix=suffix,
        shift=2 * tokens.count("%") - 3 * thousands,
        is_general=any(one in _GENERAL for one in lowered),
        unit=unit if read_figure(f"1{unit}") else "",
    )


def _leading_commas(tokens: list[str]) -> int:
    return next((at for at, token in enumerate(tokens) if token != ","), len(tokens))


def _literal(token: str) -> str:
    if token[0] == "[":  # a colour, a condition or a currency
        return found[1] if (found := _CURRENCY.match(token)) else ""
    return "" if token[0] in "_*" else token[1:-1] if token[0] == '"' else token[-1]


def _digits(size: Decimal, section: Section) -> str:
    if not section.whole and not section.decimals:
        return ""
    whole, _, decimals = f"{size:f}".partition(".")
    decimals = decimals.rstrip("0").ljust(len(section.decimals.rstrip("#?")), "0")
    places = "".join(one for one in section.whole if one in _PLACEHOLDERS)
    whole = whole.lstrip("0").zfill(len(places.lstrip("#?")) or bool(decimals))
    if len(places) < len(section.whole):
        left = list(whole)
        filled = [
            (left.pop() if left else "") if one in _PLACEHOLDERS else _literal(one) for one in section.whole[::-1]
        ]
        whole = "".join(left + filled[::-1])
    return f"{whole}.{decimals}" if decimals else whole


def _time_text(value: datetime.date | datetime.time | datetime.timedelta, code: str) -> str:
    """A date is written in one way whatever its format, but no finer than that shows it."""
    parts = _time_parts(code)
    if isinstance(value, datetime.date):
        if parts and "y" in parts and not parts & {"d", "h"}:
            return value.isoformat()[: 7 if "m" in parts else 4]
        return cell_text(value)
    if isinstance(value, datetime.time):
        value = datetime.timedelta(0, value.second, value.microsecond, 0, value.minute, value.hour)
    minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
    text = f"{'-' * (value.days < 0)}{minutes // 60:0{1 if '[' in code else 2}}:{minutes % 60:02}"
    return f"{text}:{seconds:02}" if seconds or "s" in parts or not parts else text


@lru_cache(maxsize=1024)
def _time_parts(code: str) -> set[str]:
    tokens = (token for token in _TOKEN.findall(code) if re.fullmatch(r"(?i)\[?[ymdhs]+]?", token))
    return {token.lower().strip("[]")[:1] for token in tokens}
