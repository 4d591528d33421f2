"""The search's aids, and the nodes at which each saves more than it costs."""

from typing import Final, NamedTuple

from plyground.game import hooks
from plyground.native import defines
from plyground.search.alphabeta import selective
from plyground.search.alphabeta import transposition as tt
from plyground.search.alphabeta.action_list import RANK, SLOT
from plyground.search.alphabeta.node import SOLVE, Node, address_of, is_solving, key_of
from plyground.search.evaluator import Evaluator
from plyground.search.scores import INFINITY
from plyground.search.worker import ESTIMATES, Worker

# Sizes of a subtree: a depth, or the solver's moves left.
_PRIORITY_DEPTH: Final = 2
_LOOKAHEAD_DEPTH: Final = 3
_CHILD_PROBE_MOVES_LEFT: Final = 11
# The look-ahead that ranks actions grows by a ply for each so many plies of the subtree.
_PLIES_PER_LOOKAHEAD: Final = 3
_DEEPEST_LOOKAHEAD: Final = 6
# Where nodes are predicted, a bad action costs little more than its estimate, so order pays later.
_PREDICTED_PRIORITY_DEPTH: Final = 6
_PREDICTED_LOOKAHEAD_DEPTH: Final = 7
_PREDICTED_PLIES_PER_LOOKAHEAD: Final = 5


class Choice(NamedTuple):
    """The best action of a node, and its score."""

    score: int
    action: int


def is_frontier(node: Node, alpha: int, beta: int) -> bool:
    """Whether the node's children are leaves, so that the table would cost more than it saves."""
    is_quiet = not (defines(node.state, "forcing_actions") or defines(node.state, "is_threatened"))
    return is_quiet and node.depth == 1 and beta - alpha == 1


def hint_of_glance(worker: Worker, node: Node) -> int:
    """The best action of the shallow search that has just failed to predict the node."""
    shallow = selective.shallow_depth(node)
    if shallow == 0 or is_solving(node):
        return tt.NO_MOVE
    glance = Node(node.state, shallow, node.ply, node.first_slot)
    return tt.probe(worker.table, address_of(worker, glance)).tt_move


def has_priority(worker: Worker, evaluator: Evaluator, node: Node) -> bool:
    """Whether to ask for the priority of the node's actions."""
    is_cheap = selective.is_predicting(worker, evaluator, node)
    least = _PREDICTED_PRIORITY_DEPTH if is_cheap else _PRIORITY_DEPTH
    return node.depth >= least or defines(evaluator, "action_priority")


def lookahead(worker: Worker, evaluator: Evaluator, node: Node) -> int:
    """How deep to search each action to rank it."""
    if is_solving(node):
        return min(hooks.ranking_depth(node.state), _DEEPEST_LOOKAHEAD)
    least, plies = _LOOKAHEAD_DEPTH, _PLIES_PER_LOOKAHEAD
    if selective.is_predicting(worker, evaluator, node):
        least, plies = _PREDICTED_LOOKAHEAD_DEPTH, _PREDICTED_PLIES_PER_LOOKAHEAD
    # An evaluator that ranks actions itself has seen all that its estimate would.
    if defines(evaluator, "action_priority") or node.depth < least:
        return hooks.NO_RANKING_SEARCH
    return min((node.depth - least) // plies, _DEEPEST_LOOKAHEAD)


def cut_by_child(worker: Worker, node: Node, end: int, beta: int) -> Choice:
    """A child that the table already proves to reach beta, found without searching any."""
    own, state = worker.own, node.state
    if hooks.moves_left(state) >= _CHILD_PROBE_MOVES_LEFT:
        # The actions have no ranks yet, so the keys wait in their places.
        for slot in range(node.first_slot, end, SLOT):
            own[slot + RANK] = key_of(hooks.play(state, own[slot]), SOLVE)
            tt.expect(worker.table, tt.address_of(worker.table, own[slot + RANK]))
        for slot in range(node.first_slot, end, SLOT):
            entry = tt.probe(worker.table, tt.address_of(worker.table, own[slot + RANK]))
            is_same_side = hooks.play(state, own[slot]).player() == state.player()
            score = entry.lower if is_same_side else -entry.upper
            depth = entry.lower_depth if is_same_side else entry.upper_depth
            if score >= beta and depth >= node.depth:
                own[ESTIMATES] += depth != SOLVE
                return Choice(score, own[slot])
    return Choice(-INFINITY, 0)
