"""Monte Carlo tree search by upper confidence bounds, with wins, draws and losses proven.

A simulation goes down the tree by the bounds, plays a random game from where the tree ends, and
adds the reward to each node on its way. Rewards and proofs are for player 0.

With informed playouts it also uses rapid action value estimation (RAVE, by Gelly and Silver): a
move starts with the mean of all simulations in which its player made it at any later time. That
says little where the same actions recur, as the columns of Connect Four do, so there it is off.
"""

import math
from typing import Final, NamedTuple

from plyground.game import hooks
from plyground.game.contract import State, traits
from plyground.game.errors import RulesError
from plyground.native import Words, defines, load_shared
from plyground.search import repetition
from plyground.search.evaluator import Evaluator, push, reset
from plyground.search.limits import MAX_DEPTH
from plyground.search.mcts import playout
from plyground.search.mcts.playout import (
    LENGTH,
    MARKS,
    MOVERS,
    MOVES,
    below,
    final_reward,
    is_chance,
    list_actions,
    random_index,
)
from plyground.search.scores import INFINITY, MAX_PLIES, UNIT, estimate_score, final_score
from plyground.search.worker import ACTIONS, STOP, Worker, visit

# The words of a node. A node's children lie side by side.
ACTION, VISITS, TOTAL, FIRST_CHILD, CHILDREN_END, PROOF, NODE_WORDS = range(7)
# The floats that informed playouts keep beside a node. Only the root's children have a handicap.
AMAF_COUNT, AMAF_TOTAL, HANDICAP, EXTRA_WORDS = range(4)
UNPROVEN: Final = INFINITY

# The words before the nodes. From `LOWEST` on they are floats.
(
    NEXT_FREE,
    CAPACITY,
    EVERY_MOVE,  # whether the root's actions share the simulations evenly
    SHORTEST_GAME,  # in plies, among the first informed simulations
    SAMPLED_MOVES,  # in those simulations
    RECURRING_MOVES,
    USES_RAVE,
    SEED,  # of the common random numbers
    LOWEST,  # of the rewards so far
    HIGHEST,
    EXPLORATION,
    ESTIMATE_SIZE,  # a running mean of the heuristic's absolute value
    PATH,  # by ply: the node, and in the lowest bit its mover
) = range(13)
ROOT: Final = PATH + MAX_PLIES

_SIZE_MEMORY: Final = 0.999
# So many simulations show how long games are, and whether over this share of their moves recur.
SAMPLE_SIMULATIONS: Final = 32
_MOST_RECURRING: Final = 0.25
# A game has sudden death if the shortest of them has at most this share of their mean length.
_SUDDEN_DEATH: Final = 0.45
# A move's all-moves-as-first weighs at most as much as this many visits of its own.
_RAVE_EQUIVALENCE: Final = 300
# The share of the usual exploration that RAVE needs.
_RAVE_EXPLORATION: Final = 0.3


class UctTree(NamedTuple):
    """A search tree, and the notes of informed playouts."""

    words: Words
    floats: "memoryview[float]"  # the same memory
    extras: "memoryview[float]"
    notes: Words


def grow(
    worker: Worker, evaluator: Evaluator, state: State, tree: UctTree, simulations: int
) -> int:
    """Run that many simulations, or until the root is proven."""
    reset(evaluator, state)
    for _ in range(simulations):
        if tree.words[ROOT + PROOF] != UNPROVEN or not visit(worker):
            break
        _simulate(worker, evaluator, state, tree)
    return 0


def _simulate(worker: Worker, evaluator: Evaluator, state: State, tree: UctTree) -> None:
    own, words = worker.own, tree.words
    node, ply, is_informed = ROOT, 0, defines(evaluator, "keeps_notes")
    while _can_descend(own, state, tree, node, ply):
        if traits(state).has_history and ply > 0:
            repetition.enter(own, state, ply)
        mover = 1 if state.player() == 1 else 0
        words[PATH + ply] = 2 * node + mover
        if is_chance(state):
            outcome = words[node + FIRST_CHILD] + NODE_WORDS * random_index(own, state)
            if outcome >= words[node + CHILDREN_END]:
                raise RulesError("`actions` gives different actions for the same state")
            node = outcome
        elif is_informed and words[USES_RAVE] and not (node == ROOT and words[EVERY_MOVE]):
            node = _select_by_rave(tree, node, 1 - 2 * mover)
        else:
            node = _select_by_ucb(tree, node, 1 - 2 * mover)
        if is_informed:
            if traits(state).chance and ply == 0:
                playout.start_turn(own, tree.notes, mover, words[SEED] ^ words[node + VISITS])
            playout.note_move(own, tree.notes, state, words[node + ACTION], ply)
        action = hooks.decode(state, words[node + ACTION])
        push(evaluator, state, action, ply)
        state = repetition.advance(own, state, action, ply)
        ply += 1
    reward = _leaf_reward(worker, evaluator, state, tree, node, ply)
    if traits(state).has_history:
        for earlier in range(1, ply):
            repetition.leave(own, state, earlier)
    # A random game that was stopped half way says nothing.
    if load_shared(worker.shared, STOP):
        return
    _back_up(tree, node, ply, reward)
    if is_informed and traits(state).chance:
        first = node if ply == 1 else words[PATH + 1] >> 1
        tree.floats[first + TOTAL] -= tree.extras[extras_of(first) + HANDICAP]
    if is_informed and not traits(state).maximises_utility:
        is_sample = words[ROOT + VISITS] <= SAMPLE_SIMULATIONS
        if is_sample or words[USES_RAVE]:
            _back_up_amaf(tree, ply, reward)
        if is_sample:
            _adapt(tree)


def _can_descend(own: Words, state: State, tree: UctTree, node: int, ply: int) -> bool:
    """Whether the node has children. It gets them on its second visit, if there is room."""
    words = tree.words
    if words[node + PROOF] != UNPROVEN:
        return False
    if words[node + FIRST_CHILD]:
        return True
    if words[node + VISITS] == 0 or ply >= MAX_DEPTH or _is_over(own, state, ply):
        return False
    count, first = list_actions(own, state), words[NEXT_FREE]
    end = first + count * NODE_WORDS
    if end > words[CAPACITY]:
        return False
    for index in range(count):
        # Shuffled, since they are first tried in order. Chance finds its outcomes by their index.
        place = index if is_chance(state) else below(own, index + 1)
        words[first + index * NODE_WORDS + ACTION] = words[first + place * NODE_WORDS + ACTION]
        words[first + place * NODE_WORDS + ACTION] = own[ACTIONS + index]
        words[first + index * NODE_WORDS + PROOF] = UNPROVEN
    words[node + FIRST_CHILD], words[node + CHILDREN_END], words[NEXT_FREE] = first, end, end
    return True


def _is_over(own: Words, state: State, ply: int) -> bool:
    if state.terminal():
        return True
    return traits(state).has_history and repetition.is_drawn(own, state, ply)


def _select_by_ucb(tree: UctTree, node: int, sign: int) -> int:
    """The child with the highest upper confidence bound, once each has had a visit."""
    words, floats = tree.words, tree.floats
    is_even = node == ROOT and words[EVERY_MOVE] != 0
    spread = floats[HIGHEST] - floats[LOWEST]
    reach = floats[EXPLORATION] * (spread if spread > 0 else 1.0)
    exploration = reach * math.sqrt(math.log(words[node + VISITS] + 1))
    best, highest = words[node + FIRST_CHILD], -math.inf
    for child in range(best, words[node + CHILDREN_END], NODE_WORDS):
        visits, proof = words[child + VISITS], words[child + PROOF]
        if proof != UNPROVEN and (is_even or proof != 0):
            continue
        if visits == 0:
            return child
        share = 1 / visits
        mean = sign * floats[child + TOTAL] * share if proof == UNPROVEN else 0.0
        bound = share if is_even else mean + exploration * math.sqrt(share)
        if bound > highest:
            best, highest = child, bound
    return best


def _select_by_rave(tree: UctTree, node: int, sign: int) -> int:
    """The same, with each child's mean drawn towards its all-moves-as-first while it is young."""
    words, floats, extras, _ = tree
    reach = _RAVE_EXPLORATION * floats[EXPLORATION] * (floats[HIGHEST] - floats[LOWEST])
    exploration = reach * math.sqrt(math.log(words[node + VISITS] + 1))
    best, highest = words[node + FIRST_CHILD], -math.inf
    for child in range(best, words[node + CHILDREN_END], NODE_WORDS):
        visits, proof = words[child + VISITS], words[child + PROOF]
        if proof != UNPROVEN and proof != 0:
            continue
        count, total = extras[extras_of(child) + AMAF_COUNT], extras[extras_of(child) + AMAF_TOTAL]
        if count == 0:
            return child
        weight = _RAVE_EQUIVALENCE / (_RAVE_EQUIVALENCE + count)
        mean = (floats[child + TOTAL] + weight * total) / (visits + weight * count)
        bound = (sign * mean if proof == UNPROVEN else 0.0) + exploration / math.sqrt(visits + 1)
        if bound > highest:
            best, highest = child, bound
    return best


def extras_of(node: int) -> int:
    """Where a node's extras begin."""
    return node // NODE_WORDS * EXTRA_WORDS


def _leaf_reward(
    worker: Worker, evaluator: Evaluator, state: State, tree: UctTree, node: int, ply: int
) -> float:
    if _is_over(worker.own, state, ply):
        if not traits(state).maximises_utility:
            tree.words[node + PROOF] = final_score(state.utility(0), ply) if state.terminal() else 0
        return final_reward(state) if state.terminal() else 0.0
    if tree.words[node + PROOF] != UNPROVEN:
        return float(max(-1, min(tree.words[node + PROOF], 1)))
    if defines(evaluator, "plays_out"):
        return playout.play_out(worker, evaluator, tree.notes, state, ply)
    estimate = estimate_score(evaluator.value(state, 0, ply)) / UNIT
    if traits(state).maximises_utility or estimate == 0:
        return estimate
    # A heuristic has no set units, so its usual size counts as half a win.
    size = tree.floats[ESTIMATE_SIZE] or abs(estimate)
    tree.floats[ESTIMATE_SIZE] = _SIZE_MEMORY * size + (1 - _SIZE_MEMORY) * abs(estimate)
    return estimate / (abs(estimate) + size)


def _back_up(tree: UctTree, leaf: int, leaf_ply: int, reward: float) -> None:
    words, floats = tree.words, tree.floats
    floats[LOWEST], floats[HIGHEST] = min(floats[LOWEST], reward), max(floats[HIGHEST], reward)
    words[leaf + VISITS] += 1
    floats[leaf + TOTAL] += reward
    is_proven = words[leaf + PROOF] != UNPROVEN
    for ply in range(leaf_ply - 1, -1, -1):
        node, mover = words[PATH + ply] >> 1, words[PATH + ply] & 1
        words[node + VISITS] += 1
        floats[node + TOTAL] += reward
        is_proven = is_proven and _prove(words, node, 1 - 2 * mover)


def _back_up_amaf(tree: UctTree, leaf_ply: int, reward: float) -> None:
    """Credit each child on the path whose move its player made first later on."""
    words, notes, simulation = tree.words, tree.notes, tree.words[ROOT + VISITS]
    for ply in range(notes[LENGTH] - 1, -1, -1):
        word, mark = (
            MARKS + playout.slot_of(notes[MOVES + ply]),
            2 * simulation + notes[MOVERS + ply],
        )
        words[RECURRING_MOVES] += notes[word] >> 1 == simulation
        notes[word] = mark
        if ply < leaf_ply:
            node = words[PATH + ply] >> 1
            for child in range(words[node + FIRST_CHILD], words[node + CHILDREN_END], NODE_WORDS):
                if notes[MARKS + playout.slot_of(words[child + ACTION])] == mark:
                    tree.extras[extras_of(child) + AMAF_COUNT] += 1
                    tree.extras[extras_of(child) + AMAF_TOTAL] += reward


def _adapt(tree: UctTree) -> None:
    """After one of the first simulations, choose what suits the game: RAVE, or careful playouts."""
    words, notes = tree.words, tree.notes
    words[SAMPLED_MOVES] += notes[LENGTH]
    words[SHORTEST_GAME] = min(words[SHORTEST_GAME], notes[LENGTH])
    words[USES_RAVE] = words[RECURRING_MOVES] <= _MOST_RECURRING * words[SAMPLED_MOVES]
    if words[ROOT + VISITS] == SAMPLE_SIMULATIONS and not words[USES_RAVE]:
        mean_length = words[SAMPLED_MOVES] / SAMPLE_SIMULATIONS
        notes[playout.IS_CAREFUL] = words[SHORTEST_GAME] <= _SUDDEN_DEATH * mean_length


def _prove(words: Words, node: int, sign: int) -> bool:
    """A node is proven by one child that wins for its mover, or by all of its children."""
    best, is_complete = -INFINITY, True
    for child in range(words[node + FIRST_CHILD], words[node + CHILDREN_END], NODE_WORDS):
        if words[child + PROOF] == UNPROVEN:
            is_complete = False
        else:
            best = max(best, sign * words[child + PROOF])
    if is_complete or (best > 0 and not (node == ROOT and words[EVERY_MOVE])):
        words[node + PROOF] = sign * best
    return words[node + PROOF] != UNPROVEN
