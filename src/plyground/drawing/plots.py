"""Plots as figures of HTML. Their text takes the colour of the page, light or dark."""

import math
from collections.abc import Sequence
from typing import Final, NamedTuple, TypeAlias

from plyground.drawing.markup import Markup, element, figure

Points: TypeAlias = list[tuple[float, float]]

WIDTH: Final = 460
PERCENT: Final = 100

_HEIGHT: Final = 240
_LEFT, _RIGHT, _TOP, _BOTTOM = 48, 20, 10, 42
_ROW, _LABELS = 24, 130
_LONGEST_LABEL: Final = 18
_TICKS: Final = 5
_COLOURS: Final = (
    *("#2a7fc9", "#d55e00", "#009e73", "#cc79a7"),
    *("#c99700", "#56b4e9", "#8e6bd6", "#888888"),
)
_GRID: Final = {"stroke": "currentColor", "opacity": 0.17}
_EVEN: Final = {"stroke": "currentColor", "stroke_dasharray": "3 3"}
_BAR: Final = 120


class Interval(NamedTuple):
    """One row of `intervals`: a share from 0 to 1, between its bounds."""

    series: int
    label: str
    score: float
    low: float
    high: float
    games: int


def _colour(series: int) -> str:
    return _COLOURS[series % len(_COLOURS)]


def key(series: int, name: str) -> Markup:
    """A name after a dot in the colour of its series."""
    style = "display:inline-block;width:10px;height:10px;margin-right:6px;border-radius:50%"
    return element("span", element("span", style=f"{style};background:{_colour(series)}"), name)


def bar(share: float) -> Markup:
    """A bar for a table's cell, which runs left or right from its middle for -1 to 1."""
    middle, length = _BAR / 2, abs(share) * _BAR / 2
    start, colour = (middle - length, _colour(1)) if share < 0 else (middle, _colour(0))
    return element(
        "svg",
        element("rect", x=start, y=2, width=length, height=10, fill=colour),
        _line(middle, 0, middle, 14, stroke="currentColor"),
        width=_BAR,
        height=14,
        style="vertical-align:middle",
        aria_hidden="true",
    )


def _ticks(highest: float) -> list[float]:
    """Round numbers from 0 to at least the highest."""
    rough = max(highest, 1) / _TICKS
    unit = 10 ** math.floor(math.log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
    return [step * count for count in range(math.ceil(max(highest, 1) / step) + 1)]


def _text(x: float, y: float, text: str, anchor: str = "middle") -> Markup:
    return element("text", text, x=x, y=y, text_anchor=anchor)


def _line(x1: float, y1: float, x2: float, y2: float, **stroke: object) -> Markup:
    return element("line", x1=x1, y1=y1, x2=x2, y2=y2, **stroke)


def _dot(series: int, x: float, y: float, tip: str) -> Markup:
    return element("circle", element("title", tip), cx=x, cy=y, r=3.5, fill=_colour(series))


def _plot(title: str, height: float, parts: Sequence[Markup]) -> Markup:
    drawing = element(
        "svg",
        *parts,
        viewBox=f"0 0 {WIDTH} {height}",
        role="img",
        aria_label=title,
        fill="currentColor",
        font_size=12,
    )
    return figure(title, drawing)


def lines(
    title: str,
    across: str,
    up: str,
    series: Sequence[Points],
    widest: float = 0,
    highest: float = 0,
) -> Markup:
    """A line for each series, on axes that start at 0. With no points there is no plot."""
    if not (points := [point for each in series for point in each]):
        return Markup()
    xs = _ticks(widest or max(x for x, _ in points))
    ys = _ticks(highest or max(y for _, y in points))
    floor, end = _HEIGHT - _BOTTOM, WIDTH - _RIGHT

    def place(x: float, y: float) -> tuple[float, float]:
        return _LEFT + (end - _LEFT) * x / xs[-1], floor - (floor - _TOP) * y / ys[-1]

    parts = [
        _text((_LEFT + end) / 2, _HEIGHT - 4, across),
        element("g", _text(-(floor + _TOP) / 2, 11, up), transform="rotate(-90)"),
        *(_text(place(x, 0)[0], floor + 17, f"{x:g}") for x in xs),
    ]
    for y in ys:
        level = place(0, y)[1]
        parts += [
            _line(_LEFT, level, end, level, **_GRID),
            _text(_LEFT - 6, level + 4, f"{y:g}", "end"),
        ]
    for index, each in enumerate(series):
        corners = " ".join("{:.1f},{:.1f}".format(*place(*point)) for point in each)
        stroke = {"fill": "none", "stroke": _colour(index), "stroke_width": 2}
        parts.append(element("polyline", points=corners, **stroke))
        parts += [_dot(index, *place(x, y), f"{x:g}: {y:.1f}") for x, y in each]
    return _plot(title, _HEIGHT, parts)


def intervals(title: str, rows: Sequence[Interval]) -> Markup:
    """Shares of the points with their 95% intervals. With no rows there is no plot."""
    if not rows:
        return Markup()
    floor, end = _TOP + _ROW * len(rows), WIDTH - _RIGHT

    def place(share: float) -> float:
        return _LABELS + (end - _LABELS) * share

    parts = [
        _text(place(0.5), floor + _BOTTOM - 4, "Share of the points (%), with its 95% interval")
    ]
    for share in (0, 0.25, 0.5, 0.75, 1):
        stroke = _EVEN if share == 0.5 else _GRID
        parts.append(_line(place(share), _TOP, place(share), floor, **stroke))
        parts.append(_text(place(share), floor + 17, f"{PERCENT * share:g}"))
    for row, (series, label, score, low, high, games) in enumerate(rows):
        level = _TOP + _ROW * (row + 0.5)
        short = label if len(label) <= _LONGEST_LABEL else f"…{label[1 - _LONGEST_LABEL :]}"
        parts += [
            _text(_LABELS - 8, level + 4, short, "end"),
            _line(place(low), level, place(high), level, stroke=_colour(series), stroke_width=2),
            _dot(series, place(score), level, f"{label}: {score:.1%} in {games:,} games"),
        ]
    return _plot(title, floor + _BOTTOM, parts)
