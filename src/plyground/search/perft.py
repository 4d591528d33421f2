"""Perft: counting the leaves of the game tree, to check a game's rules and to time them."""

from typing import NamedTuple

from plyground.game import Board, hooks
from plyground.game.contract import State
from plyground.search import runner
from plyground.search.evaluator import Evaluator, OwnEstimate
from plyground.search.limits import MAX_DEPTH, UNLIMITED, Budget
from plyground.search.threads import SearchThreads
from plyground.search.worker import Worker, visit
from plyground.validation import whole


class Perft(NamedTuple):
    """A count of leaves, and the time that it took."""

    leaves: int
    seconds: float


def perft(board: Board, depth: int) -> Perft:
    """Count the lines of play of that many plies. As a rule, one that ends sooner counts too."""
    depth = whole("depth", depth, 0, MAX_DEPTH)
    pool, state, evaluator = SearchThreads(), board.state, OwnEstimate()
    kernel = runner.prepare(pool, _count, evaluator, state, 0)
    budget = Budget(lambda: UNLIMITED)
    finish = pool.run(lambda worker: kernel(worker, evaluator, state, depth), budget)
    assert finish is not None
    return Perft(finish.score, budget.elapsed)


def _count(worker: Worker, evaluator: Evaluator, state: State, depth: int) -> int:
    return _leaves(worker, state, depth) if depth else 1


def _leaves(worker: Worker, state: State, depth: int) -> int:
    if depth == 1 or state.terminal() or not visit(worker):
        return _last_ply(state)
    leaves = 0
    for action in state.actions():
        child = hooks.play(state, action)
        leaves += _last_ply(child) if depth == 2 else _leaves(worker, child, depth - 1)
    return leaves


def _last_ply(state: State) -> int:
    return hooks.early_end_leaves(state) if state.terminal() else hooks.action_count(state)
