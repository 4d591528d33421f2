"""The protocols' clocks: GTP's periods, GGF's durations, and the moves that they must last for."""

import re
from dataclasses import dataclass
from typing import Final

from plyground.game import Board
from plyground.players.clock import Clock

from ..rules import Reversi

_SECONDS_IN: Final = (1, 60, 3600, 86400)
# The last moves are solved at once, so they need no share of the clock.
_FREE_EMPTIES: Final = 12
# Kept back for the answer's way to the other program.
_LAG: Final = 0.05
_LEAST: Final = 0.005


def own_moves_left(state: Reversi) -> int:
    """About how many more moves the side to move will have to think about."""
    return max(0, state.moves_left() - _FREE_EMPTIES) // 2 + 2


def _share_of(seconds: float, moves: int) -> float:
    """The time for one of the moves that have to be made in so many seconds."""
    return max(_LEAST, seconds / moves - _LAG)


@dataclass
class Periods:
    """Main time, and then periods in each of which a number of moves has to be made."""

    left: float
    period: float
    period_moves: int
    moves_due: int = 0  # in this period, and 0 in main time

    def allowance(self, board: Board) -> float:
        """How long to think about this move."""
        if self.moves_due:
            return _share_of(self.left, self.moves_due)
        overtime = _share_of(self.period, self.period_moves) if self.period_moves else 0
        return max(Clock(self.left).allot(board), overtime)

    def charge(self, seconds: float) -> None:
        """Count a move that took so long."""
        self.left -= seconds
        if self.left <= 0 and self.period_moves and not self.moves_due:
            # The move during which main time runs out is the first of a period.
            self.left, self.moves_due = self.left + self.period, self.period_moves
        if self.moves_due == 1:
            self.left, self.moves_due = self.period, self.period_moves
        elif self.moves_due:
            self.moves_due -= 1


def read_duration(text: str) -> float:
    """The seconds in `days.hours:minutes:seconds`, whose leading parts may be left out."""
    found = re.match(r"\s*(?:(\d{1,3})\.(?=\d+:))?(\d{1,6}(?::\d\d?){0,2})", text)
    if found is None:
        return 0
    parts = [*reversed(found[2].split(":")), *filter(None, [found[1]])]
    return sum(int(part) * unit for part, unit in zip(parts, _SECONDS_IN, strict=False))


def write_duration(seconds: int) -> str:
    """Minutes and seconds."""
    return "{}:{:02}".format(*divmod(seconds, 60))
