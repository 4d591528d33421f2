"""Players that look no further than the move itself."""

from collections.abc import Callable
from typing import Any, TypeAlias

from plyground.game import Action, Board, InputError, Move, hooks
from plyground.game.contract import State
from plyground.players.randomness import SeedSequence, seed_for

Rank: TypeAlias = Callable[[Any, Action], int]


def best_ranked(rank: Rank, state: State, seed: int) -> int:
    """The code of the action of the highest rank. Among equals, the seed decides."""
    best, best_rank, best_tiebreak = 0, 0, -1
    for action in state.actions():
        own_rank = rank(state, action)
        if best_tiebreak < 0 or own_rank >= best_rank:
            code = hooks.encode(state, action)
            tiebreak = seed_for(seed, code)
            if best_tiebreak < 0 or own_rank > best_rank or tiebreak > best_tiebreak:
                best, best_rank, best_tiebreak = code, own_rank, tiebreak
    return best


class RankingPlayer:
    """Plays the action of the best_rank `rank(state, action)`, and breaks ties at random."""

    varies = True

    def __init__(self, rank: Rank, *, seed: int | None = None) -> None:
        self.rank = rank
        self._seeds = SeedSequence(seed)

    def new_game(self, seed: int) -> None:
        """Break this game's ties by the seed."""
        self._seeds.restart(seed)

    def __call__(self, board: Board) -> Move:
        return board.name_of(self.code(board))

    def code(self, board: Board) -> int:
        """The code of its move. It leaves the board as it is."""
        if not board.legal_actions:
            raise InputError("the game is over, so there is no move to play")
        return best_ranked(self.rank, board.state, self._seeds.draw())


def all_alike(state: Any, action: Action) -> int:
    """The rank that makes a player random."""
    return 0
