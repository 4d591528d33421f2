"""Principal variation search: the one search behind the engine and the solver.

A score is exact if it lies inside the window from alpha to beta, and otherwise a bound on the
side where it falls.
"""

from plyground.game import hooks
from plyground.game.contract import CHANCE, traits
from plyground.native import defines, highest_bit, outlined
from plyground.search import repetition
from plyground.search.alphabeta import abdada, action_list, move_ordering, selective
from plyground.search.alphabeta import transposition as tt
from plyground.search.alphabeta.action_list import MAX_RANK, RANK, SLOT
from plyground.search.alphabeta.last_moves import (
    UNSORTED_MOVES_LEFT,
    check_ply,
    finish_for,
    whole_utility,
)
from plyground.search.alphabeta.move_ordering import Choice
from plyground.search.alphabeta.node import (
    UNKNOWN,
    Node,
    address_of,
    descend,
    entry_for,
    estimate_for,
    is_outranked,
    is_small,
    is_solving,
    mover,
    proven_bounds,
    recall,
    settled_score,
    tabled_score,
)
from plyground.search.alphabeta.transposition import NO_MOVE
from plyground.search.evaluator import Evaluator, action_priority
from plyground.search.scores import INFINITY, WIN, ending_score, estimate_score
from plyground.search.worker import (
    ESTIMATES,
    EXHAUSTIVE,
    HISTORY_MODE,
    NODES,
    ROOT_ACTION,
    ROOT_SCORE,
    ROOT_TT_MOVE,
    Worker,
    halted,
    resumes_at,
    visit,
)


def score_for(
    player: int, worker: Worker, evaluator: Evaluator, node: Node, alpha: int, beta: int
) -> int:
    """The score of a node for either player."""
    state, ply = node.state, node.ply
    if is_solving(node) and ply > 0 and hooks.moves_left(state) <= UNSORTED_MOVES_LEFT:
        return finish_for(player, worker, state, ply, alpha, beta, hooks.moves_left(state))
    if not visit(worker):
        return 0
    if state.terminal():
        return (
            whole_utility(state, player) if is_solving(node) else ending_score(state, player, ply)
        )
    if traits(state).has_history and ply > 0 and repetition.is_drawn(worker.own, state, ply):
        # Unless the table's key holds the cause, this must not pass for the position's value.
        worker.own[ESTIMATES] += worker.own[HISTORY_MODE] == repetition.BY_POSITION
        return 0
    is_mover = mover(worker, state) == player
    if defines(evaluator, "known_result") and ply > 0:
        score = tabled_score(worker, evaluator, node)
        if score != UNKNOWN:
            return score if is_mover else -score
    is_leaf = node.depth == 0 and not (
        defines(state, "forcing_actions") or hooks.is_threatened(state)
    )
    estimate = 0
    if is_leaf or selective.may_cut(worker, evaluator, node, alpha, beta):
        if not is_small(node):
            tt.expect(worker.table, address_of(worker, node))
        estimate = estimate_for(player, worker, evaluator, node)
        score = (
            estimate
            if is_leaf
            else selective.cut_by_estimate(evaluator, node, estimate, alpha, beta)
        )
        if score != UNKNOWN:
            return score
        worker.own[ESTIMATES] -= 1
    if is_mover:
        return _search(worker, evaluator, node, alpha, beta, estimate)
    return -_search(worker, evaluator, node, -beta, -alpha, -estimate)


@outlined
def _search(
    worker: Worker, evaluator: Evaluator, node: Node, alpha: int, beta: int, estimate: int
) -> int:
    """The score of an unfinished node for its side to move. Only a prediction needs `estimate`."""
    own, state, ply = worker.own, node.state, node.ply
    check_ply(ply)
    address = address_of(worker, node)
    tt.expect(worker.table, address)

    # What the rules prove, and then what the table knows, may settle the node.
    lower, upper = proven_bounds(worker, node, alpha, beta)
    if ply > 0 and (upper <= alpha or lower >= beta):
        return upper if upper <= alpha else lower
    is_frontier = move_ordering.is_frontier(node, alpha, beta)
    known = tt.blank() if is_frontier else recall(worker, node, address)
    score = settled_score(worker, node, known, alpha, beta) if ply > 0 else UNKNOWN
    if score != UNKNOWN:
        return score

    nodes_before, estimates_before = own[NODES], own[ESTIMATES]
    tt_move = own[ROOT_TT_MOVE] if ply == 0 and known.tt_move == NO_MOVE else known.tt_move
    if selective.may_cut(worker, evaluator, node, alpha, beta):
        score = _predict(worker, evaluator, node, alpha, beta, estimate)
        own[ESTIMATES] = estimates_before + (score != UNKNOWN)
        if score != UNKNOWN:
            return score
        if tt_move == NO_MOVE:
            tt_move = move_ordering.hint_of_glance(worker, node)
    shared = abdada.is_shared(worker, node)
    if shared:
        abdada.enter(worker, node)
    if traits(state).has_history:
        repetition.enter(own, state, ply)
    best = _expand(worker, evaluator, node, alpha, min(beta, upper), tt_move)
    if traits(state).has_history:
        repetition.leave(own, state, ply)

    # A node that cost nothing would only crowd the table.
    if own[NODES] > nodes_before and not (
        halted(worker) or is_frontier or is_outranked(node, known)
    ):
        tt_move = best.action if best.score > alpha or tt_move == NO_MOVE else tt_move
        entry = entry_for(
            node, best.score, alpha, beta, own[ESTIMATES] == estimates_before, tt_move
        )
        tt.store(worker.table, address, entry, highest_bit(own[NODES] - nodes_before))
    if shared:
        abdada.leave(worker, node)
        if resumes_at(worker, ply):
            own[ESTIMATES] = estimates_before
            return _search(worker, evaluator, node, alpha, beta, estimate)
    return best.score


def _predict(
    worker: Worker, evaluator: Evaluator, node: Node, alpha: int, beta: int, estimate: int
) -> int:
    """A probable bound outside the window, if a shallow search falls far beyond it."""
    shallow = selective.shallow_depth(node)
    if shallow == 0:
        return UNKNOWN
    margin = selective.margin(evaluator, node, shallow)
    low, high = selective.as_estimate(node, alpha), selective.as_estimate(node, beta)
    is_high = estimate >= high
    bar = high + margin if is_high else low - margin + 1
    if selective.is_long_shot(
        evaluator, node, shallow, bar - estimate if is_high else estimate - bar
    ):
        return UNKNOWN
    glance = Node(node.state, shallow, node.ply, node.first_slot)
    score = _search(worker, evaluator, glance, bar - 1, bar, estimate)
    if (score >= bar) != is_high:
        return UNKNOWN
    if is_high:
        return selective.bound(node, max(bar, min(score, WIN - 1)) - margin, beta)
    return selective.bound(node, min(bar - 1, max(score, 1 - WIN)) + margin, alpha)


def _expand(
    worker: Worker, evaluator: Evaluator, node: Node, alpha: int, beta: int, tt_move: int
) -> Choice:
    own, state, first = worker.own, node.state, node.first_slot
    if halted(worker):
        return Choice(0, 0)
    if traits(state).chance and state.player() == CHANCE:
        return Choice(_expectation(worker, evaluator, node), 0)
    is_threatened = hooks.is_threatened(state)
    if defines(state, "forcing_actions") and node.depth == 0 and not is_threatened:
        return _force_a_win(worker, evaluator, node, beta)

    is_narrowed = defines(state, "likely_actions") and not (own[EXHAUSTIVE] or is_solving(node))
    # An answer to a threat costs no depth, so that no threat hides at the horizon.
    child_depth = node.depth if is_solving(node) or is_threatened else node.depth - 1
    while True:
        if is_narrowed and not is_threatened:
            end = action_list.list_actions(own, state, hooks.likely_actions(state), first)
        else:
            end, is_narrowed = (
                action_list.list_actions(own, state, hooks.vital_actions(state), first),
                False,
            )
        if is_narrowed and selective.is_pressing(worker, node, (end - first) // SLOT):
            child_depth = node.depth
        best = _search_actions(worker, evaluator, node, end, child_depth, alpha, beta, tt_move)
        # A loss is proven only once the unlikely actions have failed too.
        if not is_narrowed or best.score > -WIN or best.score >= beta or halted(worker):
            own[ESTIMATES] += is_narrowed and best.score < beta
            return best
        is_narrowed = False


def _search_actions(
    worker: Worker,
    evaluator: Evaluator,
    node: Node,
    end: int,
    child_depth: int,
    alpha: int,
    beta: int,
    tt_move: int,
) -> Choice:
    own, first, player = worker.own, node.first_slot, node.state.player()
    if is_solving(node) and node.ply > 0:
        known = move_ordering.cut_by_child(worker, node, end, beta)
        if known.score >= beta:
            return known

    # The table's action often cuts at once, so the others are ranked only after it.
    unranked = first + SLOT if action_list.put_hint_first(own, first, end, tt_move) else first
    shared, estimates_before = abdada.is_shared(worker, node), own[ESTIMATES]
    best, slot = Choice(-INFINITY, own[first]), first
    while slot < end:
        place = (slot - first) // SLOT
        if best.score > -WIN and selective.is_left_out(worker, node, place):
            own[ESTIMATES] += 1
            break
        if slot == unranked:
            _rank(worker, evaluator, node, slot, end, alpha, beta)
            unranked = end
        if unranked == end:
            action_list.put_best_first(own, slot, end)
        action = own[slot]
        child = descend(worker, evaluator, node, action, child_depth, end)
        is_taken = shared and slot > first and abdada.is_taken(worker, child)
        if is_taken and action_list.put_off(own, slot):
            continue

        # After the first action, a null window tests whether another is any better.
        estimates_before_child = own[ESTIMATES]
        ceiling = beta if slot == first else alpha + 1
        depth = selective.reduced_depth(worker, child, place)
        while True:
            trial = Node(child.state, depth, child.ply, end)
            score = score_for(player, worker, evaluator, trial, alpha, ceiling)
            if score <= alpha or halted(worker):
                break
            if depth < child_depth:
                depth = child_depth
            elif ceiling == beta or score >= beta:
                break
            else:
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


def _expectation(worker: Worker, evaluator: Evaluator, node: Node) -> int:
    own, player = worker.own, mover(worker, node.state)
    end = action_list.list_actions(own, node.state, node.state.actions(), node.first_slot)
    total = weights = 0.0
    for slot in range(node.first_slot, end, SLOT):
        weight = hooks.probability(node.state, own[slot])
        child = descend(worker, evaluator, node, own[slot], node.depth - 1, end)
        total += weight * float(score_for(player, worker, evaluator, child, -INFINITY, INFINITY))
        weights += weight
    return round(total / weights)


def _force_a_win(worker: Worker, evaluator: Evaluator, node: Node, beta: int) -> Choice:
    """At the horizon: a win by one threat after another if there is one, and else the estimate."""
    player = node.state.player()
    estimate = estimate_for(player, worker, evaluator, node)
    if estimate < beta:
        for action in hooks.forcing_actions(node.state):
            child = descend(worker, evaluator, node, action, 0, node.first_slot)
            score = score_for(player, worker, evaluator, child, WIN - 1, WIN)
            if score >= WIN or halted(worker):
                return Choice(score, hooks.encode(node.state, action))
    return Choice(estimate, 0)


def _rank(
    worker: Worker, evaluator: Evaluator, node: Node, first: int, end: int, alpha: int, beta: int
) -> None:
    """Rank the actions by their priority, a shallow search and their history."""
    own, player = worker.own, node.state.player()
    is_alone = first + SLOT == end
    lookahead = (
        hooks.NO_RANKING_SEARCH if is_alone else move_ordering.lookahead(worker, evaluator, node)
    )
    has_priority = move_ordering.has_priority(worker, evaluator, node)
    estimates_before = own[ESTIMATES]
    low, high = -WIN, WIN
    if lookahead >= 0:
        low, high = selective.telling_range(evaluator, node, lookahead, alpha, beta)
    for slot in range(first, end, SLOT):
        action = own[slot]
        rank = 0 if is_solving(node) else action_list.history(own, player, action)
        if has_priority and not is_alone:
            own_action = hooks.decode(node.state, action)
            rank += estimate_score(action_priority(evaluator, node.state, own_action, node.ply))
        if lookahead >= 0:
            child = descend(worker, evaluator, node, action, lookahead, end)
            rank += max(low, min(score_for(player, worker, evaluator, child, low, high), high))
        own[slot + RANK] = max(-MAX_RANK, min(rank, MAX_RANK))
    own[ESTIMATES] = estimates_before
