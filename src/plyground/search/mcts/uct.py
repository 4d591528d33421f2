"""Monte Carlo tree search by upper confidence bounds, with wins, draws and losses proven.

A simulation goes down the tree by the bounds, plays a random game from where the tree ends, and
adds the reward to each node on its way. Rewards and proofs are for player 0.
"""

import math
from typing import Final, NamedTuple

from plyground.game import hooks
from plyground.game.contract import CHANCE, State, traits
from plyground.game.errors import RulesError
from plyground.native import Words, defines, load_shared, shift_right, wrap
from plyground.search import repetition
from plyground.search.evaluator import Evaluator, push, reset
from plyground.search.limits import MAX_DEPTH
from plyground.search.scores import INFINITY, MAX_PLIES, UNIT, estimate_score, final_score
from plyground.search.worker import ACTIONS, MAX_LISTED_ACTIONS, STOP, Worker, visit

# The words of a node. A node's children lie side by side.
ACTION, VISITS, TOTAL, FIRST_CHILD, CHILDREN_END, PROOF, NODE_WORDS = range(7)
UNPROVEN: Final = INFINITY

# The words before the nodes. From `LOWEST` on they are floats.
(
    NEXT_FREE,
    CAPACITY,
    EVERY_MOVE,  # whether the root's actions share the simulations evenly
    LOWEST,  # of the rewards so far
    HIGHEST,
    EXPLORATION,
    ESTIMATE_SIZE,  # a running mean of the heuristic's absolute value
    PATH,  # by ply: the node, and in the lowest bit its mover
) = range(8)
ROOT: Final = PATH + MAX_PLIES

_SIZE_MEMORY: Final = 0.999


# A playout lists one state's actions at a time, so the generator's state has room after them.
RNG_STATE: Final = ACTIONS + MAX_LISTED_ACTIONS
# Knuth's 64-bit linear congruential generator. Only its high bits are used.
_MULTIPLIER: Final = 6364136223846793005
_INCREMENT: Final = 1442695040888963407
_RANDOM_BITS: Final = 32


class UctTree(NamedTuple):
    """One block of memory, as integers and as floats."""

    words: Words
    floats: "memoryview[float]"


class RandomGames(NamedTuple):
    """In place of an evaluator: a new node is worth the result of a random game."""

    def value(self, state: State, player: int, ply: int) -> float:
        return 0

    def plays_out(self) -> None:
        """Marks this evaluator while compiling."""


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
    node, ply = ROOT, 0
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
        else:
            node = _most_promising(tree, node, 1 - 2 * mover)
        action = hooks.decode(state, words[node + ACTION])
        push(evaluator, state, action, ply)
        state = repetition.advance(own, state, action, ply)
        ply += 1
    reward = _leaf_reward(worker, evaluator, state, tree, node, ply)
    if traits(state).has_history:
        for earlier in range(1, ply):
            repetition.leave(own, state, earlier)
    # A random game that was stopped half way says nothing.
    if not load_shared(worker.shared, STOP):
        _back_up(tree, node, ply, reward)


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


def _most_promising(tree: UctTree, node: int, sign: int) -> int:
    words, floats = tree
    is_even = node == ROOT and words[EVERY_MOVE] != 0
    spread = floats[HIGHEST] - floats[LOWEST]
    reach = floats[EXPLORATION] * (spread if spread > 0 else 1.0)
    curiosity = reach * math.sqrt(math.log(words[node + VISITS] + 1))
    best, highest = words[node + FIRST_CHILD], -math.inf
    for child in range(best, words[node + CHILDREN_END], NODE_WORDS):
        visits, proof = words[child + VISITS], words[child + PROOF]
        if proof != UNPROVEN and (is_even or proof != 0):
            continue
        if visits == 0:
            return child
        share = 1 / visits
        mean = sign * floats[child + TOTAL] * share if proof == UNPROVEN else 0.0
        bound = share if is_even else mean + curiosity * math.sqrt(share)
        if bound > highest:
            best, highest = child, bound
    return best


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
        return play_out(worker, state, ply)
    estimate = estimate_score(evaluator.value(state, 0, ply)) / UNIT
    if traits(state).maximises_utility or estimate == 0:
        return estimate
    # A heuristic has no set units, so its usual size counts as half a win.
    size = tree.floats[ESTIMATE_SIZE] or abs(estimate)
    tree.floats[ESTIMATE_SIZE] = _SIZE_MEMORY * size + (1 - _SIZE_MEMORY) * abs(estimate)
    return estimate / (abs(estimate) + size)


def _back_up(tree: UctTree, leaf: int, leaf_ply: int, reward: float) -> None:
    words, floats = tree
    floats[LOWEST], floats[HIGHEST] = min(floats[LOWEST], reward), max(floats[HIGHEST], reward)
    words[leaf + VISITS] += 1
    floats[leaf + TOTAL] += reward
    is_proven = words[leaf + PROOF] != UNPROVEN
    for ply in range(leaf_ply - 1, -1, -1):
        node, mover = words[PATH + ply] >> 1, words[PATH + ply] & 1
        words[node + VISITS] += 1
        floats[node + TOTAL] += reward
        is_proven = is_proven and _prove(words, node, 1 - 2 * mover)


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


def below(own: Words, bound: int) -> int:
    """A random number from 0 to just under a bound of up to 2**31."""
    own[RNG_STATE] = wrap(own[RNG_STATE] * _MULTIPLIER + _INCREMENT)
    return shift_right(own[RNG_STATE], _RANDOM_BITS) * bound >> _RANDOM_BITS


def list_actions(own: Words, state: State) -> int:
    """Write the actions' codes from `ACTIONS` on, and return their number."""
    count = 0
    for action in state.actions():
        if count == MAX_LISTED_ACTIONS:
            raise RulesError("a state has over 1,048,576 actions")
        own[ACTIONS + count] = hooks.encode(state, action)
        count += 1
    if count == 0:
        raise RulesError("a state that is not terminal has no actions")
    return count


def is_chance(state: State) -> bool:
    """Whether chance is to move."""
    return traits(state).chance and state.player() == CHANCE


def random_index(own: Words, state: State) -> int:
    """List the actions and draw one: by its probability where chance moves, and else evenly."""
    count = list_actions(own, state)
    if not is_chance(state):
        return below(own, count)
    chosen, total, fine = -1, 0.0, 1 << _RANDOM_BITS - 1
    for index in range(count):
        weight = hooks.probability(state, own[ACTIONS + index])
        if not weight >= 0:
            raise RulesError("a probability is negative, or not a number")
        total += weight
        if below(own, fine) * total < weight * float(fine):
            chosen = index
    if chosen < 0:
        raise RulesError("chance is to move, but no outcome has a probability above 0")
    return chosen


def final_reward(state: State) -> float:
    """For player 0, of a finished game. Between two players without dice, only winning counts."""
    utility = state.utility(0)
    if utility != utility:
        raise RulesError("a utility is not a number (NaN)")
    if traits(state).maximises_utility:
        return float(utility)
    return 1.0 if utility > 0 else -1.0 if utility < 0 else 0.0


def play_out(worker: Worker, state: State, ply: int) -> float:
    """The reward of one random game. One that outlasts the longest line counts as drawn."""
    own = worker.own
    while not state.terminal():
        if not repetition.has_time_for(own, state, ply, 1):
            return 0.0
        if ply >= MAX_DEPTH or load_shared(worker.shared, STOP):
            return final_reward(state) if traits(state).players == 1 else 0.0
        index = random_index(own, state)
        state = repetition.advance(own, state, own[ACTIONS + index], ply)
        ply += 1
    return final_reward(state)
