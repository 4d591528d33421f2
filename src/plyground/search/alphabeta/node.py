"""A node of the principal variation search, and all that can settle it without a search."""

from typing import Final, NamedTuple

from plyground.game import hooks
from plyground.game.contract import CHANCE, Action, State, traits
from plyground.game.errors import RulesError
from plyground.native import defines, hash_fields
from plyground.search import repetition
from plyground.search.alphabeta import transposition as tt
from plyground.search.alphabeta.transposition import COMPLETE, Address, Entry
from plyground.search.evaluator import Evaluator, known_result, push
from plyground.search.scores import (
    INFINITY,
    MAX_PLIES,
    WIN,
    cursed_score,
    estimate_score,
    final_score,
    is_decided,
    plies_to_end,
    sooner,
)
from plyground.search.worker import (
    BEST_POSSIBLE,
    ESTIMATES,
    HISTORY_MODE,
    ROOT_PLAYER,
    THREAD,
    Worker,
)

# At this depth a search runs to the end of the game, and its scores are plain utilities.
SOLVE: Final = COMPLETE
# So does one at a depth just below, but it is the more selective the further below.
ROUGHEST_SOLVE: Final = SOLVE - 2
UNKNOWN: Final = -INFINITY
# Keeps those utilities apart from other scores in the table.
_SOLVER_SALT: Final = 0x5DEECE66D
_SMALL_MOVES_LEFT: Final = 9
_SMALL_DEPTH: Final = 2
# Up to this depth, a result gives way to one that is twice as deep.
_CHEAP_DEPTH: Final = 12


class Node(NamedTuple):
    """A state, and where it stands in the search."""

    state: State
    depth: int
    ply: int
    first_slot: int  # where its action list may start


def key_of(state: State, depth: int) -> int:
    """The table's key for a state, apart from its history."""
    # A mirror image is worth another amount where only one of the two has occurred before.
    if traits(state).repetitions:
        return hash_fields(state)
    return hash_fields(hooks.table_key(state)) ^ (_SOLVER_SALT if depth >= ROUGHEST_SOLVE else 0)


def is_small(node: Node) -> bool:
    """Whether the node's subtree takes less time than a few reads of main memory."""
    if is_solving(node):
        return hooks.moves_left(node.state) <= _SMALL_MOVES_LEFT
    return node.depth <= _SMALL_DEPTH


def address_of(worker: Worker, node: Node) -> Address:
    """Where the table keeps the node. Small subtrees stay in the processor's cache."""
    key = key_of(node.state, node.depth) ^ repetition.key_at(worker.own, node.state, node.ply)
    if is_small(node):
        return tt.near_address_of(worker.table, key, worker.own[THREAD])
    return tt.address_of(worker.table, key)


def is_solving(node: Node) -> bool:
    """Whether the node is the solver's. In a game that has no `moves_left`, it never is."""
    return defines(node.state, "moves_left") and node.depth >= ROUGHEST_SOLVE


def mover(worker: Worker, state: State) -> int:
    """Whose view a node's score takes. Where chance moves, that is the root's player."""
    if state.player() != CHANCE:
        return state.player()
    if not traits(state).chance:
        raise RulesError("`player` returned CHANCE, so mark the game with @game(chance=True)")
    return worker.own[ROOT_PLAYER]


def uses_estimates(evaluator: Evaluator, node: Node) -> bool:
    """Whether the evaluator may be asked in the subtree. Near the end, the solver does without."""
    if (
        defines(evaluator, "action_priority")
        or defines(evaluator, "known_result")
        or not is_solving(node)
    ):
        return True
    return hooks.ranking_depth(node.state) >= 0


def descend(
    worker: Worker, evaluator: Evaluator, node: Node, action: Action, depth: int, first_slot: int
) -> Node:
    """The child of a node, with the evaluator and the game's clock brought along."""
    if uses_estimates(evaluator, node):
        push(evaluator, node.state, hooks.decode(node.state, action), node.ply)
    if traits(node.state).has_history:
        repetition.tick(worker.own, node.state, action, node.ply)
    return Node(hooks.play(node.state, action), depth, node.ply + 1, first_slot)


def estimate_for(player: int, worker: Worker, evaluator: Evaluator, node: Node) -> int:
    """The evaluator's score. It is asked for the root's player, as minimax would ask."""
    worker.own[ESTIMATES] += 1
    root_player = worker.own[ROOT_PLAYER]
    estimate = estimate_score(evaluator.value(node.state, root_player, node.ply))
    return estimate if player == root_player else -estimate


def tabled_score(worker: Worker, evaluator: Evaluator, node: Node) -> int:
    """The score for the side to move from the evaluator's endgame tables, or `UNKNOWN`."""
    found, utility, plies = known_result(evaluator, node.state)
    if not found:
        return UNKNOWN
    if is_solving(node):
        return int(utility)
    if utility == 0 or repetition.spares_table_win(worker.own, node.state, node.ply, plies):
        return final_score(utility, min(node.ply + plies, MAX_PLIES - 1))
    # A draw by history may come first, so this is no proof. It is still the way to go.
    worker.own[ESTIMATES] += 1
    return cursed_score(plies) if utility > 0 else -cursed_score(plies)


def proven_bounds(worker: Worker, node: Node, alpha: int, beta: int) -> tuple[int, int]:
    """The least and the most that the rules allow the side to move."""
    if is_solving(node):
        return hooks.utility_bounds(node.state, alpha, beta)
    # Nothing beats the largest win on the very next ply.
    best_possible = sooner(worker.own[BEST_POSSIBLE], -node.ply - 1)
    return -best_possible, best_possible


def recall(worker: Worker, node: Node, address: Address) -> Entry:
    """The table's entry with scores as seen from the root, less the bounds that do not apply."""
    lower, lower_depth, upper, upper_depth, tt_move = tt.probe(worker.table, address)
    lower = sooner(lower, -node.ply) if _applies(worker, node, lower, lower_depth) else -INFINITY
    upper = sooner(upper, -node.ply) if _applies(worker, node, upper, upper_depth) else INFINITY
    return Entry(lower, lower_depth, upper, upper_depth, tt_move)


def _applies(worker: Worker, node: Node, score: int, depth: int) -> bool:
    if depth < node.depth:
        return False
    own, state = worker.own, node.state
    is_blind_to_clock = traits(state).quiet_plies and own[HISTORY_MODE] == repetition.BY_POSITION
    if not (is_blind_to_clock and is_decided(score)):
        return True
    # Short of the largest margin, the loser might outlast the clock by losing by more.
    is_largest = abs(score) > own[BEST_POSSIBLE] - MAX_PLIES
    return is_largest and repetition.has_time_for(own, state, node.ply, plies_to_end(score))


def settled_score(worker: Worker, node: Node, known: Entry, alpha: int, beta: int) -> int:
    """The score that a recalled entry gives for the window, or `UNKNOWN`."""
    if known.upper <= alpha:
        worker.own[ESTIMATES] += known.upper_depth != COMPLETE
        return known.upper
    if known.lower >= beta:
        worker.own[ESTIMATES] += known.lower_depth != COMPLETE
        return known.lower
    if known.lower == known.upper:
        worker.own[ESTIMATES] += min(known.lower_depth, known.upper_depth) != COMPLETE
        return known.lower
    # A search too shallow to reach a proven end could only replace the proof by an estimate.
    proof = known.lower if known.lower >= WIN else known.upper if known.upper <= -WIN else UNKNOWN
    if proof != UNKNOWN and node.ply + node.depth < plies_to_end(proof):
        worker.own[ESTIMATES] += 1
        return proof
    return UNKNOWN


def is_outranked(node: Node, known: Entry) -> bool:
    """Whether a search of the node is only a glance beside what is known.

    Glances rank actions and predict cuts. If they replaced the deep results that they contradict,
    those would be searched again and again.
    """
    return node.depth <= min(max(known.lower_depth, known.upper_depth) // 2, _CHEAP_DEPTH)


def entry_for(
    node: Node, score: int, alpha: int, beta: int, is_complete: bool, tt_move: int
) -> Entry:
    """What a search of the node has shown. A win or a loss holds at any depth."""
    score_here = sooner(score, node.ply)
    return Entry(
        score_here if score > alpha else -INFINITY,
        COMPLETE if is_complete or score >= WIN else node.depth,
        score_here if score < beta else INFINITY,
        COMPLETE if is_complete or score <= -WIN else node.depth,
        tt_move,
    )
