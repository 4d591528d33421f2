"""The engine: iterative deepening, and then the solver once the end is within reach."""

import math
import random
from collections.abc import Iterator, Sequence
from typing import Final

from plyground.game import hooks
from plyground.game.contract import State
from plyground.game.errors import InputError, quoted
from plyground.search import table
from plyground.search.blind import is_blind, search_blind
from plyground.search.book import book_action
from plyground.search.crew import MAX_THREADS, Crew, available_cores
from plyground.search.limits import Limit, positive, whole
from plyground.search.line import expected_line
from plyground.search.pacing import paced
from plyground.search.proof import Proof, foresee, prove, rough_depths
from plyground.search.root import Root
from plyground.search.scores import (
    MAX_PLIES,
    estimate_score,
    final_score,
    is_decided,
    plies_to_end,
    value_of,
)
from plyground.search.searcher import Evaluate, Findings, Job, Searcher, Verdict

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


class Engine(Searcher):
    """Full strength, for any game.

    It thinks for 1 s on all cores. Under a depth or a node count alone it takes one thread and
    starts each search afresh, so that it repeats exactly. `hash` is the table's size in MB.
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
        evaluate: Evaluate = None,
    ) -> None:
        super().__init__(Limit(time, depth, nodes), evaluate)
        self.threads = None if threads is None else whole("threads", threads, 1, MAX_THREADS)
        self.book, self.selective = _is_on("book", book), _is_on("selective", selective)
        # On a clock, time is saved by starting no iteration after about this many seconds.
        self.last_start = math.inf
        self._megabytes = positive("hash", hash, MAX_HASH_MEGABYTES)

    def _new_crew(self) -> Crew:
        crew = Crew(table.new_table(self._megabytes))
        crew.hire(1)
        return crew

    def _line(self, job: Job, verdict: Verdict, depth: int) -> Iterator[tuple[State, int]]:
        return expected_line(job.crew.workers[0], job.board.state, verdict, depth)

    def _deepen(self, job: Job) -> Iterator[Findings]:
        may_vary = job.is_playing and not job.budget.limit.is_repeatable
        if (
            may_vary
            and self.book
            and self.judge is None
            and (known := book_action(job.board.state))
        ):
            yield Findings(0, [Verdict(known[0], estimate_score(known[1]))])
            return
        margin = estimate_score(hooks.variety(job.board.state))
        if not (may_vary and margin > 0):
            yield from self._search(job)
            return
        luck = {action: random.random() for action in job.codes}
        for depth, verdicts in self._search(job._replace(every_move=True)):
            least = verdicts[0].score - (0 if is_decided(verdicts[0].score) else margin)
            close = (verdict for verdict in verdicts if verdict.score >= least)
            yield Findings(depth, [max(close, key=lambda verdict: luck[verdict.action])])

    def _search(self, job: Job) -> Iterator[Findings]:
        repeatable = job.budget.limit.is_repeatable
        threads = self.threads or (1 if repeatable else available_cores())
        root = Root(job, threads, remember=not repeatable, selective=self.selective)
        usual = _deepen_and_solve(job, root)
        if is_blind(job):
            return search_blind(job, root, usual, self._megabytes)
        return usual if self.last_start == math.inf else paced(job, usual, self.last_start)


def _is_on(name: str, setting: object) -> bool:
    if setting not in ("on", "off", True, False):
        raise InputError(f"{name} must be on or off, not {quoted(setting)}")
    return setting in ("on", True)


def _deepen_and_solve(job: Job, root: Root) -> Iterator[Findings]:
    iterations = deepen(root, job.codes if job.every_move else None)
    for findings in iterations:
        yield findings
        if not _is_settled(findings) and _should_solve(root, findings.depth):
            break
    else:
        return
    for solved in _solve(root, findings, job.every_move):
        yield (findings := solved)
    # Where no margin can be bettered, distance decides, and only the iterations count plies.
    best = findings.verdicts[0]
    if best.exact and abs(value_of(best.score)) == root.largest_utility:
        yield from filter(_is_settled, iterations)


def deepen(root: Root, actions: list[int] | None = None) -> Iterator[Findings]:
    """Search one ply deeper each time: for the best action, or to score each of `actions`."""
    depth, findings = 0, None
    subjects: Sequence[int | None] = actions or [None]
    while depth < root.budget.max_depth and not (findings and _is_settled(findings)):
        depth += 1
        verdicts = []
        for action in subjects:
            if (verdict := root.judge(depth, action)) is None:
                # A better move may have turned up in the part that was searched.
                partial = None if actions else root.best_of_unfinished()
                if findings and partial and partial.action != findings.verdicts[0].action:
                    yield Findings(findings.depth, [partial])
                return
            verdicts.append(verdict)
        yield (findings := _ranked(depth, verdicts))


def _ranked(depth: int, verdicts: list[Verdict]) -> Findings:
    return Findings(depth, sorted(verdicts, key=lambda verdict: -verdict.score))


def _is_settled(findings: Findings) -> bool:
    """Whether no deeper search could change a score, or find a quicker win."""
    return all(
        verdict.exact
        and (not is_decided(verdict.score) or plies_to_end(verdict.score) <= findings.depth)
        for verdict in findings.verdicts
    )


def _should_solve(root: Root, depth: int) -> bool:
    if not root.can_solve:
        return False
    moves_left = hooks.moves_left(root.state)
    reach = getattr(root.state, "SOLVER_REACH", 0) if root.crew.nodes > HEAD_START_NODES else 0
    spent = root.budget.share_spent(root.crew.nodes)
    lead = _SOLVER_LEAD if spent < _LATEST_START_OF_SOLVER else _LATE_SOLVER_LEAD
    horizon = max(depth + lead, reach if spent < _LATEST_START_WITHIN_REACH else 0)
    return moves_left <= min(horizon, root.budget.max_depth)


def _solve(root: Root, findings: Findings, every_move: bool) -> Iterator[Findings]:
    depth = hooks.moves_left(root.state)
    verdicts = findings.verdicts.copy()
    for rough_depth in rough_depths(root):
        for index, (action, score, *_) in enumerate(verdicts):
            rough = foresee(root, action, value_of(score), rough_depth, only_that_action=every_move)
            if rough is None:
                return
            verdicts[index] = Verdict(rough.action, estimate_score(rough.lower))
        yield (findings := _ranked(depth, verdicts))
    verdicts = findings.verdicts.copy()
    for index, (action, score, *_) in enumerate(findings.verdicts):
        guess = value_of(score)
        for proof in prove(
            root, action, guess, sign_first=not every_move, only_that_action=every_move
        ):
            # Short of the exact value, only a proven win is reason to drop the estimate's move.
            if proof.lower == proof.upper or (proof.lower > 0 and not every_move):
                verdicts[index] = _verdict_of(proof)
                if not every_move:
                    yield Findings(depth, verdicts.copy())
        if not verdicts[index].solved:
            break
    if every_move and verdicts[0].solved:
        yield _ranked(depth if verdicts[-1].solved else findings.depth, verdicts)


def _verdict_of(proof: Proof) -> Verdict:
    score = final_score(proof.lower, MAX_PLIES - 1)
    return Verdict(proof.action, score, exact=proof.lower == proof.upper, solved=True)
