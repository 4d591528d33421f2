"""When a shallow search may stand in for a deep one, after Buro's Multi-ProbCut.

A node is cut if a shallow score misses its window by so many standard deviations that the deep
one would probably miss it too. Each cut counts as an estimate, so no such result is called exact.
"""

from typing import Final, NamedTuple

from plyground.game import hooks
from plyground.game.hooks import TO_THE_END
from plyground.search import evaluator
from plyground.search.evaluator import Evaluator
from plyground.search.node import ROUGHEST_SOLVE, SOLVE, Node, is_solving
from plyground.search.scores import UNIT, WIN, estimate_score
from plyground.search.worker import SELECTIVE, Worker

# An iteration up to this depth costs little, so it is minimax's own score.
DEEPEST_FULL_WIDTH: Final = 6

# The margins, in standard deviations.
_MARGIN: Final = 1.2
_ROUGHEST_SOLVER_MARGIN, _SOLVER_MARGIN_STEP = 1.0, 0.8
# The estimate alone has a longer tail of errors than a search.
_EXTRA_FOR_ESTIMATE: Final = 1.25
_HOPELESS, _SURE_TO_CUT = 2.5, 2.0

_LEAST_DEPTH_TO_PREDICT: Final = 3
_LEAST_MOVES_LEFT: Final = 11
_PLIES_PER_TWO_SHALLOW: Final = 4
_MOVES_LEFT_PER_TWO_SHALLOW: Final = 7


class Forecast(NamedTuple):
    """How to predict a node. The margins are scores."""

    shallow: int  # the depth of the shallow search, or 0 for none
    margin: int
    margin_of_estimate: int


def may_cut(worker: Worker, judge: Evaluator, node: Node, alpha: int, beta: int) -> bool:
    """Whether the node may be predicted. One on the principal variation never is."""
    if not evaluator.is_selective(judge, node.state) or beta - alpha > 1 or node.ply == 0:
        return False
    if is_solving(node):
        return node.depth < SOLVE and hooks.moves_left(node.state) >= _LEAST_MOVES_LEFT
    return worker.own[SELECTIVE] != 0 and node.depth > 0 and -WIN < alpha < WIN - 1


def shallow_depth(depth: int) -> int:
    """The depth that predicts another. It ends on the same side's move, whose bias it shares."""
    if depth < _LEAST_DEPTH_TO_PREDICT:
        return 0
    return depth // _PLIES_PER_TWO_SHALLOW * 2 + depth % 2


def forecast(judge: Evaluator, node: Node) -> Forecast:
    """The means to predict a node that `may_cut`."""
    if is_solving(node):
        moves_left, depth = hooks.moves_left(node.state), TO_THE_END
        shallow = (moves_left // _MOVES_LEFT_PER_TWO_SHALLOW - 1) * 2 + moves_left % 2
        width = _ROUGHEST_SOLVER_MARGIN + _SOLVER_MARGIN_STEP * (node.depth - ROUGHEST_SOLVE)
    else:
        depth, shallow, width = node.depth, shallow_depth(node.depth), _MARGIN
    margin = width * evaluator.search_error(judge, node.state, depth, shallow)
    rough = width * _EXTRA_FOR_ESTIMATE * evaluator.search_error(judge, node.state, depth, 0)
    return Forecast(shallow, estimate_score(margin), estimate_score(rough))


def as_estimate(node: Node, score: int) -> int:
    """An end of the node's window, on the scale of estimates."""
    if not is_solving(node):
        return max(-WIN, min(score, WIN))
    return max(-hooks.MAX_UTILITY, min(score, hooks.MAX_UTILITY)) * UNIT


def telling_range(
    judge: Evaluator, node: Node, shallow: int, alpha: int, beta: int
) -> tuple[int, int]:
    """The shallow scores that rank an action. Beyond them it is all but sure to fail, or to cut."""
    if not evaluator.is_selective(judge, node.state):
        return -WIN, WIN
    depth = TO_THE_END if is_solving(node) else node.depth
    error = evaluator.search_error(judge, node.state, depth, min(shallow + 1, node.depth - 1))
    low = as_estimate(node, alpha) - estimate_score(_HOPELESS * error)
    high = as_estimate(node, beta) + estimate_score(_SURE_TO_CUT * error)
    return max(-WIN, low), min(high, WIN)
