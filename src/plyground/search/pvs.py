"""Principal variation search: the one search behind the engine and the solver.

At the depth `SOLVE` it runs to the end of the game, and its scores are plain utilities. At any
other depth they are on the scale of `scores`. Either way a score is exact if it lies inside the
window, and otherwise a bound on the side where it falls.
"""

from typing import Final, NamedTuple

from plyground.game import hooks
from plyground.game.contract import State
from plyground.native import defines, hash_fields, highest_bit, outlined
from plyground.search import action_list, evaluator, sharing, table
from plyground.search.action_list import MAX_RANK, RANK, SLOT
from plyground.search.evaluator import Evaluator
from plyground.search.last_moves import (
    UNSORTED_MOVES_LEFT,
    check_ply,
    finish_for,
    whole_utility,
)
from plyground.search.scores import INFINITY, WIN, estimate_score, final_score, sooner
from plyground.search.table import COMPLETE, NO_HINT, Entry
from plyground.search.worker import (
    BEST_POSSIBLE,
    ESTIMATES,
    NODES,
    ROOT_ACTION,
    ROOT_PLAYER,
    ROOT_SCORE,
    Worker,
    halted,
    resumes_at,
    visit,
)

SOLVE: Final = COMPLETE
# Keeps the solver's utilities apart from other scores in the table.
_SOLVER_SALT: Final = 0x5DEECE66D

# What each aid costs is repaid only above a size of subtree: a depth, or the solver's moves left.
_PRIORITY_DEPTH: Final = 2
_LOOKAHEAD_DEPTH: Final = 3
_LOOKAHEAD_MOVES_LEFT: Final = 12
_SHARED_DEPTH: Final = 4
_SHARED_MOVES_LEFT: Final = 10
_CHILD_PROBE_MOVES_LEFT: Final = 10
# The look-ahead that ranks actions grows by a ply for each so many plies of the subtree.
_PLIES_PER_LOOKAHEAD: Final = 3
_NO_LOOKAHEAD: Final = -1


class Node(NamedTuple):
    """A state, and where it stands in the search."""

    state: State
    depth: int
    ply: int
    first_slot: int  # where its action list may start


class Choice(NamedTuple):
    """The best action of a node, and its score."""

    score: int
    action: int


def key_of(state: State, depth: int) -> int:
    """The table's key for a state."""
    return hash_fields(state) ^ (_SOLVER_SALT if depth == SOLVE else 0)


def is_solving(node: Node) -> bool:
    """Whether the node is the solver's. In a game that has no `moves_left`, it never is."""
    return defines(node.state, "moves_left") and node.depth == SOLVE


def score_for(
    player: int, worker: Worker, judge: Evaluator, node: Node, alpha: int, beta: int
) -> int:
    """The score of a node for either player."""
    state = node.state
    if is_solving(node) and node.ply > 0 and hooks.moves_left(state) <= UNSORTED_MOVES_LEFT:
        return finish_for(player, worker, state, node.ply, alpha, beta)
    if not visit(worker):
        return 0
    if state.terminal():
        if is_solving(node):
            return whole_utility(state, player)
        return final_score(state.utility(player), node.ply)
    if node.depth == 0:
        worker.own[ESTIMATES] += 1
        root_player = worker.own[ROOT_PLAYER]
        estimate = estimate_score(judge.value(state, root_player, node.ply))
        return estimate if player == root_player else -estimate
    if state.player() == player:
        return _search(worker, judge, node, alpha, beta)
    return -_search(worker, judge, node, -beta, -alpha)


def descend(judge: Evaluator, node: Node, action: int, depth: int, first_slot: int) -> Node:
    """The child of a node, with the evaluator brought along."""
    evaluator.push(judge, node.state, action, node.ply)
    return Node(hooks.play(node.state, action), depth, node.ply + 1, first_slot)


@outlined
def _search(worker: Worker, judge: Evaluator, node: Node, alpha: int, beta: int) -> int:
    """The score of an unfinished node above the horizon, for its side to move."""
    own, ply = worker.own, node.ply
    key = key_of(node.state, node.depth)
    table.expect(worker.table, key)

    # What the rules prove, and then what the table knows, may settle the node.
    lower, upper = _proven_bounds(worker, node, alpha, beta)
    if ply > 0 and (upper <= alpha or lower >= beta):
        return upper if upper <= alpha else lower
    known = _recall(worker, node, key)
    if ply > 0 and (known.upper <= alpha or known.lower >= beta or known.lower == known.upper):
        own[ESTIMATES] += known.depth != COMPLETE
        return known.upper if known.upper <= alpha else known.lower

    nodes_before, estimates_before = own[NODES], own[ESTIMATES]
    shared = _is_shared(worker, node)
    if shared:
        sharing.enter(worker, ply, key)
    best = _search_actions(worker, judge, node, alpha, min(beta, upper), known.hint)
    if not halted(worker):
        entry = Entry(
            sooner(best.score, ply) if best.score > alpha else -INFINITY,
            sooner(best.score, ply) if best.score < beta else INFINITY,
            COMPLETE if own[ESTIMATES] == estimates_before else node.depth,
            best.action if best.score > alpha or known.hint == NO_HINT else known.hint,
        )
        table.store(worker.table, key, entry, highest_bit(own[NODES] - nodes_before | 1))
    if shared:
        sharing.leave(worker, ply, key)
        if resumes_at(worker, ply):
            own[ESTIMATES] = estimates_before
            return _search(worker, judge, node, alpha, beta)
    return best.score


def _proven_bounds(worker: Worker, node: Node, alpha: int, beta: int) -> tuple[int, int]:
    if is_solving(node):
        check_ply(node.ply)
        return hooks.utility_bounds(node.state, alpha, beta)
    # Nothing beats the largest win on the very next ply.
    best_possible = sooner(worker.own[BEST_POSSIBLE], -node.ply - 1)
    return -best_possible, best_possible


def _recall(worker: Worker, node: Node, key: int) -> Entry:
    """The table's entry with scores as seen from the root, and no bounds if it is too shallow."""
    entry = table.probe(worker.table, key)
    if entry.depth < node.depth:
        return Entry(-INFINITY, INFINITY, entry.depth, entry.hint)
    lower, upper = sooner(entry.lower, -node.ply), sooner(entry.upper, -node.ply)
    return Entry(lower, upper, entry.depth, entry.hint)


def _is_shared(worker: Worker, node: Node) -> bool:
    if not sharing.can_share(worker, node.ply):
        return False
    if is_solving(node):
        return hooks.moves_left(node.state) >= _SHARED_MOVES_LEFT
    return node.depth >= _SHARED_DEPTH


def _search_actions(
    worker: Worker, judge: Evaluator, node: Node, alpha: int, beta: int, hint: int
) -> Choice:
    own, first, player = worker.own, node.first_slot, node.state.player()
    end = action_list.list_actions(own, node.state, first)
    # The table's action often cuts at once, so the others are ranked only after it.
    unranked = first + SLOT if action_list.put_hint_first(own, first, end, hint) else first
    child_depth = SOLVE if is_solving(node) else node.depth - 1
    shared = _is_shared(worker, node)
    best = Choice(-INFINITY, own[first])
    estimates_before = own[ESTIMATES]

    if is_solving(node) and node.ply > 0:
        known = _cut_by_child(worker, node, end, beta)
        if known.score >= beta:
            return known

    slot = first
    while slot < end:
        if slot == unranked:
            _rank(worker, judge, node, slot, end, alpha)
            unranked = end
            if halted(worker):
                break
        if unranked == end:
            action_list.put_best_first(own, slot, end)
        action = own[slot]
        child = descend(judge, node, action, child_depth, end)
        busy = (
            shared
            and slot > first
            and sharing.is_taken(worker, child.ply, key_of(child.state, child_depth))
        )
        if busy and action_list.put_off(own, slot):
            continue

        # After the first action, a null window tests whether another is any better.
        estimates_before_child = own[ESTIMATES]
        ceiling = beta if slot == first else alpha + 1
        while True:
            score = score_for(player, worker, judge, child, alpha, ceiling)
            if ceiling == beta or not alpha < score < beta or halted(worker):
                break
            ceiling = beta
        if halted(worker):
            break

        if score > best.score:
            best = Choice(score, action)
            if node.ply == 0 and score > alpha:
                own[ROOT_ACTION], own[ROOT_SCORE] = action, score
            if score >= beta:
                # A cut rests on this one child, whatever the others rested on.
                own[ESTIMATES] -= estimates_before_child - estimates_before
                if not is_solving(node):
                    action_list.record_cut(own, player, action, node.depth)
                break
            alpha = max(alpha, score)
        slot += SLOT
    return best


def _cut_by_child(worker: Worker, node: Node, end: int, beta: int) -> Choice:
    """A child that the table already proves to reach beta, found without searching any."""
    if hooks.moves_left(node.state) >= _CHILD_PROBE_MOVES_LEFT:
        for slot in range(node.first_slot, end, SLOT):
            child = hooks.play(node.state, worker.own[slot])
            entry = table.probe(worker.table, key_of(child, SOLVE))
            score = entry.lower if child.player() == node.state.player() else -entry.upper
            if score >= beta:
                return Choice(score, worker.own[slot])
    return Choice(-INFINITY, 0)


def _rank(worker: Worker, judge: Evaluator, node: Node, first: int, end: int, alpha: int) -> None:
    """Rank the actions by the game's priority, a shallow search and their history."""
    own, player = worker.own, node.state.player()
    lookahead = _lookahead(node) if first + SLOT < end else _NO_LOOKAHEAD
    estimates_before = own[ESTIMATES]
    for slot in range(first, end, SLOT):
        action = own[slot]
        rank = 0 if is_solving(node) else action_list.history(own, player, action)
        if node.depth >= _PRIORITY_DEPTH:
            rank += estimate_score(hooks.priority(node.state, action))
        if lookahead != _NO_LOOKAHEAD:
            child = descend(judge, node, action, lookahead, end)
            rank += max(
                -WIN, min(score_for(player, worker, judge, child, -INFINITY, INFINITY), WIN)
            )
        own[slot + RANK] = max(-MAX_RANK, min(rank, MAX_RANK))
    own[ESTIMATES] = estimates_before


def _lookahead(node: Node) -> int:
    if is_solving(node):
        excess = hooks.moves_left(node.state) - _LOOKAHEAD_MOVES_LEFT
    else:
        excess = node.depth - _LOOKAHEAD_DEPTH
    return _NO_LOOKAHEAD if excess < 0 else excess // _PLIES_PER_LOOKAHEAD
