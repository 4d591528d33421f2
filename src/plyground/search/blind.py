"""How the engine plays a game that has no evaluation: by proof if it can, and else by sampling.

To alpha-beta, all moves that it cannot see to the end look alike. So after its share of the time,
Monte Carlo tree search chooses among them, and alpha-beta vetoes a choice that it sees to lose.
"""

import math
import random
from collections.abc import Iterator
from typing import Final

from plyground.native import defines
from plyground.search.evaluator import OwnEstimate
from plyground.search.limits import Budget
from plyground.search.mcts import Forest
from plyground.search.root import Root
from plyground.search.scores import is_decided
from plyground.search.searcher import Findings, Job, Verdict

# The shares of the time by which each stage ends. The veto has the rest.
_PROVING_ENDS: Final = 0.4
_SAMPLING_ENDS: Final = 0.85


def is_blind(job: Job) -> bool:
    """Whether the job has no estimate to go by, and a time to divide. A depth stays a depth."""
    limit = job.budget.limit
    has_estimate = not isinstance(job.judge, OwnEstimate) or defines(job.board.state, "evaluate")
    return not (has_estimate or limit.depth or limit.nodes or limit.seconds == math.inf)


class _Stage(Budget):
    """The first part of another budget's time."""

    def __init__(self, whole: Budget, share: float) -> None:
        super().__init__(lambda: whole.limit)
        self._whole, self.share = whole, share

    @property
    def seconds_left(self) -> float:
        return self._whole.seconds_left - (1 - self.share) * self.limit.seconds


def search_blind(job: Job, root: Root, proving: Iterator[Findings]) -> Iterator[Findings]:
    """`proving` is the engine's usual search of the root, not yet started."""
    stage = _Stage(job.budget, _PROVING_ENDS)
    forest = Forest(job._replace(budget=stage))
    job.budget.restart()
    stage.restart()
    root.budget, proved = stage, None
    for proved in proving:
        yield proved
        if all(map(_is_known, proved.verdicts)):
            stage.share = 1
    if proved is None or stage.share == 1 or stage.seconds_left > 0:
        return

    known = [verdict for verdict in proved.verdicts if _is_known(verdict)]
    actions = list(set(job.board.legal_actions) - {verdict.action for verdict in known})
    stage.share, sampled = _SAMPLING_ENDS, None
    for sampled in forest.grow(actions, random.Random(random.getrandbits(64))):
        ranked = sorted(known + sampled.verdicts, key=lambda verdict: -verdict.score)
        yield Findings(proved.depth, ranked)
    if sampled and not job.every_move and not _is_known(sampled.verdicts[0]):
        root.budget = job.budget
        yield from _veto(root, proved, forest.ranked())


def _is_known(verdict: Verdict) -> bool:
    return verdict.exact or is_decided(verdict.score)


def _veto(root: Root, proved: Findings, choices: list[Verdict]) -> Iterator[Findings]:
    """Go down the choices, for as long as each loses within the depth that was searched."""
    for choice, next_choice in zip(choices, [*choices[1:], proved.verdicts[0]], strict=True):
        verdict = root.judge(proved.depth, choice.action)
        if verdict is None or not (is_decided(verdict.score) and verdict.score < 0):
            return
        is_doomed = is_decided(next_choice.score) and next_choice.score < 0
        yield Findings(proved.depth, [proved.verdicts[0] if is_doomed else next_choice])
