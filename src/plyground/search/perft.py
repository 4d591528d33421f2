"""Perft: counting the leaves of the game tree, to check a game's rules and to time them."""

from typing import NamedTuple

from plyground.game import Board, hooks
from plyground.game.contract import State
from plyground.search import runner
from plyground.search.crew import Crew
from plyground.search.evaluator import Evaluator, OwnEstimate
from plyground.search.limits import MAX_DEPTH, UNLIMITED, Budget, whole
from plyground.search.worker import Worker, visit


class Perft(NamedTuple):
    """A count of leaves, and the time that it took."""

    leaves: int
    seconds: float


def perft(board: Board, depth: int) -> Perft:
    """Count the lines of play of that many plies. As a rule, one that ends sooner counts too."""
    depth = whole("depth", depth, 0, MAX_DEPTH)
    crew, state, judge = Crew(), board.state, OwnEstimate()
    crew.hire(1)
    kernel = runner.prepare(crew, _count, judge, state, 0)
    budget = Budget(lambda: UNLIMITED)
    finish = crew.run(lambda worker: kernel(worker, judge, state, depth), budget)
    assert finish is not None
    return Perft(finish.score, budget.elapsed)


def _count(worker: Worker, judge: Evaluator, state: State, depth: int) -> int:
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
