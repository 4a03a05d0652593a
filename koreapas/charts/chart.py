"""What is drawn of a result, and the files that it is saved as."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

from koreapas.atomic import atomic
from koreapas.errors import KoreapasError
from koreapas.extras import naming_extras
from koreapas.outputs import check_output
from koreapas.query.result import ResultColumn

FORMATS = ("svg", "png", "html")
MAX_BARS, MAX_SERIES = 40, 8
MARK = "KOreaPAS chart 1"  # in each file's metadata
MARKED_WITHIN = 1 << 14  # bytes

Series = dict[str, list[float | None]]


@dataclass(frozen=True)
class Chart:
    """A line for periods; otherwise bars, in the result's order."""

    kind: str  # "line" or "bar"
    title: str
    labels: list[str]
    series: Series  # a value for each label
    unit: str
    source: str
    left_out: int = 0  # rows beyond the last bar
    undrawn: tuple[str, ...] = ()  # figures in another unit, or beyond the last series

    @classmethod
    def of(cls, columns: Sequence[ResultColumn], title: str, source: str, is_ranked: bool) -> "Chart":
        figures = [one for one in columns if one.is_figure]
        keys = [one for one in columns if not one.is_figure]
        if not figures or not figures[0].texts:
            raise KoreapasError("the answer has no figures, so there is nothing to draw")
        names = [one.name for one in figures]
        figures = [one for one in figures if one.unit == figures[-1].unit][:MAX_SERIES]  # one axis has one unit
        undrawn = tuple(name for name in names if all(name != one.name for one in figures))
        time = next((one for one in keys if one.kind.is_time and len(set(one.texts)) > 1), None)
        if time and not is_ranked and (lines := _lines(time, [one for one in keys if one is not time], figures)):
            return cls("line", title, *lines, figures[0].unit, source, undrawn=undrawn)
        labels = _joined(keys, len(figures[0].texts))
        series: Series = {one.name: one.numbers[:MAX_BARS] for one in figures}
        return cls(
            "bar", title, labels[:MAX_BARS], series, figures[0].unit, source, max(0, len(labels) - MAX_BARS), undrawn
        )

    def render(self, format: str) -> bytes:
        """As svg, png or html. None of them needs a font or a network to be shown."""
        if format == "html":
            title, picture = escape(self.title), self._repr_svg_()
            head = f'<meta charset="utf-8"><meta name="generator" content="{MARK}"><title>{title}</title>'
            style = "<style>svg { max-width: 100%; height: auto }</style>"
            return f'<!doctype html><html lang="ko">{head}{style}{picture}</html>'.encode()
        with naming_extras():
            from koreapas.charts.drawing import draw

            return draw(self, format)

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Its ending gives the format. Without `overwrite`, only another of our charts is replaced."""
        path = Path(path).expanduser()
        check_output(path, is_chart, (), overwrite)
        content = self.render(format_of(path))
        with atomic(path) as scratch:
            scratch.write_bytes(content)

    def _repr_svg_(self) -> str:
        picture = self.render("svg").decode()
        return picture[picture.index("<svg") :]


def format_of(path: Path) -> str:
    if (format := path.suffix.lower().lstrip(".")) not in FORMATS:
        raise KoreapasError(f"the chart {path} must end in .svg, .png or .html")
    return format


def is_chart(path: Path) -> bool:
    with path.open("rb") as stream:
        return MARK.encode() in stream.read(MARKED_WITHIN)


def _joined(keys: Sequence[ResultColumn], count: int) -> list[str]:
    return [" / ".join(one.texts[row] for one in keys) for row in range(count)]


def _lines(
    time: ResultColumn, others: Sequence[ResultColumn], figures: Sequence[ResultColumn]
) -> tuple[list[str], Series] | None:
    """One for each figure, or for each name beside the periods. None if a period would have two values."""
    labels = [*dict.fromkeys(text for _, text in sorted(zip((one or 0 for one in time.numbers), time.texts)))]
    points: dict[str, dict[str, float | None]] = {}
    for one in figures:
        for period, name, value in zip(time.texts, _joined(others, len(time.texts)), one.numbers):
            line = points.setdefault(" ".join(filter(None, [name, one.name * (len(figures) > 1 or not name)])), {})
            if period in line or len(points) > MAX_SERIES:
                return None
            line[period] = value
    return labels, {name: [*map(line.get, labels)] for name, line in points.items()}
