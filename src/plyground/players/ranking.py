"""Players that look no further than the move itself."""

import random
from collections.abc import Callable
from typing import Any, Final

from plyground.game import Board, InputError, Move
from plyground.search.limits import whole

MAX_SEED: Final = 2**63 - 1


def seeded(seed: int | None) -> random.Random:
    """A player's own generator: repeatable with a seed, and different each time without."""
    return random.Random(None if seed is None else whole("seed", seed, 0, MAX_SEED))


class RankingPlayer:
    """Plays the action of the highest `rank(state, action)`, and breaks ties at random."""

    def __init__(self, rank: Callable[[Any, int], int], *, seed: int | None = None) -> None:
        self.rank = rank
        self.ties = seeded(seed)

    def __call__(self, board: Board) -> Move:
        if not board.legal_actions:
            raise InputError("the game is over, so there is no move to play")
        ranks = {action: self.rank(board.state, action) for action in board.legal_actions}
        highest = max(ranks.values())
        return board.name_of(self.ties.choice([a for a, rank in ranks.items() if rank == highest]))


def all_alike(state: Any, action: int) -> int:
    """The rank that makes a player random."""
    return 0
