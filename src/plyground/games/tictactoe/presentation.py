"""How tic-tac-toe is shown: its diagram, its title and its rules in words."""

from collections.abc import Sequence
from typing import Any, Final

from plyground.game.diagram import Diagram, Piece, Points, Squares
from plyground.game.presentation import Presentation

from . import lines
from .notation import MAX_SIZE

_SIDES: Final = {"X": 0, "O": 1, "-": None}
_TITLES: Final = {(3, 3, 3): "Tic-tac-toe", (15, 15, 5): "Gomoku"}
_MOST_COLUMNS_OF_MARKS: Final = 9


def diagram(state: Any) -> Diagram:
    """Crosses and noughts, or stones where the board is large."""
    columns, rows = state.columns, state.rows
    is_small = max(columns, rows) <= _MOST_COLUMNS_OF_MARKS
    return (Squares if is_small else Points)(
        columns,
        rows,
        style="marks" if is_small else "stones",
        pieces=state.grid.write(*state.stones).replace("/", ""),
        legend=_SIDES,
        lines=_winning_lines(state),
        diagonals=True,
        symmetries=("mirror", "quarter turn" if columns == rows else "flip"),
    )


def _winning_lines(state: Any) -> list[list[str]]:
    if not state.is_lost:
        return []
    winner = state.side(state.theirs)
    steps = [lines.step_of(each, state.STRIDE) for each in range(lines.DIRECTIONS)]
    return [
        [state.action_name(first + count * step) for count in range(state.length)]
        for step in steps
        for firsts in [lines.completed(winner, step)]
        for first in range(firsts.bit_length())
        if firsts >> first & 1
    ]


class TicTacToePresentation(Presentation):
    """Tic-tac-toe's title, rules and set-up by hand."""

    can_set_up = True
    sizes = ("tictactoe:", MAX_SIZE)

    @property
    def title(self) -> str:
        columns, rows, length = size = self.start.columns, self.start.rows, self.start.length
        return _TITLES.get(size, f"{length} in a row, {columns}\N{MULTIPLICATION SIGN}{rows}")

    @property
    def sides(self) -> list[str]:
        return super().sides if self.style == "marks" else ["Black", "White"]

    @property
    def rules(self) -> str:
        return (
            f"Take turns to claim an empty cell. The first to have {self.start.length} in a row, "
            f"across, down or diagonally, wins. A full board is a draw. {self.sides[0]} starts."
        )

    def position(self, pieces: Sequence[Piece | None], turn: int, hands: Sequence[int]) -> str:
        """The position's text. Unless the counts of stones are equal, they decide the turn."""
        cells = "".join("XO"[piece.side or 0] if piece else "-" for piece in pieces)
        width = self.start.columns
        rows = (cells[start : start + width] for start in range(0, len(cells), width))
        is_unusual = turn and cells.count("X") == cells.count("O")
        return "/".join(rows) + (" O" if is_unusual else "")
