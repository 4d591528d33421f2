"""Fits a game's ladder by matches between neighbouring efforts, and checks one."""

import itertools
import math
from collections.abc import Sequence
from statistics import fmean
from typing import Final, NamedTuple

from plyground.arena.entrant import Entrant
from plyground.arena.ratings import rate
from plyground.arena.results import MatchResult
from plyground.game import InputError
from plyground.players.levels.effort import EffortPlayer
from plyground.players.levels.ladder import ENGINE_LEVEL, Ladder, interpolate
from plyground.players.ranking import RankingPlayer, all_alike

# Up to here games are cheap, so every effort is tried, and meets two others on each side.
_CHEAP_EFFORT: Final = 10
# Beyond this, four times the nodes means half the games.
_COSTLY_EFFORT: Final = 12
_LEAST_SHARE: Final = 0.25
# Levels up to this one answer at once, and so get no more effort than this.
_QUICK_LEVEL, _QUICK_EFFORT = 4, 11.0
_LEVELS: Final = ENGINE_LEVEL - 1
_LEAST_RANGE: Final = 100


class Spacing(NamedTuple):
    """Where the levels should stand."""

    first: float  # the rating of level 1
    step: float | None  # the most Elo between two levels, or None to reach the highest effort


class EffortMatches:
    """The matches between neighbouring efforts, from which a ladder is fitted."""

    def __init__(self, spread: float, most_nodes: int) -> None:
        top = round(math.log2(most_nodes), 2)
        steps = [*range(_CHEAP_EFFORT), *range(_CHEAP_EFFORT, math.ceil(top), 2)]
        self.spread = spread
        self.efforts = [*(effort for effort in steps if effort < top - 0.5), top]
        self._entrants = [
            Entrant(f"effort {effort:g}", EffortPlayer(effort, spread)) for effort in self.efforts
        ]

    @property
    def pairings(self) -> list[tuple[Entrant, Entrant]]:
        """The players of each match, the stronger first."""
        return [(self._entrants[upper], self._entrants[lower]) for lower, upper in self._pairs()]

    @property
    def shares(self) -> list[float]:
        """The share of the usual number of games that each pairing plays."""
        excess = (max(0, self.efforts[upper] - _COSTLY_EFFORT) for _, upper in self._pairs())
        return [max(_LEAST_SHARE, 2 ** (-each / 2)) for each in excess]

    def _pairs(self) -> list[tuple[int, int]]:
        cheap = sum(effort <= _CHEAP_EFFORT for effort in self.efforts)
        skipping = ((index, index + 2) for index in range(cheap - 2))
        return [*itertools.pairwise(range(len(self.efforts))), *skipping]

    def fit(self, matches: Sequence[MatchResult], spacing: Spacing) -> Ladder:
        """The ladder that the matches show."""
        fitted = {each.name: each.elo for each in rate(matches, self._entrants[0].name).standings}
        rising = _never_falling([fitted[each.name] for each in self._entrants[1:]])
        ratings = [0, *(max(0, round(rating)) for rating in rising)]
        if ratings[-1] < _LEAST_RANGE:
            raise InputError(
                f"the most effort gains only {ratings[-1]} Elo over random play, which is too "
                "little for a ladder; try more games, or give the rules an `evaluate`"
            )
        quick = interpolate(_QUICK_EFFORT, self.efforts, ratings)
        efforts = [
            interpolate(aim, ratings, self.efforts) for aim in _aims(ratings, quick, spacing)
        ]
        efforts[:_QUICK_LEVEL] = [min(each, _QUICK_EFFORT) for each in efforts[:_QUICK_LEVEL]]
        return Ladder(self.spread, self.efforts, ratings, [round(each, 2) for each in efforts])


def _aims(ratings: Sequence[float], quick: float, spacing: Spacing) -> list[float]:
    """The rating for each level: even steps, except that the quick levels stay within reach."""
    first = min(spacing.first, ratings[-1] / _LEVELS, quick)
    top = min(ratings[-1], first + (spacing.step or math.inf) * (_LEVELS - 1))
    knee = min(quick, interpolate(_QUICK_LEVEL, (1, _LEVELS), (first, top)))
    points = ((1, _QUICK_LEVEL, _LEVELS), (first, knee, top))
    return [interpolate(level, *points) for level in range(1, _LEVELS + 1)]


def _never_falling(values: Sequence[float]) -> list[float]:
    """Isotonic regression: the nearest sequence that never falls."""
    pools: list[list[float]] = []
    for value in values:
        pools.append([value])
        while len(pools) > 1 and fmean(pools[-2]) > fmean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    return [fmean(pool) for pool in pools for _ in pool]


def steps_of(ladder: Ladder) -> list[tuple[Entrant, Entrant]]:
    """Each of levels 1 to 6 against the one below it, and level 1 against `random`."""
    entrants = [Entrant("random", RankingPlayer(all_alike))] + [
        Entrant(f"level:{level}", EffortPlayer(effort, ladder.spread))
        for level, effort in enumerate(ladder.levels, 1)
    ]
    return [(upper, lower) for lower, upper in itertools.pairwise(entrants)]
