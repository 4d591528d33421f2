"""Reversi on a page."""

from collections.abc import Sequence
from typing import Final

from plyground.game.look import Look
from plyground.games.reversi.rules import Reversi

_AS_OBF: Final = str.maketrans("01.", "XO-")
_FROM_OBF: Final = str.maketrans("XO-", "01.")


class ReversiLook(Look):
    """Discs on a grid."""

    style = "discs"
    can_set_up = True

    @property
    def title(self) -> str:
        size = self.start.SIZE
        return "Reversi" if size == Reversi.SIZE else f"Reversi {size}\N{MULTIPLICATION SIGN}{size}"

    @property
    def rules(self) -> str:
        return (
            "Place a disc so that it traps a straight line of the other colour against another of "
            "yours. Every trapped disc turns over. If you cannot trap any, you pass. When neither "
            "side can move, the one with more discs wins. Black starts."
        )

    def owners(self, state: Reversi) -> str:
        return state.position_text().partition(" ")[0].translate(_FROM_OBF)

    def score(self, state: Reversi) -> Sequence[int]:
        owners = self.owners(state)
        return owners.count("0"), owners.count("1")

    def position(self, owners: str, turn: int, hands: Sequence[int]) -> str:
        return f"{owners} {turn}".translate(_AS_OBF)
