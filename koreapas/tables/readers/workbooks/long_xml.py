"""A long sheet's XML without its usual cells, so that only the few others are looked at in Python."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

LONG_BYTES = 1_500_000  # from which polars repays the time that importing it takes
SAMPLE_BYTES = 100_000
MAX_SHAPES = 500  # of cells' tags, beyond which the pattern is slow

_TAG = re.compile(rb'<c r="([A-Z]+)(\d+)"((?: [st]="\w+")*)>')
_STYLE = re.compile(rb' s="(\d+)"')
_CONTENT = r"(?:(?:<f[^>]*/>|<f[^>]*>[^<]*</f>)?<v>[^<]+</v>|<is><t[^>]*>[^<]*</t></is>)</c>"
_BLANK = r'<c r="[A-Z]+[0-9]+"(?: [st]="[0-9a-z]+")*/>'
_VISIBLE_ROW = r'<row r="[0-9]+"(?: (?:[a-gi-z][A-Za-z0-9:]*|ht)="[^"]*"| hidden="(?:0|false)")*>|</row>'


class Thinned(NamedTuple):
    xml: bytes
    formats: dict[bytes, str]  # of the cells that are gone, by their column's letters
    last_row: int  # none of them is in a row with twice that number


def thinned(xml: bytes, styles: Sequence[tuple[str, int]]) -> Thinned:
    """`styles` has each one's number format and indent."""
    whole, end = Thinned(xml, {}, 0), xml.rfind(b"</c>")
    if end < LONG_BYTES or not (last := _TAG.match(xml, xml.rfind(b"<c ", 0, end))):
        return whole
    usual = _usual_tags(xml[end // 2 : end // 2 + SAMPLE_BYTES], styles)
    row = _up_to(last[2].decode())
    shapes = [f'{letters.decode()}{row}"{rest.decode()}' for letters, (_, own) in usual.items() for rest in own]
    if not 0 < len(shapes) <= MAX_SHAPES:
        return whole

    import polars as pl

    pattern = f'(?:<c r="(?:{"|".join(shapes)})>{_CONTENT}|{_BLANK}|{_VISIBLE_ROW})+'
    try:
        pieces = pl.Series(_pieces(xml), dtype=pl.Binary).cast(pl.String)
    except pl.exceptions.PolarsError:  # it is not UTF-8
        return whole
    # Telling that a piece is all usual takes a third of the time of removing its cells.
    left = pieces.filter(~pieces.str.contains(f"^{pattern}$")).str.replace_all(pattern, "")
    return Thinned("".join(left).encode(), {letters: code for letters, (code, _) in usual.items()}, int(last[2]))


def _pieces(xml: bytes) -> list[bytes]:
    """Of whole rows."""
    cuts = sorted({0, len(xml), *(xml.find(b"<row ", at) for at in range(0, len(xml), SAMPLE_BYTES))} - {-1})
    return [xml[start:end] for start, end in pairwise(cuts)]


def _usual_tags(sample: bytes, styles: Sequence[tuple[str, int]]) -> dict[bytes, tuple[str, list[bytes]]]:
    """For each column, its commonest number format, and the attributes of the cells that have it."""
    found: dict[bytes, dict[str, Counter[bytes]]] = defaultdict(lambda: defaultdict(Counter))
    for letters, _, rest in _TAG.findall(sample):
        style = int(own[1]) if (own := _STYLE.search(rest)) else len(styles)
        code, indent = styles[style] if style < len(styles) else ("", 0)
        if not indent and b't="e"' not in rest:
            found[letters][code][rest] += 1
    commonest = {letters: max(own.items(), key=lambda item: item[1].total()) for letters, own in found.items()}
    return {letters: (code, [*tags]) for letters, (code, tags) in commonest.items()}


def _up_to(number: str) -> str:
    """A pattern for the numbers with fewer digits, or with as many and no greater first one."""
    return f"[0-{number[0]}]?[0-9]{{0,{len(number) - 1}}}"
