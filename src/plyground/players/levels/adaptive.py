"""The opponent that finds a person's strength, and plays at it."""

import copy
import logging
import math
from pathlib import Path
from typing import Final, NamedTuple, Self

from plyground.game import Board, InputError
from plyground.players.levels import files
from plyground.players.levels.effort import EffortPlayer
from plyground.players.levels.ladder import ENGINE_LEVEL, LEVEL_NAMES, Ladder
from plyground.writing import set_aside

# A result moves the estimate by one level at first. Each turn from winning to losing or back
# shows that the estimate is near, and shortens the step, to a half, a third and so on.
_MOST_TURNS: Final = 7
# So many equal results in a row show that it is not near after all.
_LONG_RUN: Final = 4
# A result that points past an end of the ladder cannot move the estimate. It shortens the step
# instead, so that a lucky game then moves it visibly, but not far.
_TURNS_AT_AN_END: Final = 4
_MOST_TURNS_AT_AN_END: Final = 15
_MOST_GAMES: Final = 10**9

log = logging.getLogger(__name__)


class Profile(NamedTuple):
    """What is known of an opponent."""

    rating: float
    games: int = 0
    turns: int = 0
    run: int = 0  # the opponent's wins in a row, or minus its losses

    def after(self, result: int, ladder: Ladder) -> "Profile":
        """After a game that the opponent won (1), drew (0) or lost (-1)."""
        if result == 0:
            return self._replace(games=self.games + 1)
        has_turned = result * self.run < 0
        run = result if has_turned else self.run + result
        rating = ladder.clamped(self.rating)
        if ladder.clamped(rating + result) == rating:
            turns = min(self.turns + _TURNS_AT_AN_END, _MOST_TURNS_AT_AN_END)
        elif abs(run) >= _LONG_RUN:
            turns = max(0, min(self.turns - 1, _MOST_TURNS))
        else:
            turns = self.turns + (has_turned and self.turns < _MOST_TURNS)
        rating += result * ladder.step / (1 + turns)
        return Profile(ladder.clamped(rating), self.games + 1, turns, run)


class Adaptive(EffortPlayer):
    """Starts at level 1, and sets its strength between games, never during one.

    With a `file`, its profile of the opponent outlasts the process.
    """

    learns = True

    def __init__(
        self, ladder: Ladder, file: Path | None = None, *, seed: int | None = None
    ) -> None:
        super().__init__(0, ladder.spread, seed=seed)
        self.ladder, self._file = ladder, file
        self._adopt(self._stored() or self._fresh())

    @property
    def rating(self) -> float:
        """The strength that it now plays at."""
        return self.ladder.clamped(self.profile.rating)

    def standing(self) -> str:
        """Its strength, in words for the opponent."""
        level = self.ladder.nearest_level(self.rating)
        is_beyond = self.rating > self.ladder.rating_of(ENGINE_LEVEL - 1) + self.ladder.step / 2
        near = "above" if is_beyond else "about"
        return f"rating {self.rating:.0f}, {near} level {level} ({LEVEL_NAMES[level - 1]})"

    def game_over(self, board: Board, side: int) -> None:
        """Learn from a finished game, in which it had this side."""
        if (outcome := board.outcome()) is not None:
            self._learn(0 if outcome.winner is None else -1 if outcome.winner == side else 1)

    def opponent_resigned(self) -> None:
        """Learn from a game that the opponent gave up."""
        self._learn(-1)

    def _learn(self, result: int) -> None:
        # A game in another window may have changed the file meanwhile.
        self._adopt((self._stored() or self.profile).after(result, self.ladder))
        if self._file is not None:
            try:
                files.write_json(self._file, self.profile._asdict())
            except (OSError, InputError) as error:
                log.warning("Your rating could not be saved: %s", error)

    def for_match(self) -> Self:
        """A copy that starts afresh and stores nothing."""
        copied = copy.copy(self)
        copied._file, copied._seeds = None, copy.copy(self._seeds)
        copied._adopt(self._fresh())
        return copied

    def _fresh(self) -> Profile:
        return Profile(self.ladder.rating_of(1))

    def _adopt(self, profile: Profile) -> None:
        self.profile = profile
        self.effort = self.ladder.effort_for(self.rating)

    def _stored(self) -> Profile | None:
        if self._file is None:
            return None
        try:
            profile = Profile(**files.read_json(self._file))
            counts = profile[1:]
            if math.isfinite(profile.rating) and all(
                type(count) is int and abs(count) < _MOST_GAMES for count in counts
            ):
                return profile
        except (FileNotFoundError, NotADirectoryError):
            return None
        except files.DAMAGE:
            pass
        try:
            kept = set_aside(self._file)
        except OSError:
            kept, self._file = self._file, None
        log.warning("Your rating cannot be read, and is not used. The file is kept as %s.", kept)
        return None
