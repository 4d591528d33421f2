"""Move ordering: the move lists, the history heuristic, and which nodes are worth ranking.

The lists of all the nodes on the current line lie on one stack in the worker's memory.
"""

from collections.abc import Iterable
from typing import Final

from plyground.game import hooks
from plyground.game.contract import Action, State
from plyground.game.errors import RulesError
from plyground.native import Words, defines
from plyground.search.alphabeta import selective
from plyground.search.alphabeta import transposition as tt
from plyground.search.alphabeta.node import BestMove, Node, draft, is_solving, key_of
from plyground.search.evaluator import Evaluator
from plyground.search.scores import INFINITY
from plyground.search.worker import CUTOFF_WORDS, CUTOFFS, OWN_WORDS, Worker

# A slot holds an action's code, and then its rank. The highest rank is searched first.
SLOT: Final = 2
RANK: Final = 1
# Ranks stay within this either way, so that a rank below it marks a deferred move.
MAX_RANK: Final = 1 << 60
_MAX_HISTORY: Final = 1 << 19

# From these sizes of a subtree on, each means of ordering saves more than it costs.
_PRIORITY_DEPTH: Final = 2
_SHALLOW_SEARCH_DEPTH: Final = 3
_CHILD_PROBE_MOVES_LEFT: Final = 11
# The shallow search grows by a ply for each so many plies of the subtree.
_PLIES_PER_SHALLOW_PLY: Final = 3
_DEEPEST_SHALLOW_SEARCH: Final = 6
# Under ProbCut a bad move costs little more than its estimate, so order pays later.
_PROBCUT_PRIORITY_DEPTH: Final = 6
_PROBCUT_SHALLOW_SEARCH_DEPTH: Final = 7
_PROBCUT_PLIES_PER_SHALLOW_PLY: Final = 5


def list_actions(own: Words, state: State, actions: Iterable[Action], first: int) -> int:
    """Write the actions' codes from the slot `first` on, and return the slot after them."""
    end = first
    for action in actions:
        if end == OWN_WORDS:
            raise RulesError("the positions on one line of play have over 1,048,576 actions")
        own[end] = hooks.encode(state, action)
        end += SLOT
    if end == first:
        raise RulesError("a state that is not terminal has no actions")
    return end


def put_tt_move_first(own: Words, first: int, end: int, tt_move: int) -> bool:
    """Bring the table's move to the front, if it is in the list."""
    for slot in range(first, end, SLOT):
        if own[slot] & tt.MOVE_MASK == tt_move:
            own[first], own[slot] = own[slot], own[first]
            return True
    return False


def put_best_first(own: Words, first: int, end: int) -> None:
    """Bring the highest rank to the front. Most nodes are cut before a full sort would pay."""
    best, highest = first, own[first + RANK]
    for slot in range(first + SLOT, end, SLOT):
        if own[slot + RANK] > highest:
            best, highest = slot, own[slot + RANK]
    swap(own, first, best)


def swap(own: Words, slot: int, other: int) -> None:
    """Exchange two moves of a list, with their ranks."""
    own[slot], own[other] = own[other], own[slot]
    own[slot + RANK], own[other + RANK] = own[other + RANK], own[slot + RANK]


def defer(own: Words, slot: int) -> bool:
    """Rank the move below all that were never deferred. False if it has been already."""
    if own[slot + RANK] < -MAX_RANK:
        return False
    own[slot + RANK] -= 2 * MAX_RANK + 1
    return True


def _history_slot(player: int, action: int) -> int:
    return CUTOFFS + ((action & CUTOFF_WORDS - 1) * 2 + player & CUTOFF_WORDS - 1)


def history(own: Words, player: int, action: int) -> int:
    """The history heuristic: the move's credit for cutoffs, less than one unit of estimate."""
    return own[_history_slot(player, action)]


def update_history(own: Words, player: int, action: int, depth: int) -> None:
    """Credit a move for a cutoff, by more if the cutoff saved more."""
    slot = _history_slot(player, action)
    own[slot] += depth * depth
    if own[slot] > _MAX_HISTORY:
        for other in range(CUTOFFS, CUTOFFS + CUTOFF_WORDS):
            own[other] >>= 1


def uses_priority(worker: Worker, evaluator: Evaluator, node: Node) -> bool:
    """Whether to ask for the priority of the node's moves."""
    is_cheap = selective.uses_probcut(worker, evaluator, node)
    least = _PROBCUT_PRIORITY_DEPTH if is_cheap else _PRIORITY_DEPTH
    return node.depth >= least or defines(evaluator, "action_priority")


def shallow_search_depth(worker: Worker, evaluator: Evaluator, node: Node) -> int:
    """How deep to search each move to rank it, or `NO_RANKING_SEARCH`."""
    if is_solving(node):
        return min(hooks.ranking_depth(node.state), _DEEPEST_SHALLOW_SEARCH)
    least, plies = _SHALLOW_SEARCH_DEPTH, _PLIES_PER_SHALLOW_PLY
    if selective.uses_probcut(worker, evaluator, node):
        least, plies = _PROBCUT_SHALLOW_SEARCH_DEPTH, _PROBCUT_PLIES_PER_SHALLOW_PLY
    # An evaluator that ranks actions itself has seen all that its estimate would.
    if defines(evaluator, "action_priority") or node.depth < least:
        return hooks.NO_RANKING_SEARCH
    return min((node.depth - least) // plies, _DEEPEST_SHALLOW_SEARCH)


def enhanced_transposition_cutoff(worker: Worker, node: Node, end: int, beta: int) -> BestMove:
    """A child of the solver's node that the table shows to reach beta, if there is one."""
    own, state = worker.own, node.state
    if hooks.moves_left(state) >= _CHILD_PROBE_MOVES_LEFT:
        # The moves have no ranks yet, so the keys wait in their places.
        for slot in range(node.first_slot, end, SLOT):
            own[slot + RANK] = key_of(hooks.play(state, own[slot]), True)
            tt.prefetch(worker.table, tt.address_of(worker.table, own[slot + RANK]))
        for slot in range(node.first_slot, end, SLOT):
            entry = tt.probe(worker.table, tt.address_of(worker.table, own[slot + RANK]))
            is_same_side = hooks.play(state, own[slot]).player() == state.player()
            score = entry.lower if is_same_side else -entry.upper
            depth = entry.lower_depth if is_same_side else entry.upper_depth
            if score >= beta and depth >= draft(node):
                return BestMove(score, depth == tt.COMPLETE, own[slot])
    return BestMove(-INFINITY, False, 0)
