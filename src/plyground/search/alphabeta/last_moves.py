"""Plain alpha-beta for the solver's last few moves, where a table and sorting do not pay."""

from typing import Final

from plyground.game import hooks
from plyground.game.contract import State
from plyground.game.errors import RulesError
from plyground.native import defines, outlined
from plyground.search.scores import INFINITY, MAX_PLIES
from plyground.search.worker import Worker, visit

UNSORTED_MOVES_LEFT: Final = 7
# With fewer moves left than this, searching is quicker than proving a bound.
_BOUNDED_MOVES_LEFT: Final = 4


def whole_utility(state: State, player: int) -> int:
    """The solver's score for a finished game."""
    utility = state.utility(player)
    if utility != int(utility) or abs(utility) > hooks.MAX_UTILITY:
        raise RulesError("a game with `moves_left` needs whole utilities, 1,000,000,000 at most")
    return int(utility)


def check_ply(ply: int) -> None:
    """Refuse a line that would overrun the stack."""
    if ply >= MAX_PLIES - 1:
        raise RulesError("a line of play runs past the limit of 2,046 plies")


def solve_last_moves(
    player: int, worker: Worker, state: State, ply: int, alpha: int, beta: int, likely_left: int
) -> int:
    """The utility for the player under best play: exact within the window, a bound outside it.

    `likely_left` is a guess at the moves left. The processor can act on it before it has the state.
    """
    if not visit(worker):
        return 0
    is_mover = state.player() == player
    if not is_mover:
        alpha, beta = -beta, -alpha
    closing = hooks.closing_moves(state)
    may_close = defines(state, "closing_utility") and likely_left <= closing
    if may_close and hooks.moves_left(state) <= closing:
        utility = hooks.closing_utility(state, alpha, beta)
    else:
        utility = _solve_for_mover(worker, state, ply, alpha, beta)
    return utility if is_mover else -utility


@outlined
def _solve_for_mover(worker: Worker, state: State, ply: int, alpha: int, beta: int) -> int:
    """`solve_last_moves` for the side to move."""
    check_ply(ply)
    if state.terminal():
        return whole_utility(state, state.player())
    player, left = state.player(), hooks.moves_left(state)
    if left >= _BOUNDED_MOVES_LEFT:
        lower, upper = hooks.utility_bounds(state, alpha, beta)
        if upper <= alpha:
            return upper
        if lower >= beta:
            return lower
    best = -INFINITY
    for action in hooks.late_actions(state):
        child, floor = hooks.play(state, action), max(alpha, best)
        best = max(best, solve_last_moves(player, worker, child, ply + 1, floor, beta, left - 1))
        if best >= beta:
            break
    if best == -INFINITY:
        raise RulesError("a state that is not terminal has no actions")
    return best
