"""Principal variation search (PVS): the search of one node, in numbered steps.

`_search` has the steps that need no call of their own, `_search_node` those around the moves, and
`_search_moves` the move loop. The search is fail-soft: a score inside the window from alpha to
beta is the node's value, and any other is a bound on the side where it falls.

A player may move twice running, so a caller names the player whose score it wants, where negamax
would negate. A worker is one thread's memory, and `own` is its private part. Once the worker has
halted, every result is void.
"""

from plyground.game import hooks
from plyground.game.contract import CHANCE, traits
from plyground.native import defines, highest_bit, outlined
from plyground.search import repetition
from plyground.search.alphabeta import abdada, move_ordering, principal_variation, selective
from plyground.search.alphabeta import transposition as tt
from plyground.search.alphabeta.last_moves import (
    UNSORTED_MOVES_LEFT,
    check_ply,
    solve_last_moves,
    whole_utility,
)
from plyground.search.alphabeta.move_ordering import MAX_RANK, RANK, SLOT
from plyground.search.alphabeta.node import (
    UNKNOWN,
    BestMove,
    Node,
    Result,
    address_of,
    at_depth,
    descend,
    entry_for,
    evaluate,
    has_much_deeper_entry,
    is_frontier,
    is_small,
    is_solving,
    mover,
    negated,
    probe,
    probe_tablebase,
    proven_bounds,
    shallow_node,
    tt_cutoff,
)
from plyground.search.evaluator import Evaluator, action_priority
from plyground.search.scores import INFINITY, WIN, ending_score, estimate_score
from plyground.search.worker import (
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


def _search(
    player: int, worker: Worker, evaluator: Evaluator, node: Node, alpha: int, beta: int
) -> Result:
    """The node's score for the player. It is inlined, so that a leaf costs no call."""
    state, ply = node.state, node.ply

    # Step 1. Near the end of the game, the solver needs neither a table nor move ordering.
    if is_solving(node) and ply > 0 and hooks.moves_left(state) <= UNSORTED_MOVES_LEFT:
        left = hooks.moves_left(state)
        return Result(solve_last_moves(player, worker, state, ply, alpha, beta, left), True)

    # Step 2. Count the node. The game may be over, or drawn by its history.
    if not visit(worker):
        return Result(0, False)
    if state.terminal():
        if is_solving(node):
            return Result(whole_utility(state, player), True)
        return Result(ending_score(state, player, ply), True)
    if traits(state).has_history and ply > 0 and repetition.is_drawn(worker.own, state, ply):
        # Unless the table's key holds the cause, this must not pass for the position's value.
        return Result(0, worker.own[HISTORY_MODE] != repetition.BY_POSITION)

    # Step 3. Tablebase probe.
    is_mover = mover(worker, state) == player
    if defines(evaluator, "known_result") and ply > 0:
        result = probe_tablebase(worker, evaluator, node)
        if result.score != UNKNOWN:
            return result if is_mover else negated(result)

    # Step 4. Static evaluation: at a leaf, or for a ProbCut by the estimate alone.
    is_leaf = node.depth == 0 and not (
        defines(state, "forcing_actions")
        or hooks.is_threatened(state)
        or selective.has_only_move(worker, evaluator, node)
    )
    estimate = 0
    if is_leaf or selective.may_probcut(worker, evaluator, node, alpha, beta):
        if not is_small(node):
            tt.prefetch(worker.table, address_of(worker, node))
        estimate = evaluate(player, worker, evaluator, node)
        if is_leaf:
            return Result(estimate, False)
        score = selective.static_probcut(evaluator, node, estimate, alpha, beta)
        if score != UNKNOWN:
            return Result(score, False)

    if is_mover:
        return _search_node(worker, evaluator, node, alpha, beta, estimate)
    return negated(_search_node(worker, evaluator, node, -beta, -alpha, -estimate))


@outlined
def _search_node(
    worker: Worker, evaluator: Evaluator, node: Node, alpha: int, beta: int, estimate: int
) -> Result:
    """The score of an unfinished node for its side to move. Only ProbCut needs `estimate`."""
    own, state, ply = worker.own, node.state, node.ply
    check_ply(ply)
    address = address_of(worker, node)
    tt.prefetch(worker.table, address)

    # Step 5. Mate distance pruning, and the solver's bounds from the rules.
    lower, upper = proven_bounds(worker, node, alpha, beta)
    if ply > 0 and (upper <= alpha or lower >= beta):
        return Result(upper if upper <= alpha else lower, True)

    # Step 6. Transposition table probe.
    uses_table = not is_frontier(node, alpha, beta)
    tt_entry = probe(worker, node, address) if uses_table else tt.blank()
    if ply > 0:
        result = tt_cutoff(node, tt_entry, alpha, beta)
        if result.score != UNKNOWN:
            return result
    tt_move = own[ROOT_TT_MOVE] if ply == 0 and tt_entry.move == tt.NO_MOVE else tt_entry.move
    nodes_before = own[NODES]

    # Step 7. ProbCut. If it fails, its shallow search has at least found a move to try first.
    if selective.may_probcut(worker, evaluator, node, alpha, beta):
        score = _probcut(worker, evaluator, node, alpha, beta, estimate)
        if score != UNKNOWN:
            return Result(score, False)
        if tt_move == tt.NO_MOVE:
            tt_move = selective.move_of_probcut(worker, node)

    # Steps 8 to 15. Search the moves, with the node shown to other threads and to its subtree.
    is_shared = abdada.is_shared(worker, node)
    if is_shared:
        abdada.enter(worker, node)
    if traits(state).has_history:
        repetition.enter(own, state, ply)
    best = _expand(worker, evaluator, node, alpha, min(beta, upper), tt_move)
    if traits(state).has_history:
        repetition.leave(own, state, ply)

    # Step 16. Transposition table store. A node that cost nothing would only crowd the table.
    is_worth_storing = uses_table and own[NODES] > nodes_before and not halted(worker)
    if is_worth_storing and not has_much_deeper_entry(node, tt_entry):
        move = best.action if best.score > alpha or tt_move == tt.NO_MOVE else tt_move
        new_entry = entry_for(node, best, alpha, beta, move)
        tt.store(worker.table, address, new_entry, highest_bit(own[NODES] - nodes_before))

    # Step 17. ABDADA: if another thread has finished this node, read its result from the table.
    if is_shared:
        abdada.leave(worker, node)
        if resumes_at(worker, ply):
            principal_variation.clear(own, ply)
            return _search_node(worker, evaluator, node, alpha, beta, estimate)
    return Result(best.score, best.is_exact)


def _expand(
    worker: Worker, evaluator: Evaluator, node: Node, alpha: int, beta: int, tt_move: int
) -> BestMove:
    """Generate the node's moves, and search them in the way that its kind calls for."""
    own, state, first = worker.own, node.state, node.first_slot
    if halted(worker):
        return BestMove(0, False, 0)

    # Step 8. At a chance node, the score is the expectation.
    if traits(state).chance and state.player() == CHANCE:
        return _expectation(worker, evaluator, node)

    # Step 9. Quiescence search at the horizon.
    is_threatened = hooks.is_threatened(state)
    if defines(state, "forcing_actions") and node.depth == 0 and not is_threatened:
        return _quiescence(worker, evaluator, node, beta)

    # Step 10. Move generation and extensions. An answer to a threat costs no depth, so that no
    # threat hides at the horizon. A loop, since a second call would inline the move loop twice.
    child_depth = node.depth if is_solving(node) or is_threatened else node.depth - 1
    only_likely = defines(state, "likely_actions") and not (
        own[EXHAUSTIVE] or is_solving(node) or is_threatened
    )
    is_exact = True
    while True:
        if only_likely:
            end = move_ordering.list_actions(own, state, hooks.likely_actions(state), first)
            if selective.is_extended(worker, node, (end - first) // SLOT):
                child_depth = node.depth
        else:
            end = move_ordering.list_actions(own, state, hooks.vital_actions(state), first)
            if selective.may_extend_only_move(worker, evaluator, node) and end == first + SLOT:
                child_depth = node.depth
        best = _search_moves(worker, evaluator, node, end, child_depth, alpha, beta, tt_move)
        is_exact = is_exact and best.is_exact
        if not only_likely or best.score >= beta:
            return BestMove(best.score, is_exact, best.action)
        if best.score > -WIN or halted(worker):
            return BestMove(best.score, False, best.action)
        # A loss is proven only once the unlikely actions have failed too.
        only_likely = False


def _search_moves(
    worker: Worker,
    evaluator: Evaluator,
    node: Node,
    end: int,
    child_depth: int,
    alpha: int,
    beta: int,
    tt_move: int,
) -> BestMove:
    """The move loop, over the node's list up to the slot `end`."""
    own, first, player = worker.own, node.first_slot, node.state.player()

    # Step 11. Enhanced transposition cutoff: the table may already hold a child that refutes.
    if is_solving(node) and node.ply > 0:
        refutation = move_ordering.enhanced_transposition_cutoff(worker, node, end, beta)
        if refutation.score >= beta:
            return refutation

    has_tt_move = move_ordering.put_tt_move_first(own, first, end, tt_move)
    unranked = first + SLOT if has_tt_move else first
    is_shared = abdada.is_shared(worker, node)
    best_score, best_action, is_exact, slot = -INFINITY, own[first], True, first
    while slot < end:
        # Step 12. Late move pruning, unless every move so far loses.
        move_number = (slot - first) // SLOT
        if best_score > -WIN and selective.is_late_move_pruned(worker, node, move_number):
            is_exact = False
            break

        # Step 13. Move ordering. The table's move often cuts, so the others are ranked after it.
        if slot == unranked:
            _rank_moves(worker, evaluator, node, slot, end, alpha, beta)
            unranked = end
        if unranked == end:
            move_ordering.put_best_first(own, slot, end)
        action = own[slot]
        child = descend(worker, evaluator, node, action, child_depth, end)
        is_taken = is_shared and slot > first and abdada.is_taken(worker, child)
        if is_taken and move_ordering.defer(own, slot):
            continue

        # Step 14. Search the child, with late move reductions and a null window.
        depth = selective.late_move_depth(worker, child, move_number)
        result = search_child(player, worker, evaluator, child, depth, alpha, beta, slot == first)
        if halted(worker):
            break

        # Step 15. A new best move, and perhaps a beta cutoff.
        is_exact = is_exact and result.is_exact
        if result.score > best_score:
            best_score, best_action = result.score, action
            if best_score > alpha:
                if node.ply == 0:
                    own[ROOT_ACTION], own[ROOT_SCORE] = action, best_score
                if best_score >= beta:
                    # A cutoff rests on this one child, whatever the others rested on.
                    is_exact = result.is_exact
                    if not is_solving(node):
                        move_ordering.update_history(own, player, action, node.depth)
                    break
                alpha = best_score
                principal_variation.update(own, node.ply, action)
        slot += SLOT
    return BestMove(best_score, is_exact, best_action)


def search_child(
    player: int,
    worker: Worker,
    evaluator: Evaluator,
    child: Node,
    depth: int,
    alpha: int,
    beta: int,
    full_window: bool,
) -> Result:
    """The child's score for the player, by the cheapest search that shows it.

    The first try has the reduced `depth` and, without `full_window`, a null window. If it beats
    alpha, the child is searched again: at its own depth, and then in the full window.

    Other modules enter here too, as a cycle of compiled functions links only from one entry.
    """
    ceiling, is_exact = beta if full_window else alpha + 1, True
    while True:
        if ceiling > alpha + 1:
            principal_variation.clear(worker.own, child.ply)
        result = _search(player, worker, evaluator, at_depth(child, depth), alpha, ceiling)
        if halted(worker):
            # Numba also needs this: it types a recursion by a return that is free of it.
            return Result(0, False)
        is_exact = is_exact and result.is_exact
        if result.score <= alpha:
            break
        if depth < child.depth:
            depth = child.depth
        elif ceiling == beta or result.score >= beta:
            break
        else:
            ceiling = beta
    return Result(result.score, is_exact)


def _probcut(
    worker: Worker, evaluator: Evaluator, node: Node, alpha: int, beta: int, estimate: int
) -> int:
    """ProbCut: a probable bound if a shallow search falls far outside the window, or `UNKNOWN`."""
    depth = selective.probcut_depth(node)
    if depth == 0:
        return UNKNOWN
    margin = selective.probcut_margin(evaluator, node, depth)
    low, high = selective.as_estimate(node, alpha), selective.as_estimate(node, beta)
    is_high = estimate >= high
    target = high + margin if is_high else low - margin + 1
    gap = target - estimate if is_high else estimate - target
    if selective.is_out_of_reach(evaluator, node, depth, gap):
        return UNKNOWN
    shallow = shallow_node(node, depth)
    score = _search_node(worker, evaluator, shallow, target - 1, target, estimate).score
    if (score >= target) != is_high:
        return UNKNOWN
    if is_high:
        return selective.probcut_score(node, max(target, min(score, WIN - 1)) - margin, beta)
    return selective.probcut_score(node, min(target - 1, max(score, 1 - WIN)) + margin, alpha)


def _expectation(worker: Worker, evaluator: Evaluator, node: Node) -> BestMove:
    """Expectimax: the mean of the outcomes' scores, each searched in the full window."""
    own, player = worker.own, mover(worker, node.state)
    end = move_ordering.list_actions(own, node.state, node.state.actions(), node.first_slot)
    total, weights, is_exact = 0.0, 0.0, True
    for slot in range(node.first_slot, end, SLOT):
        weight = hooks.probability(node.state, own[slot])
        child = descend(worker, evaluator, node, own[slot], node.depth - 1, end)
        result = _search(player, worker, evaluator, child, -INFINITY, INFINITY)
        total += weight * float(result.score)
        weights += weight
        is_exact = is_exact and result.is_exact
    return BestMove(round(total / weights), is_exact, 0)


def _quiescence(worker: Worker, evaluator: Evaluator, node: Node, beta: int) -> BestMove:
    """Quiescence search (qsearch): a win by forcing moves if there is one, or else stand pat."""
    player = node.state.player()
    stand_pat = evaluate(player, worker, evaluator, node)
    if stand_pat < beta:
        for action in hooks.forcing_actions(node.state):
            child = descend(worker, evaluator, node, action, 0, node.first_slot)
            score = _search(player, worker, evaluator, child, WIN - 1, WIN).score
            if score >= WIN or halted(worker):
                return BestMove(score, False, hooks.encode(node.state, action))
    return BestMove(stand_pat, False, 0)


def _rank_moves(
    worker: Worker, evaluator: Evaluator, node: Node, first: int, end: int, alpha: int, beta: int
) -> None:
    """Give each move its rank: the sum of its history, its priority and a shallow search."""
    own, player = worker.own, node.state.player()
    is_alone = first + SLOT == end
    depth = hooks.NO_RANKING_SEARCH
    if not is_alone:
        depth = move_ordering.shallow_search_depth(worker, evaluator, node)
    uses_priority = not is_alone and move_ordering.uses_priority(worker, evaluator, node)
    low, high = -WIN, WIN
    if depth >= 0:
        low, high = selective.ranking_window(evaluator, node, depth, alpha, beta)
    for slot in range(first, end, SLOT):
        action = own[slot]
        rank = 0 if is_solving(node) else move_ordering.history(own, player, action)
        if uses_priority:
            decoded = hooks.decode(node.state, action)
            rank += estimate_score(action_priority(evaluator, node.state, decoded, node.ply))
        if depth >= 0:
            child = shallow_node(descend(worker, evaluator, node, action, depth, end), depth)
            rank += max(low, min(_search(player, worker, evaluator, child, low, high).score, high))
        own[slot + RANK] = max(-MAX_RANK, min(rank, MAX_RANK))
