"""Tetris by the research rules: choose a rotation and a column, and the piece falls straight down.

The dealer is chance. A piece that sticks out of the top ends the game before any line clears.
"""

import functools
from typing import Any, Final, NamedTuple, Self

from plyground.game import CHANCE, InputError, game
from plyground.native import popcount

from . import features, notation
from .grid import HEIGHTS, WIDTHS, Grid, Stack, grid_of
from .pieces import NAMES, NO_PIECE, PIECES

_USUAL: Final = grid_of(10, 20)
# In the estimate, a hole costs as much room as this many cells.
_ROOM_PER_HOLE: Final = 3


class _Position(NamedTuple):
    stack: Stack = _USUAL.EMPTY
    piece: int = NO_PIECE  # the one to place
    upcoming: int = NO_PIECE
    lines: int = 0
    over: int = 0
    preview: int = 1  # whether the dealer shows the next piece before this one is placed


@game(players=1)
class Tetris(_Position):
    """A position on 10x20. `start` gives one of another size, which is a subclass.

    The dealer's actions are the pieces, and the player's are the placements of `GRID`.
    """

    GRID: Grid = _USUAL

    def player(self) -> int:
        is_due = self.piece == NO_PIECE or (self.preview != 0 and self.upcoming == NO_PIECE)
        return CHANCE if is_due else 0

    def actions(self) -> range:
        if self.player() == CHANCE:
            return range(0, PIECES)  # noqa: PIE808 - both ranges must compile to one type
        return range(self.GRID.FIRST_ACTION[self.piece], self.GRID.FIRST_ACTION[self.piece + 1])

    def all_actions(self) -> range:
        """Every placement of every piece."""
        return range(self.GRID.FIRST_ACTION[0], self.GRID.FIRST_ACTION[PIECES])

    def result(self, action: int) -> Self:
        grid, (stack, piece, upcoming, lines, over, preview) = self.GRID, self
        if action >= PIECES:
            row = grid.landing_row(stack, action)
            if grid.overflows(action, row):
                over = 1
            else:
                stack = grid.with_piece(stack, action, row)
                full = grid.full_rows(stack)
                if full:
                    stack, lines = grid.without_rows(stack, full), lines + popcount(full)
            piece, upcoming = upcoming, NO_PIECE
        elif piece == NO_PIECE:
            piece = action
        else:
            upcoming = action
        return self.__class__(stack, piece, upcoming, lines, over, preview)

    def terminal(self) -> bool:
        return self.over != 0

    def utility(self, player: int) -> int:
        return self.lines

    def evaluate(self, player: int) -> float:
        """For the general searches: the lines so far, and more to come the emptier the board."""
        grid, stack = self.GRID, self.stack
        used = features.summed_heights(grid, stack) + features.bumpiness(grid, stack) / 2
        used += _ROOM_PER_HOLE * features.holes(grid, stack)
        return self.lines + grid.HEIGHT / (1 + used / (grid.WIDTH * grid.HEIGHT))

    def pieces_shown(self) -> int:
        """How many dealt pieces wait to be placed."""
        return (self.piece != NO_PIECE) + (self.upcoming != NO_PIECE)

    def as_seen(self, preview: int) -> Self:
        """What a player with 0 or 1 pieces of preview knows. No more are dealt ahead of need."""
        upcoming = self.upcoming if preview else NO_PIECE
        return self.__class__(self.stack, self.piece, upcoming, self.lines, self.over, 0)

    def action_name(self, action: int) -> str:
        return NAMES[action] if action < PIECES else str(self.GRID.placement(action))

    def normal_move(self, text: str) -> str:
        return notation.normal_move(text)

    def player_name(self, player: int) -> str:
        return "Dealer" if player == CHANCE else "Player"

    def position_text(self) -> str:
        return notation.position_text(self.GRID, *self)

    @classmethod
    def from_text(cls, text: str) -> Self:
        """Rows from the top of the stack down, then the current piece, and the next if known."""
        return cls(*notation.read_position(cls.GRID, text))

    def __str__(self) -> str:
        return notation.drawing(self.GRID, self.stack, self.piece, self.upcoming, self.lines)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.GRID.WIDTH, self.GRID.HEIGHT, tuple(self))


def start(width: int = _USUAL.WIDTH, height: int = _USUAL.HEIGHT) -> Tetris:
    """An empty board, on which the dealer has yet to deal."""
    for name, size, sizes in (("width", width, WIDTHS), ("height", height, HEIGHTS)):
        if type(size) is not int or size not in sizes:
            raise InputError(
                f"a Tetris board's {name} must be from {sizes[0]} to {sizes[-1]}, not {size}"
            )
    rules = _rules_for(width, height)
    return rules(rules.GRID.EMPTY)


@functools.cache
def _rules_for(width: int, height: int) -> type[Tetris]:
    grid = grid_of(width, height)
    if grid is _USUAL:
        return Tetris
    return type(f"Tetris{width}x{height}", (Tetris,), {"GRID": grid, "__module__": __name__})


def _unpickle(width: int, height: int, fields: tuple[Any, ...]) -> Tetris:
    return _rules_for(width, height)(*fields)
