"""The engine: iterative deepening, and then the solver once the end is within reach."""

import functools
import math
import random
from collections.abc import Iterator
from typing import Final

from plyground.game import hooks
from plyground.game.contract import State
from plyground.game.declaration import declaration_of
from plyground.game.errors import InputError, quoted
from plyground.native import defines
from plyground.search.alphabeta import transposition as tt
from plyground.search.alphabeta.mtdf import Proof, mtdf, probable_value, selective_passes
from plyground.search.alphabeta.principal_variation import expected_line
from plyground.search.alphabeta.root import Root, is_settled
from plyground.search.blind import BlindSearch
from plyground.search.evaluator import has_estimate
from plyground.search.limits import Limit
from plyground.search.scores import (
    MAX_PLIES,
    estimate_score,
    final_score,
    is_decided,
    value_of,
)
from plyground.search.searcher import Evaluate, Iteration, RootMove, Searcher, SearchJob, ranked
from plyground.search.threads import MAX_THREADS, SearchThreads, available_cores
from plyground.validation import positive, whole

DEFAULT_HASH_MEGABYTES: Final = 64
MAX_HASH_MEGABYTES: Final = 1 << 18

# The solver sees about this many moves further than an iteration that costs a tenth as much.
_SOLVER_LEAD: Final = 10
# Before a game's `SOLVER_REACH` counts, the iterations get this many nodes to find a quick win.
HEAD_START_NODES: Final = 50_000
# With more of the budget gone than this, one more ply is likelier to finish than the solver.
_LATEST_START_OF_SOLVER: Final = 0.07
# Within the game's reach the solver is quick, and a slow device needs longer for the head start.
_LATEST_START_WITHIN_REACH: Final = 0.5
# This near the end, an iteration costs as much as the solver.
_LATE_SOLVER_LEAD: Final = 5

# A move that has only just become the best gets more time, and each confirmation takes some away.
_MAX_TIME_FACTOR, _MIN_TIME_FACTOR = 1.5, 0.6
_FACTOR_PER_CONFIRMATION: Final = 0.15
# The solver's next pass takes several times as long as all before it.
_SOLVER_TIME_FACTOR: Final = 0.4


class Engine(Searcher):
    """Full strength, for any game.

    It thinks for 1 s on all cores. Under a depth or a node count alone it takes one thread and
    starts each search afresh, so that it repeats exactly. `hash` is the table's size in MB.
    A game with no evaluation is judged by random games, unless `playouts` is off.
    """

    def __init__(
        self,
        *,
        time: float | None = None,
        depth: int | None = None,
        nodes: int | None = None,
        threads: int | None = None,
        hash: float = DEFAULT_HASH_MEGABYTES,
        book: str = "on",
        selective: str = "on",
        playouts: str = "on",
        evaluate: Evaluate = None,
    ) -> None:
        super().__init__(Limit(time, depth, nodes), evaluate)
        self.threads = None if threads is None else whole("threads", threads, 1, MAX_THREADS)
        self.book, self.selective = _is_on("book", book), _is_on("selective", selective)
        self.playouts = _is_on("playouts", playouts)
        # With no evaluation, whether every open score is the playouts' mean, even under a depth.
        self.scores_by_playouts = False
        # On a clock, time is saved by starting no iteration after about this many seconds.
        self.last_start = math.inf
        self._megabytes = positive("hash", hash, MAX_HASH_MEGABYTES)

    def _new_pool(self) -> SearchThreads:
        return SearchThreads(tt.new_table(self._megabytes))

    def _line(self, job: SearchJob, root_move: RootMove, depth: int) -> Iterator[tuple[State, int]]:
        return expected_line(job.pool.workers[0], job.board.state, root_move, depth)

    def _deepen(self, job: SearchJob) -> Iterator[Iteration]:
        may_vary = job.is_playing and not job.budget.limit.is_repeatable
        uses_book = may_vary and self.book and self.evaluator is None
        if uses_book and (known := _book_action(job.board.state)):
            yield Iteration(0, [RootMove(known[0], estimate_score(known[1]))])
            return
        margin = estimate_score(hooks.variety(job.board.state))
        if not (may_vary and margin > 0):
            yield from self._search(job)
            return
        tiebreaks = {action: random.random() for action in job.codes}
        for depth, root_moves in self._search(job._replace(every_move=True)):
            least = root_moves[0].score - (0 if is_decided(root_moves[0].score) else margin)
            close = (move for move in root_moves if move.score >= least)
            yield Iteration(depth, [max(close, key=lambda move: tiebreaks[move.action])])

    def _search(self, job: SearchJob) -> Iterator[Iteration]:
        repeatable = job.budget.limit.is_repeatable
        threads = self.threads or (1 if repeatable else available_cores())
        root = Root(job, threads, remember=not repeatable, selective=self.selective)
        alphabeta = functools.partial(_deepen_and_solve, job, root)
        if self.playouts and not has_estimate(job.evaluator, job.board.state):
            blind = BlindSearch(job, root, alphabeta, self._megabytes, self.scores_by_playouts)
            return blind.run(self.last_start)
        if self.last_start == math.inf:
            return alphabeta()
        return paced(job, alphabeta(), self.last_start)


def _book_action(state: State) -> tuple[int, float] | None:
    """Any action of the opening book within the game's `variety` of the best, with its estimate."""
    if not (scores := declaration_of(state).book(state)):
        return None
    least = max(scores.values()) - hooks.variety(state)
    return random.choice([choice for choice in scores.items() if choice[1] >= least])


def _is_on(name: str, setting: object) -> bool:
    if setting not in ("on", "off", True, False):
        raise InputError(f"{name} must be on or off, not {quoted(setting)}")
    return setting in ("on", True)


def _deepen_and_solve(job: SearchJob, root: Root) -> Iterator[Iteration]:
    iterations = root.deepen(job.codes if job.every_move else None)
    for iteration in iterations:
        yield iteration
        if not is_settled(iteration) and _should_solve(root, iteration.depth):
            break
    else:
        return
    for solved in _solve(root, iteration, job.every_move):
        yield (iteration := solved)
    # Where no margin can be bettered, distance decides, and only the iterations count plies.
    best = iteration.best
    if best.exact and abs(value_of(best.score)) == root.largest_utility:
        yield from filter(is_settled, iterations)


def _should_solve(root: Root, depth: int) -> bool:
    if not root.can_solve:
        return False
    moves_left = hooks.moves_left(root.state)
    reach = getattr(root.state, "SOLVER_REACH", 0) if root.pool.nodes > HEAD_START_NODES else 0
    spent = root.budget.share_spent(root.pool.nodes)
    lead = _SOLVER_LEAD if spent < _LATEST_START_OF_SOLVER else _LATE_SOLVER_LEAD
    horizon = max(depth + lead, reach if spent < _LATEST_START_WITHIN_REACH else 0)
    return moves_left <= min(horizon, root.budget.max_depth)


def _solve(root: Root, iteration: Iteration, every_move: bool) -> Iterator[Iteration]:
    depth = hooks.moves_left(root.state)
    root_moves = iteration.root_moves.copy()
    for mode in selective_passes(root):
        for index, (action, score, *_) in enumerate(root_moves):
            rough = probable_value(root, action, value_of(score), mode, only_that_action=every_move)
            if rough is None:
                return
            root_moves[index] = RootMove(rough.action, estimate_score(rough.lower))
        yield (iteration := ranked(depth, root_moves))
    root_moves = iteration.root_moves.copy()
    for index, (action, score, *_) in enumerate(iteration.root_moves):
        guess = value_of(score)
        for proof in mtdf(
            root, action, guess, sign_first=not every_move, only_that_action=every_move
        ):
            # Short of the exact value, only a proven win is reason to drop the estimate's move.
            if proof.lower == proof.upper or (proof.lower > 0 and not every_move):
                root_moves[index] = _root_move_of(proof)
                if not every_move:
                    yield Iteration(depth, root_moves.copy())
        if not root_moves[index].solved:
            break
    if every_move and root_moves[0].solved:
        yield ranked(depth if root_moves[-1].solved else iteration.depth, root_moves)


def _root_move_of(proof: Proof) -> RootMove:
    score = final_score(proof.lower, MAX_PLIES - 1)
    return RootMove(proof.action, score, exact=proof.lower == proof.upper, solved=True)


def paced(job: SearchJob, steps: Iterator[Iteration], last_start: float) -> Iterator[Iteration]:
    """Time management: the iterations until about `last_start` seconds have gone.

    One that is cut short is wasted, and time that one move saves is left for the others.
    """
    state, best, factor = job.board.state, None, _MAX_TIME_FACTOR
    for iteration in steps:
        yield iteration
        if defines(state, "moves_left") and iteration.depth >= hooks.moves_left(state):
            factor = _SOLVER_TIME_FACTOR
        elif iteration.best.action == best:
            factor = max(_MIN_TIME_FACTOR, factor - _FACTOR_PER_CONFIRMATION)
        else:
            best, factor = iteration.best.action, _MAX_TIME_FACTOR
        if job.budget.elapsed > factor * last_start:
            return
