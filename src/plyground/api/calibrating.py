"""From the options of `calibrate` to its matches, and from those to a ladder on disk."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Final, Unpack

from plyground.api.contests import Options, new_contest, two_player_board
from plyground.arena.calibration import EffortMatches, Spacing, steps_of
from plyground.arena.contest import Contest
from plyground.arena.results import MatchResult
from plyground.catalog import ladders
from plyground.players.levels.effort import MAX_EFFORT, measure_spread
from plyground.players.levels.ladder import Ladder
from plyground.validation import positive, whole

_FEWEST_NODES: Final = 64
_MOST_ELO: Final = 2000
_SPREAD_DIGITS: Final = 3


class Calibration:
    """For the game of this name."""

    def __init__(self, game: str, nodes: int, first: float, step: float | None) -> None:
        self._game, self._board = game, two_player_board(game)
        self._start = ladders.start_of(self._board)
        self._spacing = Spacing(
            positive("first", first, _MOST_ELO),
            None if step is None else positive("step", step, _MOST_ELO),
        )
        spread = float(f"{measure_spread(self._start):.{_SPREAD_DIGITS}g}")
        self._matches = EffortMatches(spread, whole("nodes", nodes, _FEWEST_NODES, 2**MAX_EFFORT))

    @functools.cached_property
    def current(self) -> Ladder:
        """The ladder that the game's levels use now."""
        return ladders.ladder_for(self._start)

    def contest(self, games: int, *, check: bool, **options: Unpack[Options]) -> Contest:
        """The matches that fit a new ladder, or that check the current one."""
        pairings = steps_of(self.current) if check else self._matches.pairings
        shares = () if check else self._matches.shares
        return new_contest(self._board, pairings, games, None, options, shares)

    def fit(self, results: Sequence[MatchResult], path: Path | None) -> tuple[Ladder, Path]:
        """The new ladder, and the file that now holds it."""
        ladder = self._matches.fit(results, self._spacing)
        return ladder, ladders.save_ladder(self._start, self._game, ladder, path)
