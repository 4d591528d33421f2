"""Searches that other compiled code runs by itself, on one thread and with no Python in between.

def self_play(worker, evaluator, state, plies):
    for _ in range(plies):
        state = hooks.play(state, search_to_depth(worker, evaluator, state, 3).action)
    return nodes_searched(worker)

StandaloneSearch(megabytes=1).run(self_play, evaluator, start, 10)
"""

from collections.abc import Callable
from typing import Final, Protocol

from plyground.game import Board
from plyground.game.contract import State
from plyground.search import runner
from plyground.search.alphabeta import move_ordering
from plyground.search.alphabeta import transposition as tt
from plyground.search.alphabeta.move_ordering import RANK, SLOT
from plyground.search.alphabeta.node import (
    EXACT_PASS,
    TO_DEPTH,
    UNLIMITED_DEPTH,
    BestMove,
    Node,
    Result,
    descend,
)
from plyground.search.alphabeta.pvs import search_child
from plyground.search.alphabeta.root import search_root
from plyground.search.evaluator import Evaluator, private_copy, reset
from plyground.search.limits import UNLIMITED, Budget
from plyground.search.scores import INFINITY, MAX_PLIES, WIN
from plyground.search.threads import SearchThreads
from plyground.search.worker import (
    ACTIONS,
    BEST_POSSIBLE,
    NODES,
    ROOT_ACTION,
    ROOT_IS_EXACT,
    ROOT_PLAYER,
    ROOT_TT_MOVE,
    SELECTIVE,
    Worker,
    halted,
)

# A smaller search does better in the corner of the table that stays in the processor's cache.
_NODES_FOR_WHOLE_TABLE: Final = 20_000
_DEEPEST_NOISY_SEARCH: Final = 64
# Estimates lie below this. Above it are proofs, and wins that only a clock could spoil.
_SURE: Final = WIN // 2


class Noise(Protocol):
    """A NamedTuple that makes a search fallible. Its methods take the code of a root move."""

    def first_rank(self, action: int, /) -> int:
        """Orders the first iteration, which with very few nodes overlooks some moves."""

    def error(self, action: int, /) -> int:
        """What is added to the move's score."""


class StandaloneSearch:
    """A worker with a transposition table of its own, for compiled code to search with."""

    def __init__(self, megabytes: float) -> None:
        self._pool = SearchThreads(tt.new_table(megabytes))

    def run(
        self,
        function: Callable[..., int],
        evaluator: Evaluator,
        state: State,
        *arguments: object,
        selective: bool = False,
    ) -> int:
        """`function(worker, evaluator, state, *arguments)`, compiled if the rules allow it.

        It starts with an empty table, has a deep stack, and can be ended by Ctrl-C. `selective`
        turns on ProbCut and late move reductions.
        """
        evaluator = private_copy(evaluator)
        kernel = self.prepare(function, evaluator, state, *arguments)
        self.start(Board(state))
        self._pool.set(ROOT_PLAYER, 0)
        self._pool.set(SELECTIVE, selective)
        finish = self._pool.run(
            lambda worker: kernel(worker, evaluator, state, *arguments), Budget(lambda: UNLIMITED)
        )
        assert finish is not None
        return finish.score

    def prepare(
        self, function: Callable[..., int], evaluator: Evaluator, state: State, *examples: object
    ) -> Callable[..., int]:
        """The function, compiled if the rules allow it, to call with the worker from `start`."""
        return runner.prepare(self._pool, function, evaluator, state, *examples)

    def start(self, board: Board, nodes: int | None = None) -> Worker:
        """The worker with an empty table, to search from the board on the caller's own thread."""
        worker = self._pool.start_inline(board, nodes)
        self._pool.set(ROOT_TT_MOVE, tt.NO_MOVE)
        tt.start_search(worker.table, forget=True)
        if nodes is None or nodes > _NODES_FOR_WHOLE_TABLE:
            list(tt.widen(worker.table))
        return worker


def search_to_depth(worker: Worker, evaluator: Evaluator, state: State, depth: int) -> BestMove:
    """The best action's code in an unfinished state, and its score for the side to move.

    Where chance moves, the score is for player 0 and the action means nothing. The evaluator is
    always asked for player 0, so that the table stays true from one move to the next. The game's
    history before the state is not known.
    """
    score = search_root(worker, evaluator, state, depth, TO_DEPTH, -INFINITY, INFINITY, False, 0)
    return BestMove(score, worker.own[ROOT_IS_EXACT] != 0, worker.own[ROOT_ACTION])


def solve_exactly(worker: Worker, evaluator: Evaluator, state: State, guess: int) -> BestMove:
    """A best action's code and the mover's utility, in a game that has `moves_left`."""
    while True:
        bound = search_root(
            worker, evaluator, state, UNLIMITED_DEPTH, EXACT_PASS, guess - 1, guess + 1, False, 0
        )
        if bound == guess:
            return BestMove(bound, True, worker.own[ROOT_ACTION])
        guess = bound


def nodes_searched(worker: Worker) -> int:
    """The worker's node count since it was started."""
    return worker.own[NODES]


def age_table(worker: Worker) -> None:
    """Let new entries push out the present ones, as suits the start of another game."""
    tt.grow_older(worker.table)


def search_with_noise(worker: Worker, evaluator: Evaluator, state: State, noise: Noise) -> int:
    """The code of the action that seems best when the worker's nodes run out, as a level plays.

    Each root move has an error, which stays as the search deepens. So close choices are often wrong
    and clear ones seldom, and a proof is never misjudged.
    """
    own = worker.own
    end = move_ordering.list_actions(own, state, state.actions(), ACTIONS)
    for slot in range(ACTIONS, end, SLOT):
        own[slot + RANK] = noise.first_rank(own[slot])
    reset(evaluator, state)
    for child_depth in range(_DEEPEST_NOISY_SEARCH):
        root = Node(state, child_depth + 1, 0, ACTIONS, TO_DEPTH)
        best = _search_noisy_moves(worker, evaluator, root, end, noise)
        is_largest_win = best.score >= WIN and best.score > own[BEST_POSSIBLE] - MAX_PLIES
        if halted(worker) or is_largest_win or best.is_exact:
            break
    return own[ACTIONS]


def _search_noisy_moves(
    worker: Worker, evaluator: Evaluator, root: Node, end: int, noise: Noise
) -> Result:
    """Search the root's moves by rank, rank them anew, and put the best first."""
    own, player, depth = worker.own, root.state.player(), root.depth - 1
    best, best_slot, is_exact = -INFINITY, ACTIONS, True
    for slot in range(ACTIONS, end, SLOT):
        move_ordering.put_best_first(own, slot, end)
        error = noise.error(own[slot])
        alpha = best - error if abs(best) < _SURE else best
        child = descend(worker, evaluator, root, own[slot], depth, end)
        full_window = slot == ACTIONS or depth == 0
        result = search_child(player, worker, evaluator, child, depth, alpha, INFINITY, full_window)
        if halted(worker):
            break
        is_exact = is_exact and result.is_exact
        seeming = result.score + error if abs(result.score) < _SURE else result.score
        own[slot + RANK] = min(seeming, best) - 1
        if result.score > alpha:
            best, best_slot = seeming, slot
            own[slot + RANK] = seeming
    move_ordering.swap(own, ACTIONS, best_slot)
    return Result(best, is_exact)
