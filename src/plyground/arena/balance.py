"""What self-play says of a game: who is favoured, how long it lasts, and when it is decided."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

from plyground.arena.batch import DRAW, WIN, Batch
from plyground.arena.results import Tally
from plyground.arena.statistics import Evidence

# A game is looked at after 0%, 10% and so on of its plies.
STAGES: Final = 10
THINKING_FACTOR: Final = 4

_FIRST_MOVES_KEPT: Final = 10


class Estimate(NamedTuple):
    """A share of the points, with its 95% interval and the number of games behind it."""

    score: float
    low: float
    high: float
    games: int


class Sample(NamedTuple):
    """What was seen in the games of one batch."""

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
        from plyground.arena.balance_page import fragment

        return fragment(self)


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
        evidence = Evidence.of(self._pairs, games if self._varies else self.match.distinct)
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
            move: _estimate(Evidence.of(pairs), self._first_move_games[move])
            for move, pairs in self._first_moves.items()
        }
        ranked = sorted(estimates, key=lambda move: (-estimates[move].low, -estimates[move].games))
        return {move: estimates[move] for move in ranked[:_FIRST_MOVES_KEPT]}


def points_of_first(batch: Batch) -> list[int]:
    """Player 0's `LOSS`, `DRAW` or `WIN` in each game."""
    return [WIN - int(digit) if row % 2 else int(digit) for row, digit in enumerate(batch.points)]


def _add_pair(counts: list[int], points: Sequence[int]) -> None:
    """The games of a pair share their dice and their opening, so they are one observation."""
    counts[points[0] + points[-1]] += 1


def _estimate(evidence: Evidence, games: int) -> Estimate:
    return Estimate(evidence.score, *evidence.interval(), games)


def _lasting_lead(leads: Sequence[bool]) -> int:
    """The stage from which on the winner always led."""
    return max((stage + 1 for stage, is_ahead in enumerate(leads) if not is_ahead), default=0)
