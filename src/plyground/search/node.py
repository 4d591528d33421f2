"""A node of the principal variation search, and all that can settle it without a search."""

from typing import Final, NamedTuple

from plyground.game import hooks
from plyground.game.contract import CHANCE, State, traits
from plyground.game.errors import RulesError
from plyground.native import defines, hash_fields
from plyground.search import evaluator, repetition, table
from plyground.search.evaluator import Evaluator
from plyground.search.scores import (
    INFINITY,
    MAX_PLIES,
    WIN,
    estimate_score,
    final_score,
    is_decided,
    plies_to_end,
    sooner,
)
from plyground.search.table import COMPLETE, Entry
from plyground.search.worker import BEST_POSSIBLE, ESTIMATES, ROOT_PLAYER, Worker

# At this depth a search runs to the end of the game, and its scores are plain utilities.
SOLVE: Final = COMPLETE
UNKNOWN: Final = -INFINITY
# Keeps those utilities apart from other scores in the table.
_SOLVER_SALT: Final = 0x5DEECE66D


class Node(NamedTuple):
    """A state, and where it stands in the search."""

    state: State
    depth: int
    ply: int
    first_slot: int  # where its action list may start


def key_of(state: State, depth: int) -> int:
    """The table's key for a state."""
    return hash_fields(hooks.table_key(state)) ^ (_SOLVER_SALT if depth == SOLVE else 0)


def is_solving(node: Node) -> bool:
    """Whether the node is the solver's. In a game that has no `moves_left`, it never is."""
    return defines(node.state, "moves_left") and node.depth == SOLVE


def mover(worker: Worker, state: State) -> int:
    """Whose view a node's score takes. Where chance moves, that is the root's player."""
    if state.player() != CHANCE:
        return state.player()
    if not traits(state).chance:
        raise RulesError("`player` returned CHANCE, so mark the game with @game(chance=True)")
    return worker.own[ROOT_PLAYER]


def descend(
    worker: Worker, judge: Evaluator, node: Node, action: int, depth: int, first_slot: int
) -> Node:
    """The child of a node, with the evaluator and the game's clock brought along."""
    evaluator.push(judge, node.state, action, node.ply)
    if traits(node.state).has_history:
        repetition.tick(worker.own, node.state, action, node.ply)
    return Node(hooks.play(node.state, action), depth, node.ply + 1, first_slot)


def estimate_for(player: int, worker: Worker, judge: Evaluator, node: Node) -> int:
    """The evaluator's score. It is asked for the root's player, as minimax would ask."""
    worker.own[ESTIMATES] += 1
    root_player = worker.own[ROOT_PLAYER]
    estimate = estimate_score(judge.value(node.state, root_player, node.ply))
    return estimate if player == root_player else -estimate


def tabled_score(worker: Worker, judge: Evaluator, node: Node) -> int:
    """The score for the side to move from the evaluator's endgame tables, or `UNKNOWN`."""
    found, utility, plies = evaluator.known_result(judge, node.state)
    if not found:
        return UNKNOWN
    if is_solving(node):
        return int(utility)
    if utility == 0 or repetition.has_time_for(worker.own, node.state, node.ply, plies):
        return final_score(utility, min(node.ply + plies, MAX_PLIES - 1))
    # A draw by the clock may come first, so this is no proof. It is still the way to go.
    worker.own[ESTIMATES] += 1
    return WIN - 1 - plies if utility > 0 else plies + 1 - WIN


def proven_bounds(worker: Worker, node: Node, alpha: int, beta: int) -> tuple[int, int]:
    """The least and the most that the rules allow the side to move."""
    if is_solving(node):
        return hooks.utility_bounds(node.state, alpha, beta)
    # Nothing beats the largest win on the very next ply.
    best_possible = sooner(worker.own[BEST_POSSIBLE], -node.ply - 1)
    return -best_possible, best_possible


def recall(worker: Worker, node: Node, key: int) -> Entry:
    """The table's entry with scores as seen from the root, and no bounds if they do not apply."""
    entry = table.probe(worker.table, key)
    in_time = _in_time(worker, node, entry.lower) and _in_time(worker, node, entry.upper)
    if entry.depth < node.depth or not in_time:
        return Entry(-INFINITY, INFINITY, entry.depth, entry.hint)
    lower, upper = sooner(entry.lower, -node.ply), sooner(entry.upper, -node.ply)
    return Entry(lower, upper, entry.depth, entry.hint)


def _in_time(worker: Worker, node: Node, score: int) -> bool:
    return not is_decided(score) or repetition.has_time_for(
        worker.own, node.state, node.ply, plies_to_end(score)
    )
