"""Reversi on 4x4, which game servers offer and their archives hold."""

from typing import Any

from plyground.game import game
from plyground.games.reversi.notation import BLACK, squares
from plyground.games.reversi.rules import Reversi6


@game
class Reversi4(Reversi6):
    """The same game on 4x4."""

    __slots__ = ()

    SIZE = 4
    BOARD = 0x0F0F0F0F
    CORNERS = squares("a1 d1 a4 d4")
    MAX_UTILITY = SIZE * SIZE

    def __new__(
        cls, mine: int = squares("c2 b3"), theirs: int = squares("b2 c3"), turn: int = BLACK
    ) -> Any:
        return super().__new__(cls, mine, theirs, turn)
