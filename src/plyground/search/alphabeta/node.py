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
from plyground.search.worker import BEST_POSSIBLE, HISTORY_MODE, ROOT_PLAYER, THREAD, Worker

# The modes of a search. The solver's passes run to the end of the game, and their scores are plain
# utilities. All but the last use ProbCut, each with wider margins than the one before.
TO_DEPTH, FIRST_PASS, SECOND_PASS, EXACT_PASS = range(4)
# The depth of the solver's nodes, which no line of play uses up.
UNLIMITED_DEPTH: Final = COMPLETE
# In place of a score, from a step that does not settle the node.
UNKNOWN: Final = -INFINITY

# Keeps the solver's utilities apart from other scores in the table.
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
    first_slot: int  # where its move list may start
    mode: int  # `TO_DEPTH`, or one of the solver's passes


class Result(NamedTuple):
    """The outcome of a node's search."""

    score: int
    is_exact: bool  # it rests on no estimate, no pruning by guess, and no accident of the path


class BestMove(NamedTuple):
    """A `Result`, and the code of the action that gets it."""

    score: int
    is_exact: bool
    action: int


def negated(result: Result) -> Result:
    """The result for the other player."""
    return Result(-result.score, result.is_exact)


def is_solving(node: Node) -> bool:
    """Whether the node is the solver's. In a game that has no `moves_left`, it never is."""
    return defines(node.state, "moves_left") and node.mode != TO_DEPTH


def draft(node: Node) -> int:
    """The node's depth in the table. That of a selective pass is too low to count as a proof."""
    return COMPLETE - (EXACT_PASS - node.mode) if is_solving(node) else node.depth


def at_depth(node: Node, depth: int) -> Node:
    """The same node with another depth."""
    return Node(node.state, depth, node.ply, node.first_slot, node.mode)


def shallow_node(node: Node, depth: int) -> Node:
    """The same node for a shallow search, which ends in estimates even within the solver."""
    return Node(node.state, depth, node.ply, node.first_slot, TO_DEPTH)


def descend(
    worker: Worker, evaluator: Evaluator, node: Node, action: Action, depth: int, first_slot: int
) -> Node:
    """Make a move: the node's child, with the evaluator and the game's clock brought along."""
    if uses_estimates(evaluator, node):
        push(evaluator, node.state, hooks.decode(node.state, action), node.ply)
    if traits(node.state).has_history:
        repetition.tick(worker.own, node.state, action, node.ply)
    return Node(hooks.play(node.state, action), depth, node.ply + 1, first_slot, node.mode)


def mover(worker: Worker, state: State) -> int:
    """The player whose view a node's score takes. Where chance moves, that is the root's."""
    if state.player() != CHANCE:
        return state.player()
    if not traits(state).chance:
        raise RulesError("`player` returned CHANCE, so mark the game with @game(chance=True)")
    return worker.own[ROOT_PLAYER]


def uses_estimates(evaluator: Evaluator, node: Node) -> bool:
    """Whether the evaluator may be asked in the subtree. Near the end, the solver does without."""
    if defines(evaluator, "action_priority") or defines(evaluator, "known_result"):
        return True
    return not is_solving(node) or hooks.ranking_depth(node.state) >= 0


def evaluate(player: int, worker: Worker, evaluator: Evaluator, node: Node) -> int:
    """The static evaluation. It is asked for the root's player, as minimax would ask."""
    root_player = worker.own[ROOT_PLAYER]
    estimate = estimate_score(evaluator.value(node.state, root_player, node.ply))
    return estimate if player == root_player else -estimate


def probe_tablebase(worker: Worker, evaluator: Evaluator, node: Node) -> Result:
    """The result for the side to move from the evaluator's endgame tables, or `UNKNOWN`."""
    found, utility, plies = known_result(evaluator, node.state)
    if not found:
        return Result(UNKNOWN, False)
    if is_solving(node):
        return Result(int(utility), True)
    if utility == 0 or repetition.spares_table_win(worker.own, node.state, node.ply, plies):
        return Result(final_score(utility, min(node.ply + plies, MAX_PLIES - 1)), True)
    # A draw by history may come first, so this is no proof. It is still the way to go.
    return Result(cursed_score(plies) if utility > 0 else -cursed_score(plies), False)


def proven_bounds(worker: Worker, node: Node, alpha: int, beta: int) -> tuple[int, int]:
    """The least and the most that the rules allow the side to move."""
    if is_solving(node):
        return hooks.utility_bounds(node.state, alpha, beta)
    # Nothing beats the largest win on the very next ply.
    best_possible = sooner(worker.own[BEST_POSSIBLE], -node.ply - 1)
    return -best_possible, best_possible


def key_of(state: State, for_solver: bool) -> int:
    """The table's key for a state, apart from its history."""
    # A mirror image is worth another amount where only one of the two has occurred before.
    if traits(state).repetitions:
        return hash_fields(state)
    return hash_fields(hooks.table_key(state)) ^ (_SOLVER_SALT if for_solver else 0)


def address_of(worker: Worker, node: Node) -> Address:
    """Where the table keeps the node. Small subtrees stay in the processor's cache."""
    key = key_of(node.state, is_solving(node)) ^ repetition.key_at(worker.own, node.state, node.ply)
    if is_small(node):
        return tt.near_address_of(worker.table, key, worker.own[THREAD])
    return tt.address_of(worker.table, key)


def is_small(node: Node) -> bool:
    """Whether the node's subtree takes less time than a few reads of main memory."""
    if is_solving(node):
        return hooks.moves_left(node.state) <= _SMALL_MOVES_LEFT
    return node.depth <= _SMALL_DEPTH


def is_frontier(node: Node, alpha: int, beta: int) -> bool:
    """Whether the node's children are leaves, so that the table would cost more than it saves."""
    is_quiet = not (defines(node.state, "forcing_actions") or defines(node.state, "is_threatened"))
    return is_quiet and node.depth == 1 and beta - alpha == 1


def probe(worker: Worker, node: Node, address: Address) -> Entry:
    """The table's entry with scores as seen from the root, less the bounds that do not apply."""
    lower, lower_depth, upper, upper_depth, move = tt.probe(worker.table, address)
    lower = sooner(lower, -node.ply) if _applies(worker, node, lower, lower_depth) else -INFINITY
    upper = sooner(upper, -node.ply) if _applies(worker, node, upper, upper_depth) else INFINITY
    return Entry(lower, lower_depth, upper, upper_depth, move)


def _applies(worker: Worker, node: Node, score: int, depth: int) -> bool:
    if depth < draft(node):
        return False
    own, state = worker.own, node.state
    is_blind_to_clock = traits(state).quiet_plies and own[HISTORY_MODE] == repetition.BY_POSITION
    if not (is_blind_to_clock and is_decided(score)):
        return True
    # Short of the largest margin, the loser might outlast the clock by losing by more.
    is_largest = abs(score) > own[BEST_POSSIBLE] - MAX_PLIES
    return is_largest and repetition.has_time_for(own, state, node.ply, plies_to_end(score))


def tt_cutoff(node: Node, entry: Entry, alpha: int, beta: int) -> Result:
    """The result that a probed entry gives for the window, or `UNKNOWN`."""
    if entry.upper <= alpha:
        return Result(entry.upper, entry.upper_depth == COMPLETE)
    if entry.lower >= beta:
        return Result(entry.lower, entry.lower_depth == COMPLETE)
    if entry.lower == entry.upper:
        return Result(entry.lower, min(entry.lower_depth, entry.upper_depth) == COMPLETE)
    # A search too shallow to reach a proven end could only replace the proof by an estimate.
    proof = entry.lower if entry.lower >= WIN else entry.upper if entry.upper <= -WIN else UNKNOWN
    if proof != UNKNOWN and node.ply + node.depth < plies_to_end(proof):
        return Result(proof, False)
    return Result(UNKNOWN, False)


def has_much_deeper_entry(node: Node, entry: Entry) -> bool:
    """Whether the table holds a result at least twice as deep as this cheap search.

    Shallow searches rank moves and serve ProbCut. If they replaced the deep results that they
    contradict, those would be searched again and again.
    """
    return node.depth <= min(max(entry.lower_depth, entry.upper_depth) // 2, _CHEAP_DEPTH)


def entry_for(node: Node, best: BestMove, alpha: int, beta: int, move: int) -> Entry:
    """The table's entry for a finished search of the node. A win or a loss holds at any depth."""
    score, score_here = best.score, sooner(best.score, node.ply)
    return Entry(
        score_here if score > alpha else -INFINITY,
        COMPLETE if best.is_exact or score >= WIN else draft(node),
        score_here if score < beta else INFINITY,
        COMPLETE if best.is_exact or score <= -WIN else draft(node),
        move,
    )
