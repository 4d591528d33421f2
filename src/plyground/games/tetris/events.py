"""What happens in a game of Tetris. Each event carries the position that it leads to."""

from dataclasses import dataclass
from typing import TypeAlias

from .pieces import Cells
from .rules import Tetris


@dataclass(frozen=True)
class Dealt:
    """The dealer has shown a piece."""

    state: Tetris
    piece: str


@dataclass(frozen=True)
class Placed:
    """A piece has landed inside the board, and any full rows are gone."""

    state: Tetris
    move: str
    piece: str
    cells: Cells  # where it landed
    cleared: tuple[int, ...]  # the rows that it filled, from 0 at the floor


@dataclass(frozen=True)
class Rushed:
    """Many pieces were placed at full speed, with no event for each."""

    state: Tetris
    pieces: int


@dataclass(frozen=True)
class Ended:
    """A piece stuck out of the top."""

    state: Tetris
    move: str
    piece: str
    cells: Cells


Event: TypeAlias = Dealt | Placed | Rushed | Ended
