"""A list of places has each before its districts, even where rates or rounding keep them from adding up."""

from collections.abc import Callable, Sequence

import numpy as np

from koreapas.tables.totals.names import is_province
from koreapas.tables.totals.sums import MIN_PATTERN, Span
from koreapas.values.regions import DISTRICT_ENDINGS

NEARLY = 0.01
FITTING_SHARE = 0.8  # of the provinces
BRANCH_OFFICE = "출장소"


def places_with_districts(written: Sequence[str], figures: np.ndarray, summed: dict[int, Span]) -> dict[int, Span]:
    """`summed` has those that do add up."""
    names = [name.partition("(")[0].strip() for name in written]
    extended = _followed(names, _extends)
    if len(summed.keys() & extended.keys()) >= MIN_PATTERN:
        return extended
    cities, provinces = _followed(names, _is_ward_of), _followed(names, _is_district_of)
    found = {row: span for row, span in cities.items() if _is_near_sum(figures[row], figures[slice(*span)])}
    # A province's own office is listed in the same way, and is then neither their sum nor their mean.
    fitting = sum(_is_sum_or_mean(figures[row], figures[slice(*span)]) for row, span in provinces.items())
    return found | provinces if fitting >= max(MIN_PATTERN, FITTING_SHARE * len(provinces)) else found


def _extends(place: str, name: str) -> bool:
    """서울특별시, and then 서울특별시 종로구."""
    return name.startswith(f"{place} ")


def _is_district_of(place: str, name: str) -> bool:
    return name.endswith((*DISTRICT_ENDINGS, BRANCH_OFFICE)) and is_province(place) and not is_province(name)


def _is_ward_of(place: str, name: str) -> bool:
    is_its_office = name.startswith(place) and name.endswith(BRANCH_OFFICE)
    return place.endswith("시") and (name.endswith("구") or is_its_office)


def _followed(names: Sequence[str], is_within: Callable[[str, str], bool]) -> dict[int, Span]:
    spans = {}
    for row, place in enumerate(names):
        end = row + 1
        while end < len(names) and is_within(place, names[end]):
            end += 1
        if end > row + 1:
            spans[row] = Span(row + 1, end)
    return spans


def _is_near_sum(own: np.ndarray, parts: np.ndarray) -> bool:
    return bool(len(parts) > 1 and own.any() and (np.abs(parts.sum(axis=0) - own) <= NEARLY * own).mean() >= 0.5)


def _is_sum_or_mean(own: np.ndarray, parts: np.ndarray) -> bool:
    """A city and its wards may both be among the parts, so their sum may be up to twice as large."""
    total, is_within = parts.sum(axis=0), (parts.min(axis=0) <= own) & (own <= parts.max(axis=0))
    return (is_within | ((own >= total / 2) & (own <= total * (1 + NEARLY)))).mean() >= 0.5
