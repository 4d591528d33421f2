"""Which piece each cell of the stack came from. The rules keep only whether it is full."""

from plyground.games.tetris.events import Event, Placed, Rushed
from plyground.games.tetris.notation import EMPTY, rows_of
from plyground.games.tetris.rules import Tetris


class Painting:
    """Rows from the floor up. A cell is a piece's letter, `#` where that is unknown, or a dot."""

    def __init__(self, state: Tetris) -> None:
        self.rows = _unpainted(state)

    def follow(self, event: Event) -> None:
        """Show what has happened."""
        if isinstance(event, Rushed):
            self.rows = _unpainted(event.state)
        elif isinstance(event, Placed):
            for column, row in event.cells:
                self.rows[row][column] = event.piece
            for row in reversed(event.cleared):
                self.rows.append([EMPTY] * len(self.rows.pop(row)))


def _unpainted(state: Tetris) -> list[list[str]]:
    return [list(row) for row in reversed(rows_of(state.GRID, state.stack))]
