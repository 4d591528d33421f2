"""Random choices and random games, for Monte Carlo tree search."""

from typing import Final

from plyground.game import hooks
from plyground.game.contract import CHANCE, Action, State, traits
from plyground.game.errors import RulesError
from plyground.native import Words, load_shared, shift_right, wrap
from plyground.search import repetition
from plyground.search.limits import MAX_DEPTH
from plyground.search.worker import ACTIONS, MAX_LISTED_ACTIONS, STOP, Worker

# A playout lists one state's actions at a time, so the generator's state has room after them.
DICE: Final = ACTIONS + MAX_LISTED_ACTIONS
# Knuth's 64-bit linear congruential generator. Only its high bits are used.
_MULTIPLIER: Final = 6364136223846793005
_INCREMENT: Final = 1442695040888963407
_RANDOM_BITS: Final = 32


def below(own: Words, bound: int) -> int:
    """A random number from 0 to just under a bound of up to 2**31."""
    own[DICE] = wrap(own[DICE] * _MULTIPLIER + _INCREMENT)
    return shift_right(own[DICE], _RANDOM_BITS) * bound >> _RANDOM_BITS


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


def advance(own: Words, state: State, action: Action, ply: int) -> State:
    """The state after an action, with the game's clock brought along."""
    if traits(state).has_history:
        repetition.tick(own, state, action, ply)
    return hooks.play(state, action)


def reward(state: State) -> float:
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
            return reward(state) if traits(state).players == 1 else 0.0
        index = random_index(own, state)
        state = advance(own, state, own[ACTIONS + index], ply)
        ply += 1
    return reward(state)
