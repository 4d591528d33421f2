"""The figures of `balance` as one HTML page with plots. It has no script, and stands alone."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from pathlib import Path
from string import Template
from typing import Final

from plyground.arena import balance_report
from plyground.arena.balance import STAGES, Balance, Estimate
from plyground.drawing.markup import Markup, report, side_by_side, table
from plyground.drawing.plots import PERCENT, WIDTH, Interval, Points, intervals, key, lines

_LENGTH_BINS: Final = 20
_STAGE: Final = "Share of the game played (%)"


def page(results: Sequence[Balance]) -> str:
    """The whole page."""
    (_, *names), *rows = balance_report.rows(results)
    keys = [key(index, name) for index, name in enumerate(names)]
    head = "".join(f'<th scope="col">{each}</th>' for each in keys)
    body = "".join(
        f'<tr><th scope="row">{escape(label)}</th>'
        f"{''.join(f'<td>{escape(cell)}</td>' for cell in cells)}</tr>"
        for label, *cells in rows
    )
    return Template(Path(__file__).with_name("balance.html").read_text("utf-8")).substitute(
        title=escape(f"Balance of {', '.join(names)}"),
        seed=results[0].seed,
        table=f"<thead><tr><td></td>{head}</tr></thead><tbody>{body}</tbody>",
        legend=" ".join(keys) if len(keys) > 1 else "",
        plots="\n".join(f'<div class="plot">{each}</div>' for each in _plots(results) if each),
    )


def fragment(result: Balance) -> Markup:
    """The same figures and plots, for a notebook."""
    (_, name), *rows = balance_report.rows([result])
    return report(
        f"Balance of {name}", table(rows, headed=False), side_by_side(_plots([result]), WIDTH)
    )


def _plots(results: Sequence[Balance]) -> Iterator[Markup]:
    def by_game(estimates: Sequence[Estimate | None]) -> list[Interval]:
        found = enumerate(zip(results, estimates, strict=True))
        return [Interval(index, result.game, *each) for index, (result, each) in found if each]

    yield intervals("The first player's score", by_game([each.edge for each in results]))
    yield intervals("The score of more thinking", by_game([each.thinking for each in results]))
    # Bins of an odd width would show mostly that one side wins more often than the other.
    longest = max(max(each.lengths) for each in results)
    width = 2 * math.ceil(longest / _LENGTH_BINS / 2) if longest > _LENGTH_BINS else 1
    lengths = [_histogram(each.lengths, width) for each in results]
    yield lines("The length of a game", "Plies", "Games (%)", lengths)
    choices = [_by_stage(each.choices, middle=True) for each in results]
    yield lines("Moves to choose from", _STAGE, "Legal moves", choices, PERCENT)
    leads = [_by_stage([PERCENT * share for share in each.winner_leads]) for each in results]
    yield lines("How often the winner already leads", _STAGE, "Won games (%)", leads, PERCENT)
    for index, result in enumerate(results):
        moves = [Interval(index, move, *each) for move, each in result.first_moves.items()]
        if len(moves) > 1:
            yield intervals(f"The best first moves in {result.game}", moves)


def _by_stage(values: Sequence[float | None], *, middle: bool = False) -> Points:
    stages = ((stage + middle / 2, value) for stage, value in enumerate(values))
    return [(PERCENT * stage / STAGES, value) for stage, value in stages if value is not None]


def _histogram(lengths: Mapping[int, int], width: int) -> Points:
    bins = Counter[int]()
    for plies, games in lengths.items():
        bins[plies // width] += games
    return [
        (at * width + (width - 1) / 2, PERCENT * bins[at] / bins.total())
        for at in range(min(bins), max(bins) + 1)
    ]
