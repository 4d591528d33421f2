"""How a level chooses: the engine's search, on few nodes and with each move a little misjudged.

A move's error is drawn once, and stays as the search deepens. So close choices are often wrong
and clear ones seldom, and what the search has proven is never misjudged.
"""

from typing import Final

from plyground.game.contract import State
from plyground.players.randomness import fraction, seed_for
from plyground.search.alphabeta import action_list
from plyground.search.alphabeta.action_list import RANK, SLOT
from plyground.search.alphabeta.node import Node, descend
from plyground.search.alphabeta.pvs import score_for
from plyground.search.evaluator import Evaluator, reset
from plyground.search.scores import INFINITY, MAX_PLIES, WIN, estimate_score
from plyground.search.worker import ACTIONS, BEST_POSSIBLE, ESTIMATES, Worker, halted

_MAX_DEPTH: Final = 64
# The sum of three uniform numbers is nearly normal, has no far tail, and a deviation of ½.
_UNIFORMS: Final = 3
# Estimates lie below this. Above it are proofs, and wins that only a clock could spoil.
_SURE: Final = WIN // 2


def choose(worker: Worker, evaluator: Evaluator, state: State, seed: int, noise: float) -> int:
    """The code of the action that looks best by the time that the worker's nodes run out."""
    own = worker.own
    end = action_list.list_actions(own, state, state.actions(), ACTIONS)
    # The first pass goes in a random order. With very few nodes it overlooks some actions.
    for slot in range(ACTIONS, end, SLOT):
        own[slot + RANK] = seed_for(seed, own[slot])
    reset(evaluator, state)
    for depth in range(_MAX_DEPTH):
        estimates_before = own[ESTIMATES]
        best = _compare(worker, evaluator, Node(state, depth, 0, ACTIONS), end, seed, noise)
        is_largest_win = best >= WIN and best > own[BEST_POSSIBLE] - MAX_PLIES
        if halted(worker) or is_largest_win or own[ESTIMATES] == estimates_before:
            break
    return own[ACTIONS]


def _compare(
    worker: Worker, evaluator: Evaluator, root: Node, end: int, seed: int, noise: float
) -> int:
    """Search the actions by rank, rank them anew, put the best first, and return its score."""
    own, player = worker.own, root.state.player()
    best, best_slot = -INFINITY, ACTIONS
    for slot in range(ACTIONS, end, SLOT):
        action_list.put_best_first(own, slot, end)
        error = _error(seed, own[slot], noise)
        to_beat = best - error if abs(best) < _SURE else best
        child = descend(worker, evaluator, root, own[slot], root.depth, end)
        # After the first action, a null window tests whether another is any better.
        ceiling = INFINITY if slot == ACTIONS or root.depth == 0 else to_beat + 1
        while True:
            score = score_for(player, worker, evaluator, child, to_beat, ceiling)
            if ceiling == INFINITY or score <= to_beat or halted(worker):
                break
            ceiling = INFINITY
        if halted(worker):
            break
        seeming = score + error if abs(score) < _SURE else score
        own[slot + RANK] = min(seeming, best) - 1
        if score > to_beat:
            best, best_slot = seeming, slot
            own[slot + RANK] = seeming
    own[ACTIONS], own[best_slot] = own[best_slot], own[ACTIONS]
    own[ACTIONS + RANK], own[best_slot + RANK] = own[best_slot + RANK], own[ACTIONS + RANK]
    return best


def _error(seed: int, action: int, noise: float) -> int:
    """A score with mean 0 and the standard deviation `noise`."""
    total = 0.0
    for part in range(_UNIFORMS):
        total += fraction(seed_for(seed_for(seed, action), part))
    return estimate_score((2 * total - _UNIFORMS) * noise)
