"""Reversi's weighted sums: the textbook's, and the engine's on the boards that have no network."""

from typing import Final, NamedTuple

from plyground.native import popcount

from .bitboards import neighbours, stable_discs
from .rules import Reversi

# In discs.
_MOVE: Final = 1.0
_FRONTIER_SQUARE: Final = 0.5
_CORNER: Final = 6.0
_BESIDE_AN_EMPTY_CORNER: Final = -2.5


def _lead(mine: int, theirs: int) -> int:
    return popcount(mine) - popcount(theirs)


class Classic(NamedTuple):
    """A weighted sum of the leads in discs, corners and legal moves."""

    discs: float = 1
    corners: float = 25
    mobility: float = 5

    def value(self, state: Reversi, player: int, ply: int) -> float:
        total = (
            self.discs * _lead(state.mine, state.theirs)
            + self.corners * _lead(state.mine & state.CORNERS, state.theirs & state.CORNERS)
            + self.mobility * _lead(state.legal(), state.their_legal())
        )
        return total if player == state.turn else -total


class Positional(NamedTuple):
    """An estimate of the final difference in discs."""

    def value(self, state: Reversi, player: int, ply: int) -> float:
        mine, theirs, empty = state.mine, state.theirs, state.empty
        risky = neighbours(empty & state.CORNERS)
        total = (
            _MOVE * _lead(state.legal(), state.their_legal())
            + _FRONTIER_SQUARE * _lead(neighbours(theirs) & empty, neighbours(mine) & empty)
            + _CORNER * _lead(mine & state.CORNERS, theirs & state.CORNERS)
            + _BESIDE_AN_EMPTY_CORNER * _lead(mine & risky, theirs & risky)
        )
        if (mine | theirs) & state.CORNERS:
            total += _lead(
                stable_discs(mine, empty, state.BOARD), stable_discs(theirs, empty, state.BOARD)
            )
        return total if player == state.turn else -total
