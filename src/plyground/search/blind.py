"""How the engine plays a game that has no evaluation: by proof if it can, and else by sampling.

To alpha-beta, all moves that it cannot see to the end look alike, and Monte Carlo tree search
walks into traps. So the one ranks the moves, and the other then tests the favourite.
"""

import collections
import math
import random
from collections.abc import Iterator
from typing import Final

from plyground.game import traits
from plyground.native import defines
from plyground.search.evaluator import OwnEstimate
from plyground.search.limits import Budget
from plyground.search.mcts import Forest
from plyground.search.retrograde.entries import WithTables
from plyground.search.root import Root
from plyground.search.scores import WIN, is_certain, is_decided
from plyground.search.searcher import Findings, Job, Verdict
from plyground.search.worker import ROOT_ACTION

# The shares of the time by which the first two stages end. Testing has the rest.
_PROVING_ENDS: Final = 0.15
_SAMPLING_ENDS: Final = 0.5


def is_blind(job: Job) -> bool:
    """Whether the job has no estimate to go by, and a time to divide. A depth stays a depth."""
    limit = job.budget.limit
    judge = job.judge.estimate if isinstance(job.judge, WithTables) else job.judge
    has_estimate = not isinstance(judge, OwnEstimate) or defines(job.board.state, "evaluate")
    return not (has_estimate or limit.depth or limit.nodes or limit.seconds == math.inf)


class _Stage(Budget):
    """The first part of another budget's time."""

    def __init__(self, whole: Budget, share: float) -> None:
        super().__init__(lambda: whole.limit)
        self._whole, self.share = whole, share

    @property
    def seconds_left(self) -> float:
        return min(self._whole.seconds_left, self.share * self.limit.seconds - self._whole.elapsed)


def search_blind(
    job: Job, root: Root, proving: Iterator[Findings], megabytes: float
) -> Iterator[Findings]:
    """`proving` is the engine's usual search, not yet started. The trees get `megabytes`."""
    root.budget = stage = _Stage(job.budget, _PROVING_ENDS)
    forest = Forest(job._replace(budget=stage), megabytes=megabytes)
    job.budget.restart()
    proved = Findings(0, [])
    for proved in proving:
        yield proved
        if all(map(_is_known, proved.verdicts)):
            stage.share = 1
    if stage.share == 1 or stage.seconds_left > 0:
        return

    known = {verdict.action: verdict for verdict in proved.verdicts if _is_known(verdict)}
    actions = [action for action in job.codes if action not in known]
    has_favourite = not (job.every_move or traits(job.board.state).maximises_utility)
    stage.share = _SAMPLING_ENDS if has_favourite else 1
    for sampled in forest.grow(actions, random.Random(random.getrandbits(64))):
        yield _merged(job, proved.depth, sampled.verdicts, known)
    if has_favourite:
        stage.share = 1
        yield from _test(job, root, forest.ranked(), proved.depth)


def _is_known(verdict: Verdict) -> bool:
    return verdict.exact or is_decided(verdict.score)


def _merged(job: Job, depth: int, sampled: list[Verdict], known: dict[int, Verdict]) -> Findings:
    ranked = sorted([*sampled, *known.values()], key=lambda verdict: -verdict.score)
    if not job.every_move:
        # What one move is worth says nothing exact of the position.
        ranked = [ranked[0]._replace(exact=ranked[0].exact and ranked[0].score > 0)]
    return Findings(max(depth, 1), ranked)


def _test(job: Job, root: Root, ranking: list[Verdict], deepest: int) -> Iterator[Findings]:
    """Search ever deeper for a win, and for the result of the first move whose result is open."""
    known = {verdict.action: verdict for verdict in ranking if _is_known(verdict)}
    waiting = collections.deque(verdict for verdict in ranking if not _is_known(verdict))
    depth = 1
    while waiting and depth <= job.budget.max_depth:
        if any(verdict.score >= WIN for verdict in known.values()):
            return
        if (verdict := root.judge(depth, waiting[0].action)) is None:
            return
        if _is_known(verdict):
            known[waiting.popleft().action], depth = verdict, 0
            yield _merged(job, deepest, list(waiting)[:1], known)
        elif depth > deepest:
            if (finish := root.search(depth, WIN - 1, WIN)) is None:
                return
            deepest = depth
            if finish.score >= WIN:
                action = finish.worker.own[ROOT_ACTION]
                known[action] = Verdict(
                    action, finish.score, is_certain(finish.score, root.largest_utility)
                )
            yield _merged(job, deepest, [waiting[0]], known)
        depth += 1
