"""Tic-tac-toe on a page."""

from collections.abc import Sequence
from typing import Final

from plyground.game.look import EMPTY, Layout, Look, Step
from plyground.games.tictactoe import lines
from plyground.games.tictactoe.rules import MAX_SIZE, TicTacToe

_AS_TEXT: Final = str.maketrans("01.", "XO-")
_TITLES: Final = {(3, 3, 3): "Tic-tac-toe", (15, 15, 5): "Gomoku"}
_MOST_COLUMNS_OF_MARKS: Final = 9


class TicTacToeLook(Look):
    """Crosses and noughts, or stones where the board is large."""

    can_set_up = True
    sizes = ("tictactoe:", MAX_SIZE)

    def _lay_out(self) -> Layout:
        is_small = max(self.start.columns, self.start.rows) <= _MOST_COLUMNS_OF_MARKS
        return super()._lay_out()._replace(style="marks" if is_small else "stones")

    @property
    def title(self) -> str:
        columns, rows, length = size = self.start.columns, self.start.rows, self.start.length
        return _TITLES.get(size, f"{length} in a row, {columns}\N{MULTIPLICATION SIGN}{rows}")

    @property
    def sides(self) -> list[str]:
        return super().sides if self.layout.style == "marks" else ["Black", "White"]

    @property
    def rules(self) -> str:
        return (
            f"Take turns to claim an empty cell. The first to have {self.start.length} in a row, "
            f"across, down or diagonally, wins. A full board is a draw. {self.sides[0]} starts."
        )

    def owners(self, state: TicTacToe) -> str:
        crosses, noughts = state.stones
        cells = (y * state.STRIDE + x for _, x, y in self.layout.squares)
        return "".join(
            "0" if crosses >> at & 1 else "1" if noughts >> at & 1 else EMPTY for at in cells
        )

    def score(self, state: TicTacToe) -> None:
        return None

    def lines(self, state: TicTacToe, last: Step) -> list[list[str]]:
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

    def position(self, owners: str, turn: int, hands: Sequence[int]) -> str:
        """Unless the counts of stones are equal, they decide whose turn it is."""
        width = self.start.columns
        rows = (owners[start : start + width] for start in range(0, len(owners), width))
        is_unusual = turn and owners.count("0") == owners.count("1")
        return "/".join(rows).translate(_AS_TEXT) + (" O" if is_unusual else "")
