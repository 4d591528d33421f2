"""A clock for a whole game: how GGF writes it, and how many moves it has to last for."""

import re
from typing import Final

from plyground.games.reversi.rules import Reversi

_SECONDS_IN: Final = (1, 60, 3600, 86400)
# The last moves are solved at once, so they need no share of the clock.
_FREE_EMPTIES: Final = 12
# Kept back for the answer's way to the other program.
_LAG: Final = 0.05
_LEAST: Final = 0.005


def own_moves_left(state: Reversi) -> int:
    """About how many more moves the side to move will have to think about."""
    return max(0, state.moves_left() - _FREE_EMPTIES) // 2 + 2


def share_of(seconds: float, moves: int) -> float:
    """The time for one of the moves that have to be made in so many seconds."""
    return max(_LEAST, seconds / moves - _LAG)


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
