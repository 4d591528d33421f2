"""When a shallow search may stand in for a deep one, after Buro's Multi-ProbCut.

A node is cut if a shallow score misses its window by so many standard deviations that the deep
one would probably miss it too. Each cut counts as an estimate, so no such result is called exact.
"""

from typing import Final

from plyground.game import hooks
from plyground.game.hooks import TO_THE_END
from plyground.native import defines, highest_bit
from plyground.search.alphabeta.node import (
    ROUGHEST_SOLVE,
    SOLVE,
    UNKNOWN,
    Node,
    is_solving,
    uses_estimates,
)
from plyground.search.evaluator import Evaluator, is_selective, search_error
from plyground.search.scores import UNIT, WIN, estimate_score
from plyground.search.worker import DEPTH_LIMIT, EXHAUSTIVE, SELECTIVE, Worker

# The margins, in standard deviations.
_MARGIN: Final = 1.1
_ROUGHEST_SOLVER_MARGIN: Final = 1.2
_SOLVER_MARGIN_STEP: Final = 0.8
# The estimate alone has a longer tail of errors than a search, the more so the deeper that is.
_LEAST_EXTRA_FOR_ESTIMATE, _MOST_EXTRA_FOR_ESTIMATE = 0.84, 1.4
_EXTRA_PER_PLY: Final = 0.14
# A shallow search is not tried if it would have to stray further than this from the estimate.
_LONGEST_SHOT: Final = 0.4
# Further from the window than this, a shallow score says no more about the order of actions.
_TELLING: Final = 4.0

# How many of a crowded node's actions are tried.
_LEAST_PLACES, _PLACES_PER_PLY = 3, 1
# A side with no more likely actions than this is making a threat or parrying one.
_FEW_ACTIONS: Final = 5
# Such plies make a line at most so many times as long as the iteration is deep.
_LONGEST_STRETCH: Final = 2

# How the shallow depth grows.
_LEAST_DEPTH_TO_PREDICT: Final = 3
_PLIES_PER_TWO_SHALLOW: Final = 4
_MOVES_LEFT_PER_TWO_SHALLOW: Final = 7


def is_predicting(worker: Worker, evaluator: Evaluator, node: Node) -> bool:
    """Whether this is a search to a depth, in which nodes are predicted."""
    is_known = is_selective(evaluator, node.state)
    return is_known and worker.own[SELECTIVE] != 0 and not is_solving(node)


def may_cut(worker: Worker, evaluator: Evaluator, node: Node, alpha: int, beta: int) -> bool:
    """Whether the node may be predicted. One on the principal variation never is."""
    if not is_selective(evaluator, node.state) or beta - alpha > 1 or node.ply == 0:
        return False
    if is_solving(node):
        return node.depth < SOLVE and uses_estimates(evaluator, node)
    return is_predicting(worker, evaluator, node) and node.depth > 0 and -WIN < alpha < WIN - 1


def shallow_depth(node: Node) -> int:
    """The depth that predicts the node's. It ends on the same side's move, whose bias it shares."""
    if is_solving(node):
        moves_left = hooks.moves_left(node.state)
        return max(0, moves_left // _MOVES_LEFT_PER_TWO_SHALLOW - 1) * 2 + moves_left % 2
    if node.depth < _LEAST_DEPTH_TO_PREDICT:
        return 0
    return node.depth // _PLIES_PER_TWO_SHALLOW * 2 + node.depth % 2


def margin(evaluator: Evaluator, node: Node, shallow: int) -> int:
    """By how much a shallow score has to miss the window. At depth 0, that is the estimate."""
    depth, width = node.depth, _MARGIN
    if is_solving(node):
        depth = TO_THE_END
        width = _ROUGHEST_SOLVER_MARGIN + _SOLVER_MARGIN_STEP * (node.depth - ROUGHEST_SOLVE)
    if shallow == 0:
        extra = _LEAST_EXTRA_FOR_ESTIMATE + _EXTRA_PER_PLY * node.depth
        width *= min(extra, _MOST_EXTRA_FOR_ESTIMATE)
    return estimate_score(width * search_error(evaluator, node.state, depth, shallow))


def cut_by_estimate(evaluator: Evaluator, node: Node, estimate: int, alpha: int, beta: int) -> int:
    """A probable bound outside the window, if the estimate lies far beyond it, or `UNKNOWN`."""
    reach = margin(evaluator, node, 0)
    if estimate + reach <= as_estimate(node, alpha):
        return bound(node, estimate + reach, alpha)
    if estimate - reach >= as_estimate(node, beta):
        return bound(node, estimate - reach, beta)
    return UNKNOWN


def bound(node: Node, likely: int, end: int) -> int:
    """What a cut returns. A bound past the window's `end` serves other windows too."""
    return end if is_solving(node) else likely


def is_long_shot(evaluator: Evaluator, node: Node, shallow: int, gap: int) -> bool:
    """Whether the shallow search is unlikely to get so far from the estimate."""
    return gap > estimate_score(_LONGEST_SHOT * search_error(evaluator, node.state, shallow, 0))


def _is_crowded(worker: Worker, node: Node) -> bool:
    """A game with `likely_actions` has so many that the order has to be trusted."""
    if not defines(node.state, "likely_actions") or is_solving(node):
        return False
    return worker.own[SELECTIVE] != 0 and not worker.own[EXHAUSTIVE]


def reduced_depth(worker: Worker, child: Node, place: int) -> int:
    """How deep to try an action at first: a ply less each time that its place doubles."""
    if not _is_crowded(worker, child):
        return child.depth
    return max(0, child.depth - (highest_bit(place) + 1))


def is_pressing(worker: Worker, node: Node, actions: int) -> bool:
    """Whether the ply costs no depth. Else idle threats would push a loss past the horizon."""
    if not (defines(node.state, "forcing_actions") and _is_crowded(worker, node)):
        return False
    longest = _LONGEST_STRETCH * worker.own[DEPTH_LIMIT]
    return actions <= _FEW_ACTIONS and node.ply + node.depth < longest


def is_left_out(worker: Worker, node: Node, place: int) -> bool:
    """Whether an action comes so late in the order that it is tried only if all before it lose."""
    return _is_crowded(worker, node) and place >= _LEAST_PLACES + _PLACES_PER_PLY * node.depth


def as_estimate(node: Node, score: int) -> int:
    """An end of the node's window, on the scale of estimates."""
    if not is_solving(node):
        return max(-WIN, min(score, WIN))
    return max(-hooks.MAX_UTILITY, min(score, hooks.MAX_UTILITY)) * UNIT


def telling_range(
    evaluator: Evaluator, node: Node, shallow: int, alpha: int, beta: int
) -> tuple[int, int]:
    """The shallow scores that rank an action. Beyond them it is all but sure to fail, or to cut."""
    if not is_selective(evaluator, node.state):
        return -WIN, WIN
    depth = TO_THE_END if is_solving(node) else node.depth
    error = search_error(evaluator, node.state, depth, min(shallow + 1, node.depth - 1))
    reach = estimate_score(_TELLING * error)
    return max(-WIN, as_estimate(node, alpha) - reach), min(as_estimate(node, beta) + reach, WIN)
