"""How Reversi is shown: its diagram, its title and its rules in words."""

from collections.abc import Sequence
from typing import Any, Final

from plyground.game.diagram import Diagram, Piece, Squares
from plyground.game.presentation import Presentation

from .bitboards import WIDTH

_SIDES: Final = {"X": 0, "O": 1, "-": None}


def diagram(state: Any) -> Diagram:
    """Discs on a grid, with row 1 on top."""
    squares = state.position_text().partition(" ")[0]
    return Squares(
        state.SIZE,
        state.SIZE,
        pieces=squares,
        legend=_SIDES,
        scores=(squares.count("X"), squares.count("O")),
        diagonals=True,
        symmetries=("half turn", "diagonal"),
    )


class ReversiPresentation(Presentation):
    """Reversi's title, rules and set-up by hand."""

    can_set_up = True

    @property
    def title(self) -> str:
        size = self.start.SIZE
        return "Reversi" if size == WIDTH else f"Reversi {size}\N{MULTIPLICATION SIGN}{size}"

    @property
    def rules(self) -> str:
        return (
            "Place a disc so that it traps a straight line of the other colour against another of "
            "yours. Every trapped disc turns over. If you cannot trap any, you pass. When neither "
            "side can move, the one with more discs wins. Black starts."
        )

    def position(self, pieces: Sequence[Piece | None], turn: int, hands: Sequence[int]) -> str:
        squares = "".join("XO"[piece.side or 0] if piece else "-" for piece in pieces)
        return f"{squares} {'XO'[turn]}"
