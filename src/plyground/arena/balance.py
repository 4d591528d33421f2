"""What self-play says of a game: who is favoured, how long it lasts, and when it is decided.

The figures are given as JSON, as a table, and as one HTML page with plots and no script.
"""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from string import Template
from typing import Final, NamedTuple

from plyground.arena.batch import DRAW, WIN, Batch
from plyground.arena.results import Tally
from plyground.arena.statistics import Pentanomial, elo_of
from plyground.drawing.markup import Markup, report, side_by_side, table
from plyground.drawing.plots import PERCENT, WIDTH, Interval, Points, intervals, key, lines
from plyground.records.record import printable

# A game is looked at after 0%, 10% and so on of its plies.
STAGES: Final = 10
THINKING_FACTOR: Final = 4

_FIRST_MOVES_KEPT: Final = 10
_RANKS: Final = ("Best first move", "Second best", "Third best")
_UNKNOWN: Final = "-"
_LENGTH_BINS: Final = 20
_STAGE: Final = "Share of the game played (%)"


class Estimate(NamedTuple):
    """A share of the points, with its 95% interval and the number of games behind it."""

    score: float
    low: float
    high: float
    games: int


class Sample(NamedTuple):
    """The first moves, branching and leads that were measured in one batch of games."""

    first_moves: list[tuple[str, int] | None]  # for each game: the move, and whose it was
    choices: list[list[int]]  # by stage: the legal moves of all turns, and how many turns
    leads: list[list[bool]]  # for some games that were won: by stage, whether the winner led


@dataclass(frozen=True)
class Balance:
    """A game's self-play in figures. Plies include chance's. A stage is a tenth of a game."""

    game: str
    player: str
    sides: tuple[str, str]
    games: int
    first: int  # the games won by player 0
    second: int
    draws: int
    edge: Estimate  # player 0's share of the points
    mean_plies: float
    lengths: dict[int, int]  # the games by their plies
    mean_choices: float | None  # legal moves in a turn
    choices: list[float | None]  # the same by stage
    winner_leads: list[float]  # by stage: the share of won games in which the winner led
    decided: float | None  # the median share of a won game after which its winner always led
    first_moves: dict[str, Estimate]  # for whoever makes them, from the surest down
    thinking: Estimate | None  # of the player with four times the thinking, against the player
    random_plies: int
    cut_short: int  # games that reached the limit of plies, and count as draws
    forfeits: int
    seed: int

    def _repr_html_(self) -> str:
        return _notebook_report(self)


class BalanceTally:
    """The running totals of one game's self-play."""

    def __init__(self, varies: bool) -> None:
        self.match, self.thinking = Tally(), Tally()
        self._varies = varies
        self._points, self._lengths = Counter[int](), Counter[int]()
        self._pairs = [0] * (2 * WIN + 1)
        self._first_moves: dict[str, list[int]] = defaultdict(lambda: [0] * (2 * WIN + 1))
        self._first_move_games = Counter[str]()
        self._choices = [[0, 0] for _ in range(STAGES)]
        self._leads: list[list[bool]] = []

    def add(self, batch: Batch, sample: Sample) -> None:
        """Count a batch of self-play."""
        self.match.add(batch)
        self._lengths.update(batch.lengths)
        points = points_of_first(batch)
        self._points.update(points)
        for row in range(0, len(points), 2):
            _add_pair(self._pairs, points[row : row + 2])
            by_move = defaultdict(list)
            for made, won in zip(sample.first_moves[row : row + 2], points[row:], strict=False):
                if made:
                    by_move[made[0]].append(WIN - won if made[1] else won)
            for move, results in by_move.items():
                _add_pair(self._first_moves[move], results)
                self._first_move_games[move] += len(results)
        for total, (moves, turns) in zip(self._choices, sample.choices, strict=True):
            total[:] = total[0] + moves, total[1] + turns
        self._leads += sample.leads

    def result(
        self, game: str, player: str, sides: tuple[str, str], random_plies: int, seed: int
    ) -> Balance:
        """The figures so far. At least one game must have been counted."""
        games, more = self._points.total(), self.thinking
        first, draws = self._points[WIN], self._points[DRAW]
        # A game that a player is bound to repeat is no new evidence.
        evidence = Pentanomial.of(self._pairs, games if self._varies else self.match.distinct)
        moves, turns = map(sum, zip(*self._choices, strict=True))
        return Balance(
            game,
            player,
            sides,
            games,
            first,
            games - first - draws,
            draws,
            Estimate((first + draws / 2) / games, *evidence.interval(), games),
            sum(plies * count for plies, count in self._lengths.items()) / games,
            dict(sorted(self._lengths.items())),
            moves / turns if turns else None,
            [moves / turns if turns else None for moves, turns in self._choices],
            [statistics.fmean(stage) for stage in zip(*self._leads, strict=True)],
            statistics.median(map(_lasting_lead, self._leads)) / STAGES if self._leads else None,
            self._best_first_moves(),
            _estimate(more.evidence, more.total.games) if more.total.games else None,
            random_plies,
            self.match.cut_short,
            sum(self.match.forfeits),
            seed,
        )

    def _best_first_moves(self) -> dict[str, Estimate]:
        estimates = {
            move: _estimate(Pentanomial.of(pairs), self._first_move_games[move])
            for move, pairs in self._first_moves.items()
        }
        ranked = sorted(estimates, key=lambda move: (-estimates[move].low, -estimates[move].games))
        return {move: estimates[move] for move in ranked[:_FIRST_MOVES_KEPT]}


def points_of_first(batch: Batch) -> list[int]:
    """Player 0's `LOSS`, `DRAW` or `WIN` in each game."""
    return [WIN - int(digit) if row % 2 else int(digit) for row, digit in enumerate(batch.points)]


def _add_pair(counts: list[int], points: Sequence[int]) -> None:
    """Count a pair of games as one observation, since they share their dice and their opening."""
    counts[points[0] + points[-1]] += 1


def _estimate(evidence: Pentanomial, games: int) -> Estimate:
    return Estimate(evidence.score, *evidence.interval(), games)


def _lasting_lead(leads: Sequence[bool]) -> int:
    """The stage from which on the winner always led."""
    return max((stage + 1 for stage, is_ahead in enumerate(leads) if not is_ahead), default=0)


def to_json(result: Balance) -> dict[str, object]:
    """Every figure, under its field's name."""
    return vars(result) | {
        "edge": result.edge._asdict(),
        "thinking": result.thinking and result.thinking._asdict(),
        "first_moves": [
            {"move": move} | each._asdict() for move, each in result.first_moves.items()
        ],
    }


def rows_of(results: Sequence[Balance]) -> list[list[str]]:
    """A table with a label and a column for each game. A row that says nothing is left out."""
    columns = list(map(_facts, results))
    table = [[label, *(column[label] for column in columns)] for label in columns[0]]
    telling = (row for row in table if set(row[1:]) != {_UNKNOWN})
    return [list(map(printable, row)) for row in telling]


def _facts(result: Balance) -> dict[str, str]:
    def share(count: int) -> str:
        return f"{count:,} ({count / result.games:.1%})"

    edge, more = result.edge, result.thinking
    favoured = result.sides[0] if edge.low > 0.5 else result.sides[1] if edge.high < 0.5 else None
    best = [f"{move} at {_with_interval(each)}" for move, each in result.first_moves.items()]
    return {
        "Game": result.game,
        "Player": result.player,
        "Games": f"{result.games:,}",
        "First player wins": share(result.first),
        "Second player wins": share(result.second),
        "Draws": share(result.draws),
        "First player's score": _with_interval(edge),
        "Favoured": favoured or "neither, so far",
        "Plies": f"{result.mean_plies:.1f} ({min(result.lengths)} to {max(result.lengths)})",
        "Moves to choose from": _UNKNOWN
        if result.mean_choices is None
        else f"{result.mean_choices:.1f}",
        "Decided after": _UNKNOWN
        if result.decided is None
        else f"{result.decided:.0%} of the game",
        **dict(zip(_RANKS, best + [_UNKNOWN] * len(_RANKS), strict=False)),
        "More thinking scores": _with_interval(more) if more else _UNKNOWN,
        "More thinking, in Elo": f"{elo_of(more.score):+.0f}"
        if more and 0 < more.score < 1
        else _UNKNOWN,
        "Random opening plies": str(result.random_plies or _UNKNOWN),
        "Cut short, as draws": share(result.cut_short) if result.cut_short else _UNKNOWN,
        "Forfeits": share(result.forfeits) if result.forfeits else _UNKNOWN,
    }


def _with_interval(estimate: Estimate) -> str:
    return f"{estimate.score:.1%} ({estimate.low:.1%} to {estimate.high:.1%})"


def page(results: Sequence[Balance]) -> str:
    """A whole HTML page with the figures and their plots."""
    (_, *names), *rows = rows_of(results)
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


def _notebook_report(result: Balance) -> Markup:
    """The same figures and plots, for a notebook."""
    (_, name), *rows = rows_of([result])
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
