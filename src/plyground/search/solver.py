"""The solver: the value of a position under perfect play, and a move that gets it."""

import threading
from typing import Final

from plyground.game import Board, RulesError, hooks
from plyground.search import table
from plyground.search.crew import MAX_THREADS, Crew, available_cores
from plyground.search.engine import MAX_HASH_MEGABYTES, deepen
from plyground.search.evaluator import best_evaluator
from plyground.search.limits import MAX_DEPTH, UNLIMITED, Budget, positive, whole
from plyground.search.proof import prove
from plyground.search.results import Solution
from plyground.search.root import Root
from plyground.search.scores import is_decided, plies_to_end, value_of
from plyground.search.searcher import Job, Verdict

DEFAULT_HASH_MEGABYTES: Final = 128

# A search this many moves short of the end guesses the value for a small part of the solver's cost.
_GUESS_SHORTFALL: Final = 12


class SolverStoppedError(Exception):
    """The stop event was set before the value was known."""


class Solver:
    """Solves one position at a time, on all cores unless told otherwise. `hash` is in MB."""

    def __init__(self, *, threads: int | None = None, hash: float = DEFAULT_HASH_MEGABYTES) -> None:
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
        if not board.legal_actions:
            utility = board.state.utility(board.turn)
            return Solution(utility if margin else _sign(utility), None, 0, 0, 0.0)
        with self._busy:
            budget = Budget(lambda: UNLIMITED, stop)
            job = Job(board, best_evaluator(board.state), False, budget, self._crew)
            root = Root(job, self.threads, remember=False)
            action, value, plies = _solve(root, margin)
            best = board.name_of(action)
            return Solution(
                value if margin else _sign(value), best, plies, self.nodes, budget.elapsed
            )


def _solve(root: Root, margin: bool) -> tuple[int, float, int | None]:
    # A game that does not say how long it can last is deepened until no estimate is left.
    last_depth = hooks.moves_left(root.state) - _GUESS_SHORTFALL if root.can_solve else MAX_DEPTH
    for depth, (best,) in deepen(root):
        if not root.can_solve and depth == MAX_DEPTH and not best.exact:
            raise RulesError(f"this cannot be solved: lines of play run past {MAX_DEPTH:,} plies")
        if root.can_solve and depth >= last_depth and not best.exact:
            return _prove(root, best, margin)
        if not margin and is_decided(best.score):
            return best.action, value_of(best.score), None
    if root.budget.seconds_left <= 0:
        raise SolverStoppedError
    return best.action, value_of(best.score), plies_to_end(best.score) if best.score else None


def _prove(root: Root, guess: Verdict, margin: bool) -> tuple[int, float, None]:
    for proof in prove(root, guess.action, value_of(guess.score), sign_first=not margin):
        if proof.lower == proof.upper or (not margin and proof.sign is not None):
            return proof.action, proof.lower if proof.lower >= 0 else proof.upper, None
    if root.largest_utility == 0:
        return guess.action, 0, None
    raise SolverStoppedError


def _sign(value: float) -> int:
    return (value > 0) - (value < 0)
