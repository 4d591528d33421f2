"""Reversi's house players: simple, well-known opponents to measure others against."""

import math
from collections.abc import Callable
from functools import partial
from typing import Final

from plyground.game.errors import InputError, quoted
from plyground.native import popcount
from plyground.players import Player
from plyground.players.randomness import seeded
from plyground.players.ranking import RankingPlayer
from plyground.search.textbook import AlphaBeta

from .bitboards import SQUARES, bit
from .evaluation import Classic
from .notation import PASS
from .rules import Reversi

_OPENS_A_CORNER, _SAFE, _TAKES_A_CORNER = range(3)
_USUAL: Final = Classic()
_MAX_WEIGHT: Final = 10**9


def discs_flipped(state: Reversi, action: int) -> int:
    """The rank of `greedy`."""
    return popcount(state.theirs ^ state.result(action).mine)


def corner_safety(state: Reversi, action: int) -> int:
    """The rank of `corner-random`. A corner that was open already does not count as opened."""
    if action != PASS and bit(action) & state.CORNERS:
        return _TAKES_A_CORNER
    opened = state.result(action).legal() & ~state.their_legal() & state.CORNERS
    return _OPENS_A_CORNER if opened else _SAFE


def corners_then_discs(state: Reversi, action: int) -> int:
    """The rank of `corner-greedy`."""
    return corner_safety(state, action) * SQUARES + discs_flipped(state, action)


def classic(
    *,
    time: float | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    discs: float = _USUAL.discs,
    corners: float = _USUAL.corners,
    mobility: float = _USUAL.mobility,
    seed: int | None = None,
) -> AlphaBeta:
    """Textbook alpha-beta on discs, corners and mobility, with ties broken at random."""
    weights = Classic(discs, corners, mobility)
    for name, weight in weights._asdict().items():
        if not (isinstance(weight, int | float) and math.fabs(weight) <= _MAX_WEIGHT):
            raise InputError(
                f"{name} must be a number within {_MAX_WEIGHT:,} either way, not {quoted(weight)}"
            )
    # One type for all three, so that there are two things to compile and not eight.
    if any(isinstance(weight, float) for weight in weights):
        weights = Classic(*map(float, weights))
    player = AlphaBeta(time=time, depth=depth, nodes=nodes, evaluate=weights)
    player.ties = seeded(seed)
    return player


HOUSE_PLAYERS: Final[dict[str, Callable[..., Player]]] = {
    "greedy": partial(RankingPlayer, discs_flipped),
    "corner-greedy": partial(RankingPlayer, corners_then_discs),
    "corner-random": partial(RankingPlayer, corner_safety),
    "classic": classic,
}
