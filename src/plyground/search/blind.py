"""How the engine plays a game that has no evaluation: by proof if it can, and else by sampling.

To alpha-beta, all moves that it cannot see to the end look alike. So it gets a small share of the
time, in which it strikes out the moves that lose. Monte Carlo tree search chooses among the rest.
"""

import math
import random
from collections.abc import Iterator
from typing import Final

from plyground.game import traits
from plyground.native import defines
from plyground.search.evaluator import OwnEstimate
from plyground.search.limits import Budget
from plyground.search.mcts import Forest
from plyground.search.retrograde.lookup import WithTables
from plyground.search.root import Root
from plyground.search.scores import is_decided
from plyground.search.searcher import Findings, Job, Verdict

# The shares of the time by which the first two stages end. Sampling has the rest.
_PROVING_ENDS: Final = 0.15
_SIFTING_ENDS: Final = 0.3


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
    forest = Forest(job, megabytes=megabytes)
    job.budget.restart()
    root.budget = stage = _Stage(job.budget, _PROVING_ENDS)
    proved = Findings(0, [])
    for proved in proving:
        yield proved
        if all(map(_is_known, proved.verdicts)):
            stage.share = 1
    if stage.share == 1 or stage.seconds_left > 0:
        return

    known = {verdict.action: verdict for verdict in proved.verdicts if _is_known(verdict)}
    if not (job.every_move or traits(job.board.state).maximises_utility):
        stage.share = _SIFTING_ENDS
        known = _sift(root, list(job.board.legal_actions), proved.depth)
    actions = [action for action in job.board.legal_actions if action not in known]
    dice = random.Random(random.getrandbits(64))
    for sampled in forest.grow(actions, dice) if actions else [Findings(0, [])]:
        ranked = sorted([*sampled.verdicts, *known.values()], key=lambda verdict: -verdict.score)
        if not job.every_move:
            # What one move is worth says nothing exact of the position.
            ranked = [ranked[0]._replace(exact=ranked[0].exact and ranked[0].score > 0)]
        yield Findings(max(proved.depth, 1), ranked)


def _is_known(verdict: Verdict) -> bool:
    return verdict.exact or is_decided(verdict.score)


def _sift(root: Root, actions: list[int], depth: int) -> dict[int, Verdict]:
    """The actions whose result shows within the depth. Quick losses go first, in case time ends."""
    known: dict[int, Verdict] = {}
    for plies in sorted({depth // 2, depth} - {0}):
        for action in actions:
            if action not in known:
                if (verdict := root.judge(plies, action)) is None:
                    return known
                if _is_known(verdict):
                    known[action] = verdict
    return known
