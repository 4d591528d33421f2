"""Selective search: ProbCut, late move reductions, late move pruning and extensions.

In Buro's Multi-ProbCut, a node is cut if a shallow score misses its window by so many standard
deviations that the deep one would probably miss it too. No such result is called exact.
"""

from typing import Final

from plyground.game import hooks
from plyground.game.hooks import TO_THE_END
from plyground.native import defines, highest_bit
from plyground.search.alphabeta import transposition as tt
from plyground.search.alphabeta.node import (
    EXACT_PASS,
    FIRST_PASS,
    UNKNOWN,
    Node,
    address_of,
    is_solving,
    shallow_node,
    uses_estimates,
)
from plyground.search.evaluator import Evaluator, extends_only_moves, is_selective, search_error
from plyground.search.scores import UNIT, WIN, estimate_score
from plyground.search.worker import DEPTH_LIMIT, EXHAUSTIVE, SELECTIVE, Worker

# ProbCut's margins, in standard deviations.
_MARGIN: Final = 1.1
_FIRST_PASS_MARGIN: Final = 1.2
_MARGIN_PER_PASS: Final = 0.8
# The estimate alone has a longer tail of errors than a search, the more so the deeper that is.
_LEAST_EXTRA_FOR_ESTIMATE, _MOST_EXTRA_FOR_ESTIMATE = 0.84, 1.4
_EXTRA_PER_PLY: Final = 0.14
# A shallow search is not tried if it would have to stray further than this from the estimate.
_FURTHEST_REACH: Final = 0.4
# Further from the window than this, a shallow score says no more about the order of moves.
_RANKING_REACH: Final = 4.0

# How the depth of ProbCut's shallow search grows.
_LEAST_PROBCUT_DEPTH: Final = 3
_PLIES_PER_TWO_SHALLOW: Final = 4
_MOVES_LEFT_PER_TWO_SHALLOW: Final = 7

# How many moves late move pruning leaves.
_LEAST_MOVES, _MOVES_PER_PLY = 3, 1
# A side with no more likely actions than this is making a threat or parrying one.
_FEW_ACTIONS: Final = 5
# Extensions make a line at most so many times as long as the iteration is deep.
_LONGEST_EXTENSION: Final = 2
# Only moves make it at most so many plies longer.
_MOST_ONLY_MOVES: Final = 8


def uses_probcut(worker: Worker, evaluator: Evaluator, node: Node) -> bool:
    """Whether the node belongs to a search to a depth with ProbCut on."""
    is_on = is_selective(evaluator, node.state) and worker.own[SELECTIVE] != 0
    return is_on and not is_solving(node)


def may_probcut(worker: Worker, evaluator: Evaluator, node: Node, alpha: int, beta: int) -> bool:
    """Whether ProbCut may cut the node. It never cuts one on the principal variation."""
    if not is_selective(evaluator, node.state) or beta - alpha > 1 or node.ply == 0:
        return False
    if is_solving(node):
        return node.mode != EXACT_PASS and uses_estimates(evaluator, node)
    return uses_probcut(worker, evaluator, node) and node.depth > 0 and -WIN < alpha < WIN - 1


def probcut_depth(node: Node) -> int:
    """The depth that predicts the node's. It ends on the same side's move, whose bias it shares."""
    if is_solving(node):
        moves_left = hooks.moves_left(node.state)
        return max(0, moves_left // _MOVES_LEFT_PER_TWO_SHALLOW - 1) * 2 + moves_left % 2
    if node.depth < _LEAST_PROBCUT_DEPTH:
        return 0
    return node.depth // _PLIES_PER_TWO_SHALLOW * 2 + node.depth % 2


def probcut_margin(evaluator: Evaluator, node: Node, shallow: int) -> int:
    """By how much a shallow score has to miss the window. At depth 0, that is the estimate."""
    depth, width = node.depth, _MARGIN
    if is_solving(node):
        depth, width = TO_THE_END, _FIRST_PASS_MARGIN + _MARGIN_PER_PASS * (node.mode - FIRST_PASS)
    if shallow == 0:
        extra = _LEAST_EXTRA_FOR_ESTIMATE + _EXTRA_PER_PLY * node.depth
        width *= min(extra, _MOST_EXTRA_FOR_ESTIMATE)
    return estimate_score(width * search_error(evaluator, node.state, depth, shallow))


def static_probcut(evaluator: Evaluator, node: Node, estimate: int, alpha: int, beta: int) -> int:
    """A probable bound outside the window if the estimate lies far beyond it, or `UNKNOWN`.

    This does the work of razoring below the window, and of reverse futility pruning above it.
    """
    margin = probcut_margin(evaluator, node, 0)
    if estimate + margin <= as_estimate(node, alpha):
        return probcut_score(node, estimate + margin, alpha)
    if estimate - margin >= as_estimate(node, beta):
        return probcut_score(node, estimate - margin, beta)
    return UNKNOWN


def probcut_score(node: Node, likely: int, end: int) -> int:
    """The score that a cut returns. A bound past the window's `end` serves other windows too."""
    return end if is_solving(node) else likely


def is_out_of_reach(evaluator: Evaluator, node: Node, shallow: int, gap: int) -> bool:
    """Whether the shallow search is unlikely to get so far from the estimate."""
    return gap > estimate_score(_FURTHEST_REACH * search_error(evaluator, node.state, shallow, 0))


def move_of_probcut(worker: Worker, node: Node) -> int:
    """The best move of the shallow search that has just failed to cut the node, or `NO_MOVE`."""
    depth = probcut_depth(node)
    if depth == 0 or is_solving(node):
        return tt.NO_MOVE
    return tt.probe(worker.table, address_of(worker, shallow_node(node, depth))).move


def ranking_window(
    evaluator: Evaluator, node: Node, shallow: int, alpha: int, beta: int
) -> tuple[int, int]:
    """The window for the searches that rank moves. Beyond it, one will surely fail or cut."""
    if not is_selective(evaluator, node.state):
        return -WIN, WIN
    depth = TO_THE_END if is_solving(node) else node.depth
    error = search_error(evaluator, node.state, depth, min(shallow + 1, node.depth - 1))
    reach = estimate_score(_RANKING_REACH * error)
    return max(-WIN, as_estimate(node, alpha) - reach), min(as_estimate(node, beta) + reach, WIN)


def as_estimate(node: Node, score: int) -> int:
    """An end of the node's window, on the scale of estimates."""
    if not is_solving(node):
        return max(-WIN, min(score, WIN))
    return max(-hooks.MAX_UTILITY, min(score, hooks.MAX_UTILITY)) * UNIT


def _trusts_move_order(worker: Worker, node: Node) -> bool:
    """True in a game with `likely_actions`, which has too many moves to search them all."""
    if not defines(node.state, "likely_actions") or is_solving(node):
        return False
    return worker.own[SELECTIVE] != 0 and not worker.own[EXHAUSTIVE]


def late_move_depth(worker: Worker, child: Node, move_number: int) -> int:
    """Late move reductions (LMR): a ply less each time that the move's number doubles."""
    if not _trusts_move_order(worker, child):
        return child.depth
    return max(0, child.depth - (highest_bit(move_number) + 1))


def is_late_move_pruned(worker: Worker, node: Node, move_number: int) -> bool:
    """Late move pruning: whether a move comes so late that it is tried only if all before lose."""
    is_late = move_number >= _LEAST_MOVES + _MOVES_PER_PLY * node.depth
    return _trusts_move_order(worker, node) and is_late


def is_extended(worker: Worker, node: Node, actions: int) -> bool:
    """Whether the ply costs no depth. Else idle threats would push a loss past the horizon."""
    if not (defines(node.state, "forcing_actions") and _trusts_move_order(worker, node)):
        return False
    longest = _LONGEST_EXTENSION * worker.own[DEPTH_LIMIT]
    return actions <= _FEW_ACTIONS and node.ply + node.depth < longest


def may_extend_only_move(worker: Worker, evaluator: Evaluator, node: Node) -> bool:
    """The one-reply extension: whether the node's move would cost no depth if it had no other."""
    if not extends_only_moves(evaluator):
        return False
    return node.ply + node.depth < worker.own[DEPTH_LIMIT] + _MOST_ONLY_MOVES


def has_only_move(worker: Worker, evaluator: Evaluator, node: Node) -> bool:
    """Whether the one-reply extension carries the search past a node at the horizon."""
    if not may_extend_only_move(worker, evaluator, node):
        return False
    count = 0
    for _ in hooks.vital_actions(node.state):
        count += 1
        if count > 1:
            break
    return count == 1
