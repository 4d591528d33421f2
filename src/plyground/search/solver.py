"""The solver: the value of a position under perfect play, and a move that gets it."""

import threading
from typing import Final

from plyground.game import CHANCE, Board, RulesError, hooks
from plyground.native import defines
from plyground.search import table
from plyground.search.crew import MAX_THREADS, Crew, available_cores
from plyground.search.engine import HEAD_START_NODES, MAX_HASH_MEGABYTES, deepen
from plyground.search.evaluator import Evaluator, solving_evaluator
from plyground.search.limits import MAX_DEPTH, UNLIMITED, Budget, positive, whole
from plyground.search.proof import foresee, prove, rough_depths
from plyground.search.results import Solution
from plyground.search.root import Root
from plyground.search.scores import is_decided, plies_to_end, value_of
from plyground.search.searcher import Job, Verdict

DEFAULT_HASH_MEGABYTES: Final = 128

# Further from the end than this, a search straight down gets lost where deepening finds a win.
_LONGEST_DESCENT: Final = 40
# The first guess comes from a search this much deeper than twice the ranking of moves.
_GUESS_DEPTH: Final = 4


class SolverStoppedError(Exception):
    """The stop event was set before the value was known."""


class Solver:
    """Solves one position at a time, on all cores unless told otherwise. `hash` is in MB."""

    def __init__(
        self,
        *,
        threads: int | None = None,
        hash: float = DEFAULT_HASH_MEGABYTES,
        evaluate: Evaluator | None = None,
    ) -> None:
        self._judge = evaluate
        self.threads = (
            available_cores() if threads is None else whole("threads", threads, 1, MAX_THREADS)
        )
        self._crew = Crew(table.new_table(positive("hash", hash, MAX_HASH_MEGABYTES)))
        self._busy = threading.Lock()

    @property
    def nodes(self) -> int:
        """Searched so far in the current position. Another thread may read it to show progress."""
        return self._crew.nodes

    def solve(
        self, board: Board, *, margin: bool = True, stop: threading.Event | None = None
    ) -> Solution:
        """The exact value, or without `margin` just 1, 0 or -1 for a win, a draw or a loss."""
        if board.state.terminal():
            utility = board.state.utility(int(board.turn == 1))
            return Solution(utility if margin else _sign(utility), None, 0, 0, 0.0)
        with self._busy:
            board, budget = Board(board.state), Budget(lambda: UNLIMITED, stop)
            judge = solving_evaluator(board.state) if self._judge is None else self._judge
            job = Job(board, judge, budget, self._crew)
            action, value, plies = _solve(Root(job, self.threads, for_proof=True), margin)
            best = None if board.turn == CHANCE else board.name_of(action)
            value = value if margin else _sign(value)
            return Solution(value, best, plies, self.nodes, budget.elapsed)


def _solve(root: Root, margin: bool) -> tuple[int, float, int | None]:
    # A game that does not say how long it can last is deepened until no estimate is left.
    for depth, (best,) in deepen(root):
        if not margin and is_decided(best.score):
            return best.action, value_of(best.score), None
        if root.can_solve and _has_guessed_enough(root, depth):
            return (
                (best.action, value_of(best.score), None)
                if best.exact
                else _prove(root, best, margin)
            )
    if root.budget.seconds_left <= 0:
        raise SolverStoppedError
    if not best.exact:
        raise RulesError(f"this cannot be solved: lines of play run past {MAX_DEPTH:,} plies")
    plies = plies_to_end(best.score) if is_decided(best.score) else None
    return best.action, value_of(best.score), plies


def _has_guessed_enough(root: Root, depth: int) -> bool:
    if defines(root.state, "ranking_depth"):
        return depth >= 2 * hooks.ranking_depth(root.state) + _GUESS_DEPTH
    is_in_sight = hooks.moves_left(root.state) <= depth + _LONGEST_DESCENT
    return is_in_sight and root.crew.nodes > HEAD_START_NODES


def _prove(root: Root, guess: Verdict, margin: bool) -> tuple[int, float, None]:
    action, value = guess.action, value_of(guess.score)
    for depth in rough_depths(root):
        if rough := foresee(root, action, value, depth):
            action, value = rough.action, rough.lower
    for proof in prove(root, action, value, sign_first=not margin):
        if proof.lower == proof.upper or (not margin and proof.sign is not None):
            return proof.action, proof.lower if proof.lower >= 0 else proof.upper, None
    if root.largest_utility == 0:
        return guess.action, 0, None
    raise SolverStoppedError


def _sign(value: float) -> int:
    return (value > 0) - (value < 0)
