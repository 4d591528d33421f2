"""A game's ladder: the rating that each effort earns, and where on that curve the levels stand."""

import bisect
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from plyground.game.errors import InputError, quoted
from plyground.players.levels.effort import MAX_EFFORT

LEVEL_NAMES: Final = ("Beginner", "Novice", "Casual", "Club", "Strong", "Expert", "Master")
# The last level is the engine itself, and those below it are set by effort.
ENGINE_LEVEL: Final = len(LEVEL_NAMES)


@dataclass(frozen=True)
class Ladder:
    """Ratings are Elo, with `random` at 0."""

    spread: float  # see `EffortPlayer`
    efforts: Sequence[float]  # rising from 0
    ratings: Sequence[float]  # one for each of those, from 0 and never falling
    levels: Sequence[float]  # the efforts of levels 1 to 6
    is_measured: bool = True

    def __post_init__(self) -> None:
        columns = (self.efforts, self.ratings, self.levels)
        is_sound = (
            all(math.isfinite(each) for each in itertools.chain([self.spread], *columns))
            and all(a <= b for column in columns for a, b in itertools.pairwise(column))
            and len(self.efforts) == len(self.ratings) > 1
            and len(self.levels) == ENGINE_LEVEL - 1
            and self.efforts[0] == self.ratings[0] == 0 <= self.levels[0]
            and self.levels[-1] <= self.efforts[-1] <= MAX_EFFORT
            and min(self.spread, self.top) > 0
        )
        if not is_sound:
            raise ValueError("its numbers do not make a ladder")

    @property
    def top(self) -> int:
        """The highest rating that can be asked for."""
        return math.ceil(self.ratings[-1])

    @property
    def step(self) -> float:
        """The mean Elo from one level to the next, up to level 6."""
        last = len(self.levels)
        return (self.rating_of(last) - self.rating_of(1)) / (last - 1)

    def rating_of(self, level: int) -> float:
        """For a level from 1 to 6."""
        return interpolate(self.levels[level - 1], self.efforts, self.ratings)

    def effort_for(self, rating: float) -> float:
        """The least effort that earns the rating. The top one gets all that was measured."""
        return interpolate(rating, self.ratings, self.efforts)

    def nearest_level(self, rating: float) -> int:
        """Of levels 1 to 6."""
        return min(range(1, ENGINE_LEVEL), key=lambda level: abs(self.rating_of(level) - rating))

    def clamped(self, rating: float) -> float:
        """The nearest rating that is on the ladder."""
        return max(0, min(rating, self.top))

    def checked(self, rating: object) -> float:
        """A user's rating, if it is on the ladder."""
        if isinstance(rating, int | float) and 0 <= rating <= self.top:
            return rating
        raise InputError(
            f"in this game a rating must be from 0 to {self.top}, not {quoted(rating)}; "
            f"level:{ENGINE_LEVEL} is stronger still"
        )


def unmeasured(spread: float) -> Ladder:
    """For a game that has not been calibrated. Its ratings are a guess: 100 for each doubling."""
    return Ladder(spread, (0, 18), (0, 1800), (1.5, 4, 7, 10, 13, 16), is_measured=False)


def interpolate(x: float, xs: Sequence[float], ys: Sequence[float]) -> float:
    """Along straight lines between the points, and level beyond them."""
    if not xs[0] < x < xs[-1]:
        return ys[0] if x <= xs[0] else ys[-1]
    after = bisect.bisect_left(xs, x)
    share = (x - xs[after - 1]) / (xs[after] - xs[after - 1])
    return ys[after - 1] + share * (ys[after] - ys[after - 1])
