"""The search's aids, and the nodes at which each saves more than it costs."""

from typing import Final, NamedTuple

from plyground.game import hooks
from plyground.native import defines
from plyground.search import table
from plyground.search.action_list import SLOT
from plyground.search.evaluator import Evaluator
from plyground.search.node import SOLVE, Node, is_solving, key_of
from plyground.search.scores import INFINITY
from plyground.search.worker import ESTIMATES, Worker

# Sizes of a subtree: a depth, or the solver's moves left.
_PRIORITY_DEPTH: Final = 2
_LOOKAHEAD_DEPTH: Final = 3
_CHILD_PROBE_MOVES_LEFT: Final = 11
# The look-ahead that ranks actions grows by a ply for each so many plies of the subtree.
_PLIES_PER_LOOKAHEAD: Final = 3
_DEEPEST_LOOKAHEAD: Final = 6


class Choice(NamedTuple):
    """The best action of a node, and its score."""

    score: int
    action: int


def is_frontier(node: Node, alpha: int, beta: int) -> bool:
    """Whether the node's children are leaves, so that the table would cost more than it saves."""
    is_quiet = not (defines(node.state, "forcing_actions") or defines(node.state, "is_threatened"))
    return is_quiet and node.depth == 1 and beta - alpha == 1


def has_priority(judge: Evaluator, node: Node) -> bool:
    """Whether to ask for the priority of the node's actions."""
    return node.depth >= _PRIORITY_DEPTH or defines(judge, "action_priority")


def lookahead(judge: Evaluator, node: Node) -> int:
    """How deep to search each action to rank it."""
    if is_solving(node):
        return min(hooks.ranking_depth(node.state), _DEEPEST_LOOKAHEAD)
    # An evaluator that ranks actions itself has seen all that its estimate would.
    if defines(judge, "action_priority") or node.depth < _LOOKAHEAD_DEPTH:
        return hooks.NO_RANKING_SEARCH
    return min((node.depth - _LOOKAHEAD_DEPTH) // _PLIES_PER_LOOKAHEAD, _DEEPEST_LOOKAHEAD)


def cut_by_child(worker: Worker, node: Node, end: int, beta: int) -> Choice:
    """A child that the table already proves to reach beta, found without searching any."""
    own, state = worker.own, node.state
    if hooks.moves_left(state) >= _CHILD_PROBE_MOVES_LEFT:
        for slot in range(node.first_slot, end, SLOT):
            address = table.address_of(worker.table, key_of(hooks.play(state, own[slot]), SOLVE))
            table.expect(worker.table, address)
        for slot in range(node.first_slot, end, SLOT):
            child = hooks.play(state, own[slot])
            entry = table.probe(worker.table, table.address_of(worker.table, key_of(child, SOLVE)))
            is_same_side = child.player() == state.player()
            score = entry.lower if is_same_side else -entry.upper
            depth = entry.lower_depth if is_same_side else entry.upper_depth
            if score >= beta and depth >= node.depth:
                own[ESTIMATES] += depth != SOLVE
                return Choice(score, own[slot])
    return Choice(-INFINITY, 0)
