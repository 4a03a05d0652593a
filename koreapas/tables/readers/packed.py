"""Several rows that were typed as the lines of one row's cells."""

from collections.abc import Iterator, Mapping, Sequence

from koreapas.tables.readers.lines import Line, is_missing, is_number
from koreapas.values.figures import read_figure


def unpacked(lines: list[Line], breaks: Mapping[tuple[int, int], Sequence[str]]) -> list[Line]:
    rows = {row for row, _ in breaks}
    return (
        [own for line in lines for own in (_rows(line, breaks) if line.number in rows else [line])] if rows else lines
    )


def _is_figure(text: str) -> bool:
    return is_number(text) or is_missing(text) or (text[:1].isdecimal() and read_figure(text) is not None)


def _rows(line: Line, breaks: Mapping[tuple[int, int], Sequence[str]]) -> Iterator[Line]:
    parts = {
        at: list(breaks[line.number, at]) for at, text in enumerate(line.own) if text and (line.number, at) in breaks
    }
    if len({*map(len, parts.values())}) > 1:  # blank lines may only be spacing
        without = {at: [*filter(None, own)] for at, own in parts.items()}
        parts = without if len({*map(len, without.values())}) < len({*map(len, parts.values())}) else parts
    figures = [own for own in parts.values() if all(map(_is_figure, own)) and any(own)]
    count = len(figures[0]) if figures else 0
    is_rate = count == 2 and all(own[-1].startswith("(") or is_missing(own[-1]) for own in figures)
    aligned = {at: own for at, own in parts.items() if len(own) == count}
    if count < 2 or is_rate or len(aligned) < 2 or any(len(own) != count for own in figures):
        yield line
        return
    for place in range(count):
        # A name goes with each row. A single figure is counted once.
        cells = [
            aligned[at][place] if at in aligned else "" if place and at and is_number(text) else text
            for at, text in enumerate(line.cells)
        ]
        if any(own[place] for own in aligned.values()):
            yield Line(line.number, cells, cells, line.after_gap and not place)
