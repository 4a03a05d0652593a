"""Drawing a chart with Matplotlib, in a Korean font that is installed with it."""

import io
import math
import threading
import warnings
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from textwrap import fill

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.ticker import FuncFormatter

from koreapas.charts.chart import MARK, Chart
from koreapas.text import printable

WIDTH, LINE_HEIGHT, BAR_HEIGHT, FRAME_HEIGHT = 7.5, 4.2, 0.3, 1.6  # inches
MAX_TICKS, MAX_MARKED_POINTS, MAX_LABELLED_POINTS = 12, 60, 14
TITLE_LETTERS, LABEL_LETTERS, SOURCE_LETTERS = 42, 24, 90
COLOURS = ["#2563a8", "#e08214", "#2a9d6f", "#c2403d", "#7b5ea7", "#8c6d46", "#d16ba5", "#5f6b7a"]
GREY = "#566070"
_SCALES = ((1e12, 1e12, "조"), (1e8, 1e8, "억"), (1e5, 1e4, "만"))  # each with the least that it is used for
_FONT_PACKAGE = "koreanize_matplotlib"
_SETTINGS_LOCK = threading.Lock()  # Matplotlib's settings are global


@cache
def _font(name: str) -> FontProperties:
    """Importing its package would change the caller's own charts too."""
    if not (package := find_spec(_FONT_PACKAGE)) or not package.origin:
        raise ModuleNotFoundError(name=_FONT_PACKAGE)
    fontManager.addfont(path := Path(package.origin).with_name("fonts") / f"{name}.ttf")
    return FontProperties(fname=path)


def draw(chart: Chart, format: str) -> bytes:
    settings = {
        "font.family": [_font("NanumGothic").get_name(), "DejaVu Sans"],
        "axes.unicode_minus": False,
        "text.parse_math": False,  # $5 and $6 is no formula
        "text.usetex": False,
        "svg.fonttype": "path",
    }
    with _SETTINGS_LOCK, matplotlib.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        bars = len(chart.labels) * len(chart.series)
        height = LINE_HEIGHT if chart.kind == "line" else FRAME_HEIGHT + BAR_HEIGHT * min(bars, 80)
        figure = Figure((WIDTH, height), layout="constrained")
        axes = figure.add_subplot()
        marks = (_lines if chart.kind == "line" else _bars)(chart, axes)
        _frame(chart, figure, axes, marks)
        stream, maker = io.BytesIO(), "Creator" if format == "svg" else "Software"
        metadata = {maker: MARK, "Title": printable(chart.title), "Description": printable(_described(chart))}
        figure.savefig(stream, format=format, dpi=160, metadata=metadata)
    return stream.getvalue()


def _described(chart: Chart) -> str:
    return " · ".join(filter(None, [chart.unit and f"단위: {chart.unit}", chart.source and f"자료: {chart.source}"]))


def _short(text: str, letters: int) -> str:
    text = printable(text)
    return text if len(text) <= letters else f"{text[: letters - 1]}…"


def _number(value: float) -> str:
    return "" if math.isnan(value) else f"{value:,.{4 if abs(value) < 1 else 2}f}".rstrip("0").rstrip(".")


def _tick(value: float, _: object) -> str:
    size, word = next(((size, word) for least, size, word in _SCALES if abs(value) >= least), (1, ""))
    return _number(value / size) + word


def _lines(chart: Chart, axes: Axes) -> list:
    count, marks = len(chart.labels), []
    for values, colour in zip(chart.series.values(), COLOURS):
        points = np.array(values, dtype=float)
        marks += axes.plot(points, color=colour, marker="o" if count <= MAX_MARKED_POINTS else "", markersize=4)
        for place, value in enumerate(points) if len(chart.series) == 1 and count <= MAX_LABELLED_POINTS else ():
            label = _tick(float(f"{value:.4g}"), None) if count > MAX_TICKS // 2 else _number(value)
            axes.annotate(label, (place, value), (0, 7), textcoords="offset points", ha="center", size=8)
    ticks = range(0, count, math.ceil(count / MAX_TICKS))
    labels = [_short(chart.labels[place], LABEL_LETTERS) for place in ticks]
    is_crowded = sum(map(len, labels)) > 60
    axes.set_xticks(ticks, labels, rotation=35 * is_crowded, ha="right" if is_crowded else "center")
    axes.yaxis.set_major_formatter(FuncFormatter(_tick))
    axes.grid(axis="y", color="#e3e7ec")
    axes.margins(y=0.15)
    return marks


def _bars(chart: Chart, axes: Axes) -> list:
    places, thickness, marks = np.arange(len(chart.labels)), 0.72 / len(chart.series), []
    for number, (values, colour) in enumerate(zip(chart.series.values(), COLOURS)):
        lengths = np.array(values, dtype=float)
        bars = axes.barh(places + thickness * (number - (len(chart.series) - 1) / 2), lengths, thickness, color=colour)
        axes.bar_label(bars, [*map(_number, lengths)], padding=3, size=8.5)
        marks.append(bars)
    axes.set_yticks(places, [_short(label, LABEL_LETTERS) for label in chart.labels])
    axes.invert_yaxis()
    axes.xaxis.set_major_formatter(FuncFormatter(_tick))
    axes.grid(axis="x", color="#e3e7ec")
    axes.margins(x=0.18)
    return marks


def _frame(chart: Chart, figure: Figure, axes: Axes, marks: list) -> None:
    figure.suptitle(
        fill(_short(chart.title, 3 * TITLE_LETTERS), TITLE_LETTERS),
        x=0.015,
        ha="left",
        fontproperties=_font("NanumGothicBold"),
        size=13,
    )
    names = [_short(name, LABEL_LETTERS) for name in chart.series]
    if len(names) > 1:
        axes.legend(marks, names, frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    remarks = [
        names[0].replace(f"({chart.unit})", "") * (len(names) == 1),
        chart.unit and f"(단위: {printable(chart.unit)})",
    ]
    axes.set_title(" ".join(filter(None, remarks)), loc="right", size=9, color=GREY)
    cut = f"전체 {len(chart.labels) + chart.left_out:,}개 중 처음 {len(chart.labels)}개" * bool(chart.left_out)
    undrawn = chart.undrawn and f"그리지 않은 열: {_short(', '.join(chart.undrawn), SOURCE_LETTERS)}"
    notes = filter(None, [cut, undrawn or "", chart.source and f"자료: {_short(chart.source, SOURCE_LETTERS)}"])
    figure.supxlabel(" · ".join(notes), x=0.015, ha="left", size=8, color=GREY)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_axisbelow(True)
