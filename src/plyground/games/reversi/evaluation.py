"""Reversi's evaluators: the textbook's weighted sum, and the engine's estimate in discs."""

from typing import NamedTuple

from plyground.games.reversi.bitboards import neighbours, stable_discs
from plyground.games.reversi.rules import Reversi
from plyground.native import popcount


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
            1.0 * _lead(state.legal(), state.their_legal())
            + 0.5 * _lead(neighbours(theirs) & empty, neighbours(mine) & empty)
            + 6 * _lead(mine & state.CORNERS, theirs & state.CORNERS)
            - 2.5 * _lead(mine & risky, theirs & risky)
        )
        if (mine | theirs) & state.CORNERS:
            total += _lead(
                stable_discs(mine, empty, state.BOARD), stable_discs(theirs, empty, state.BOARD)
            )
        return total if player == state.turn else -total
