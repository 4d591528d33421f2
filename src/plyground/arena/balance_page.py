"""The figures of `balance` as one HTML page with plots. It has no script, and stands alone."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from pathlib import Path
from string import Template
from typing import Final, TypeAlias

from plyground.arena import balance_report
from plyground.arena.balance import STAGES, Balance, Estimate

_Points: TypeAlias = list[tuple[float, float]]

_WIDTH, _HEIGHT = 460, 240
_LEFT, _RIGHT, _TOP, _BOTTOM = 48, 20, 10, 42
_ROW, _LABELS = 24, 130
_LONGEST_LABEL: Final = 18
_TICKS: Final = 5
_LENGTH_BINS: Final = 20
_PERCENT: Final = 100
_STAGE: Final = "Share of the game played (%)"


def page(results: Sequence[Balance]) -> str:
    """The whole page."""
    (_, *names), *rows = balance_report.rows(results)
    keys = [f'<span class="key s{index}"></span>{escape(name)}' for index, name in enumerate(names)]
    head = "".join(f'<th scope="col">{key}</th>' for key in keys)
    body = "".join(
        f'<tr><th scope="row">{escape(label)}</th>'
        f"{''.join(f'<td>{escape(cell)}</td>' for cell in cells)}</tr>"
        for label, *cells in rows
    )
    return Template(Path(__file__).with_name("balance.html").read_text("utf-8")).substitute(
        title=escape(f"Balance of {', '.join(names)}"),
        seed=results[0].seed,
        table=f"<thead><tr><td></td>{head}</tr></thead><tbody>{body}</tbody>",
        legend=" ".join(f"<span>{key}</span>" for key in keys) if len(keys) > 1 else "",
        plots="\n".join(_plots(results)),
    )


def _plots(results: Sequence[Balance]) -> Iterator[str]:
    def by_game(estimates: Sequence[Estimate | None]) -> list[tuple[int, str, Estimate]]:
        found = enumerate(zip(results, estimates, strict=True))
        return [(index, result.game, each) for index, (result, each) in found if each]

    yield _intervals("The first player's score", by_game([each.edge for each in results]))
    yield _intervals("The score of more thinking", by_game([each.thinking for each in results]))
    # Bins of an odd width would show mostly that one side wins more often than the other.
    longest = max(max(each.lengths) for each in results)
    width = 2 * math.ceil(longest / _LENGTH_BINS / 2) if longest > _LENGTH_BINS else 1
    lengths = [_histogram(each.lengths, width) for each in results]
    yield _lines("The length of a game", "Plies", "Games (%)", lengths)
    choices = [_by_stage(each.choices, middle=True) for each in results]
    yield _lines("Moves to choose from", _STAGE, "Legal moves", choices, _PERCENT)
    leads = [_by_stage([_PERCENT * share for share in each.winner_leads]) for each in results]
    yield _lines("How often the winner already leads", _STAGE, "Won games (%)", leads, _PERCENT)
    for index, result in enumerate(results):
        moves = [(index, move, each) for move, each in result.first_moves.items()]
        if len(moves) > 1:
            yield _intervals(f"The best first moves in {result.game}", moves)


def _by_stage(values: Sequence[float | None], *, middle: bool = False) -> _Points:
    stages = ((stage + middle / 2, value) for stage, value in enumerate(values))
    return [(_PERCENT * stage / STAGES, value) for stage, value in stages if value is not None]


def _histogram(lengths: Mapping[int, int], width: int) -> _Points:
    bins = Counter[int]()
    for plies, games in lengths.items():
        bins[plies // width] += games
    return [
        (at * width + (width - 1) / 2, _PERCENT * bins[at] / bins.total())
        for at in range(min(bins), max(bins) + 1)
    ]


def _ticks(highest: float) -> list[float]:
    """Round numbers from 0 to at least the highest."""
    rough = max(highest, 1) / _TICKS
    unit = 10 ** math.floor(math.log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
    return [step * count for count in range(math.ceil(max(highest, 1) / step) + 1)]


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'


def _line(kind: str, x1: float, y1: float, x2: float, y2: float) -> str:
    return f'<path class="{kind}" d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}"/>'


def _dot(series: int, x: float, y: float, tip: str) -> str:
    place = f'cx="{x:.1f}" cy="{y:.1f}"'
    return f'<circle class="s{series}" {place} r="3.5"><title>{escape(tip)}</title></circle>'


def _figure(title: str, height: float, parts: Sequence[str]) -> str:
    return (
        f'<figure><figcaption>{escape(title)}</figcaption><svg viewBox="0 0 {_WIDTH} {height}" '
        f'role="img" aria-label="{escape(title)}">{"".join(parts)}</svg></figure>'
    )


def _lines(title: str, across: str, up: str, series: Sequence[_Points], widest: float = 0) -> str:
    if not (points := [point for each in series for point in each]):
        return ""
    xs, ys = _ticks(widest or max(x for x, _ in points)), _ticks(max(y for _, y in points))
    floor, end = _HEIGHT - _BOTTOM, _WIDTH - _RIGHT

    def place(x: float, y: float) -> tuple[float, float]:
        return _LEFT + (end - _LEFT) * x / xs[-1], floor - (floor - _TOP) * y / ys[-1]

    parts = [
        _text((_LEFT + end) / 2, _HEIGHT - 4, across),
        f'<g transform="rotate(-90)">{_text(-(floor + _TOP) / 2, 11, up)}</g>',
        *(_text(place(x, 0)[0], floor + 17, f"{x:g}") for x in xs),
    ]
    for y in ys:
        level = place(0, y)[1]
        parts += [
            _line("grid", _LEFT, level, end, level),
            _text(_LEFT - 6, level + 4, f"{y:g}", "end"),
        ]
    for index, each in enumerate(series):
        corners = " ".join("{:.1f},{:.1f}".format(*place(*point)) for point in each)
        parts.append(f'<polyline class="s{index}" points="{corners}"/>')
        parts += [_dot(index, *place(x, y), f"{x:g}: {y:.1f}") for x, y in each]
    return _figure(title, _HEIGHT, parts)


def _intervals(title: str, rows: Sequence[tuple[int, str, Estimate]]) -> str:
    if not rows:
        return ""
    floor, end = _TOP + _ROW * len(rows), _WIDTH - _RIGHT

    def place(share: float) -> float:
        return _LABELS + (end - _LABELS) * share

    parts = [
        _text(place(0.5), floor + _BOTTOM - 4, "Share of the points (%), with its 95% interval")
    ]
    for share in (0, 0.25, 0.5, 0.75, 1):
        parts.append(
            _line("even" if share == 0.5 else "grid", place(share), _TOP, place(share), floor)
        )
        parts.append(_text(place(share), floor + 17, f"{_PERCENT * share:g}"))
    for row, (series, label, (score, low, high, games)) in enumerate(rows):
        level = _TOP + _ROW * (row + 0.5)
        short = label if len(label) <= _LONGEST_LABEL else f"…{label[1 - _LONGEST_LABEL :]}"
        parts += [
            _text(_LABELS - 8, level + 4, short, "end"),
            _line(f"s{series}", place(low), level, place(high), level),
            _dot(series, place(score), level, f"{label}: {score:.1%} in {games:,} games"),
        ]
    return _figure(title, floor + _BOTTOM, parts)
