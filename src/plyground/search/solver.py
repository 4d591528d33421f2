"""The solver: the value of a position under perfect play, and a move that gets it.

Alpha-beta search settles a game that ends, and finds a forced win in any game. With cycles or with
chance it may never finish, so there the position's whole graph is solved instead.
"""

import functools
import logging
import math
import random
import threading
from collections.abc import Callable, Iterator
from typing import Final, Literal

from plyground.game import CHANCE, Board, InputError, RulesError, hooks, traits
from plyground.game.contract import State
from plyground.native import defines, hash_fields
from plyground.search import repetition
from plyground.search.alphabeta import transposition as tt
from plyground.search.alphabeta.mtdf import mtdf, probable_value, selective_passes
from plyground.search.alphabeta.root import Root
from plyground.search.engine import HEAD_START_NODES, MAX_HASH_MEGABYTES
from plyground.search.evaluator import (
    Evaluator,
    MissingTableError,
    best_evaluator,
    known_result,
    solving_evaluator,
)
from plyground.search.graph.solving import Answer, TooLargeError, solve_graph
from plyground.search.limits import MAX_DEPTH, UNLIMITED, Budget, Limit
from plyground.search.results import Solution
from plyground.search.results import SolverStoppedError as SolverStoppedError
from plyground.search.scores import is_decided, plies_to_end, value_of
from plyground.search.searcher import Iteration, RootMove, SearchJob
from plyground.search.threads import SearchThreads, thread_count
from plyground.validation import positive

DEFAULT_HASH_MEGABYTES: Final = 128
DEFAULT_MEMORY_MEGABYTES: Final = 2048

# Further from the end than this, a search straight down gets lost where deepening finds a win.
_LONGEST_DESCENT: Final = 40
# The first guess comes from a search this much deeper than twice the ranking of moves.
_GUESS_DEPTH: Final = 4

# The graph is tried once the search has got this deep, which is past any table's longest win,
_DEEPEST_FIRST_SEARCH: Final = 256
# or has had this many nodes in a game that is known to have cycles or a clock,
_BRIEF_NODES: Final = 200_000
# or this long in any other.
_PATIENT_SECONDS: Final = 30
# Where only a forced win could still be proved, the search for one ends at either of these.
_LAST_NODES: Final = 20_000_000
_LAST_SECONDS: Final = 10
# Random games that look for a cycle. What they find decides only what is tried first.
_SAMPLE_GAMES: Final = 16
_SAMPLE_PLIES: Final = 200

log = logging.getLogger(__name__)


class Solver:
    """Solves one position at a time, on all cores unless told otherwise.

    `hash` is the search's table, and `memory` the most for a game's graph, both in MB.
    """

    def __init__(
        self,
        *,
        threads: int | None = None,
        hash: float = DEFAULT_HASH_MEGABYTES,
        memory: float | None = None,
        evaluate: Evaluator | None = None,
    ) -> None:
        self._evaluator = evaluate
        self.threads = thread_count(threads)
        self._memory = None if memory is None else positive("memory", memory, MAX_HASH_MEGABYTES)
        self._pool = SearchThreads(tt.new_table(positive("hash", hash, MAX_HASH_MEGABYTES)))
        self._busy = threading.Lock()

    @property
    def nodes(self) -> int:
        """Searched so far in the current position. Another thread may read it to show progress."""
        return self._pool.nodes

    def solve(
        self,
        board: Board,
        *,
        margin: bool = True,
        time: float | None = None,
        stop: threading.Event | None = None,
    ) -> Solution:
        """The exact value, or without `margin` just 1, 0 or -1 for a win, a draw or a loss.

        After `time` seconds, or once `stop` is set, it raises `SolverStoppedError`.
        """
        limit = UNLIMITED if time is None else Limit(time)
        if not board.legal_actions:
            state = board.state
            utility = state.utility(int(board.turn == 1)) if state.terminal() else 0
            return Solution(utility if margin else _sign(utility), None, 0, 0, 0.0)
        with self._busy:
            evaluator, missing = self._evaluator_for(board)
            job = SearchJob(board.copy(), evaluator, Budget(lambda: limit, stop), self._pool)
            self._pool.resize(self.threads)
            search = _Search(job, self.threads, margin)
            answer = search.last_try(missing) if missing else self._solve(job, search)
            action, value, plies = answer
            tabled, distance = _by_the_table(job)
            return Solution(
                value if margin else _sign(value),
                None if board.turn == CHANCE else board.name_of(action),
                # A search takes no win from a table that may be too slow, and may find a slower.
                plies if tabled is None or plies == distance else None,
                self.nodes,
                job.budget.elapsed,
                None if value else tabled,
            )

    def _evaluator_for(self, board: Board) -> tuple[Evaluator, MissingTableError | None]:
        if self._evaluator is not None:
            return self._evaluator, None
        try:
            return solving_evaluator(board), None
        except MissingTableError as missing:
            return best_evaluator(board.states[0]), missing

    def _solve(self, job: SearchJob, search: "_Search") -> Answer:
        rules, state = traits(job.board.state), job.board.state
        has_cycles = functools.cache(lambda: rules.repetitions > 0 or _shows_a_cycle(state))

        def has_had_its_turn(depth: int) -> bool:
            if depth >= _DEEPEST_FIRST_SEARCH or job.budget.elapsed > _PATIENT_SECONDS:
                return True
            return job.pool.nodes > _BRIEF_NODES and (rules.has_history or has_cycles())

        if not rules.chance and (answer := search.go_on(has_had_its_turn)):
            return answer
        megabytes = self._memory or _usual_memory()
        try:
            return solve_graph(job, megabytes)
        except TooLargeError as error:
            size = f"over {error.positions:,} positions, more than fit in {megabytes:,.0f} MB"
        if repetition.mode_for(job.board, for_proof=True) == repetition.BY_PATH:
            cause = "with chance" if rules.chance else "where `==` may leave a field out"
            size += f" ({cause}, `repetitions` makes each way to a position count apart)"
        advice = "`--memory` allows more, and `analyse` gives an estimate"
        tabled, distance = _by_the_table(job)
        if tabled:
            doubt = f"the table's {tabled} in {distance} plies may be drawn by the game's history"
            raise InputError(f"this cannot be solved: {doubt}, and to tell takes {size}; {advice}")
        if has_cycles():
            refusal = InputError(f"this cannot be solved: it has cycles, and {size}; {advice}")
            if rules.maximises_utility:
                raise refusal
            return search.last_try(refusal)
        log.warning("There are %s. The search goes on alone, and may not end.", size)
        if answer := search.go_on(lambda depth: False):
            return answer
        raise RulesError(
            f"this cannot be solved: lines of play run past {MAX_DEPTH:,} plies, and it has {size}"
        )


class _Search:
    """Iterative deepening, which can be left after any iteration and taken up again."""

    def __init__(self, job: SearchJob, threads: int, margin: bool) -> None:
        self._job, self._threads, self._margin = job, threads, margin
        self._best: RootMove | None = None

    @functools.cached_property
    def _root(self) -> Root:
        with self._job.budget.paused():
            return Root(self._job, self._threads, for_proof=True)

    @functools.cached_property
    def _iterations(self) -> Iterator[Iteration]:
        return self._root.deepen()

    def go_on(self, should_pause: Callable[[int], bool]) -> Answer | None:
        """The answer, unless the search pauses after some depth, or can go no deeper."""
        if not repetition.is_remembered_whole(self._job.board):
            return None
        root = self._root
        for depth, (best,) in self._iterations:
            self._best = best
            if not self._margin and is_decided(best.score):
                return Answer(best.action, value_of(best.score), None)
            if root.can_solve and _has_guessed_enough(root, depth):
                if best.exact:
                    return Answer(best.action, value_of(best.score), None)
                return _prove(root, best, self._margin)
            if not (root.can_solve or best.exact) and should_pause(depth):
                return None
        if self._job.budget.seconds_left <= 0:
            raise SolverStoppedError
        if root.budget.seconds_left <= 0 or not (self._best and self._best.exact):
            return None
        action, score, *_ = self._best
        return Answer(action, value_of(score), plies_to_end(score) if is_decided(score) else None)

    def last_try(self, refusal: InputError) -> Answer:
        """Look a little longer for a forced result, and failing that refuse."""
        root, pool = self._root, self._job.pool
        root.budget = _NextSeconds(self._job.budget, _LAST_SECONDS)
        most = pool.nodes + _LAST_NODES
        if answer := self.go_on(lambda depth: pool.nodes > most):
            return answer
        raise refusal


class _NextSeconds(Budget):
    """The next few seconds of another budget."""

    def __init__(self, whole: Budget, seconds: float) -> None:
        super().__init__(lambda: UNLIMITED)
        self._whole, self._seconds = whole, seconds

    @property
    def seconds_left(self) -> float:
        return min(self._whole.seconds_left, self._seconds - self.elapsed)


def _usual_memory() -> float:
    import psutil

    return min(DEFAULT_MEMORY_MEGABYTES, math.ceil(psutil.virtual_memory().available / 2 / 2**20))


def _shows_a_cycle(start: State) -> bool:
    """Whether a position comes twice in one of a few random games that put off their end."""
    rng = random.Random(0)
    for _ in range(_SAMPLE_GAMES):
        state: State | None = start
        seen: set[int] = set()
        while state is not None and len(seen) < _SAMPLE_PLIES:
            if (key := hash_fields(state)) in seen:
                return True
            seen.add(key)
            actions = list(state.actions())
            children = map(state.result, rng.sample(actions, len(actions)))
            state = next((child for child in children if not child.terminal()), None)
    return False


def _by_the_table(job: SearchJob) -> tuple[Literal["win", "loss"] | None, int]:
    """What a table has for the side to move, unless that is a draw, and in how many plies."""
    _, utility, plies = known_result(job.evaluator, job.board.state)
    return "win" if utility > 0 else "loss" if utility < 0 else None, plies


def _has_guessed_enough(root: Root, depth: int) -> bool:
    if defines(root.state, "ranking_depth"):
        return depth >= 2 * hooks.ranking_depth(root.state) + _GUESS_DEPTH
    is_in_sight = hooks.moves_left(root.state) <= depth + _LONGEST_DESCENT
    return is_in_sight and root.pool.nodes > HEAD_START_NODES


def _prove(root: Root, guess: RootMove, margin: bool) -> Answer:
    action, value = guess.action, value_of(guess.score)
    for mode in selective_passes(root):
        if rough := probable_value(root, action, value, mode):
            action, value = rough.action, rough.lower
    for proof in mtdf(root, action, value, sign_first=not margin):
        if proof.lower == proof.upper or (not margin and proof.sign is not None):
            return Answer(proof.action, proof.lower if proof.lower >= 0 else proof.upper, None)
    if root.largest_utility == 0:
        return Answer(guess.action, 0, None)
    raise SolverStoppedError


def _sign(value: float) -> int:
    return (value > 0) - (value < 0)
