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
from plyground.search.alphabeta.root import Root
from plyground.search.evaluator import OwnEstimate
from plyground.search.limits import Budget
from plyground.search.mcts import MonteCarloTrees
from plyground.search.scores import WIN, is_decided
from plyground.search.searcher import Iteration, RootMove, SearchJob
from plyground.search.tablebase.entries import WithTables

# The shares of the time by which the first two stages end. Testing has the rest.
_PROVING_ENDS: Final = 0.15
_SAMPLING_ENDS: Final = 0.5


def is_blind(job: SearchJob) -> bool:
    """Whether the job has no estimate to go by, and a time to divide. A depth stays a depth."""
    limit = job.budget.limit
    evaluator = job.evaluator.estimate if isinstance(job.evaluator, WithTables) else job.evaluator
    has_estimate = not isinstance(evaluator, OwnEstimate) or defines(job.board.state, "evaluate")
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
    job: SearchJob, root: Root, proving: Iterator[Iteration], megabytes: float
) -> Iterator[Iteration]:
    """`proving` is the engine's usual search, not yet started. The trees get `megabytes`."""
    root.budget = stage = _Stage(job.budget, _PROVING_ENDS)
    forest = MonteCarloTrees(job._replace(budget=stage), megabytes=megabytes)
    job.budget.restart()
    proved = Iteration(0, [])
    for proved in proving:
        yield proved
        if all(map(_is_known, proved.root_moves)):
            stage.share = 1
    if stage.share == 1 or stage.seconds_left > 0:
        return

    known = {root_move.action: root_move for root_move in proved.root_moves if _is_known(root_move)}
    actions = [action for action in job.codes if action not in known]
    has_favourite = not (job.every_move or traits(job.board.state).maximises_utility)
    stage.share = _SAMPLING_ENDS if has_favourite else 1
    for sampled in forest.grow(actions, random.Random(random.getrandbits(64))):
        yield _merged(job, proved.depth, sampled.root_moves, known)
    if has_favourite:
        stage.share = 1
        yield from _test(job, root, forest.ranked(), proved.depth)


def _is_known(root_move: RootMove) -> bool:
    return root_move.exact or is_decided(root_move.score)


def _merged(
    job: SearchJob, depth: int, sampled: list[RootMove], known: dict[int, RootMove]
) -> Iteration:
    ranked = sorted([*sampled, *known.values()], key=lambda root_move: -root_move.score)
    if not job.every_move:
        # What one move is worth says nothing exact of the position.
        ranked = [ranked[0]._replace(exact=ranked[0].exact and ranked[0].score > 0)]
    return Iteration(max(depth, 1), ranked)


def _test(job: SearchJob, root: Root, ranking: list[RootMove], deepest: int) -> Iterator[Iteration]:
    """Search ever deeper for a win, and for the result of the first move whose result is open."""
    known = {root_move.action: root_move for root_move in ranking if _is_known(root_move)}
    waiting = collections.deque(root_move for root_move in ranking if not _is_known(root_move))
    depth = 1
    while waiting and depth <= job.budget.max_depth:
        if any(root_move.score >= WIN for root_move in known.values()):
            return
        if (root_move := root.search_depth(depth, waiting[0].action)) is None:
            return
        if _is_known(root_move):
            known[waiting.popleft().action], depth = root_move, 0
            yield _merged(job, deepest, list(waiting)[:1], known)
        elif depth > deepest:
            if (finish := root.search_window(depth, WIN - 1, WIN)) is None:
                return
            deepest = depth
            if finish.score >= WIN:
                known[finish.action] = finish
            yield _merged(job, deepest, [waiting[0]], known)
        depth += 1
