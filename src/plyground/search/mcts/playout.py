"""Playouts: the random games by which Monte Carlo tree search scores a new node.

Plain ones choose evenly. Informed ones, which the engine uses, note their moves for RAVE. In a game
of sudden death they play decisive and anti-decisive moves (Teytaud and Teytaud). With chance they
use common random numbers: the n-th simulation of each root move meets the same luck in each turn.
"""

from typing import Final, NamedTuple

from plyground.game import hooks
from plyground.game.contract import CHANCE, State, traits
from plyground.game.errors import RulesError
from plyground.native import Words, defines, load_shared, shift_right, wrap
from plyground.native.generic import HASH_MULTIPLIER, mix
from plyground.search import repetition
from plyground.search.evaluator import Evaluator
from plyground.search.limits import MAX_DEPTH
from plyground.search.scores import MAX_PLIES
from plyground.search.worker import ACTIONS, MAX_LISTED_ACTIONS, STOP, Worker

# A playout lists one state's actions at a time, so the generator's state has room after them.
RNG_STATE: Final = ACTIONS + MAX_LISTED_ACTIONS
# Knuth's 64-bit linear congruential generator. Only its high bits are used.
_MULTIPLIER: Final = 6364136223846793005
_INCREMENT: Final = 1442695040888963407
_RANDOM_BITS: Final = 32

# The words of the notes.
(
    LENGTH,  # of this simulation, in plies
    IS_CAREFUL,  # whether playouts look for decisive moves
    CANNOT_WIN,  # whether the side to move is known to have none
    TURN_SEED,  # of the common random numbers
    TURN_PLAYER,
    MOVES,  # by ply: the action's code
) = range(6)
MOVERS: Final = MOVES + MAX_PLIES
_SLOT_BITS: Final = 12
_SLOTS: Final = 1 << _SLOT_BITS
MARKS: Final = MOVERS + MAX_PLIES  # by slot: the last simulation that had it, and its mover
NOTE_WORDS: Final = MARKS + _SLOTS

# With more actions than this, looking at each costs more than it is worth.
_MOST_CAREFUL_ACTIONS: Final = 12


class Playouts(NamedTuple):
    """In place of an evaluator: a new node is worth the result of a random game."""

    def value(self, state: State, player: int, ply: int) -> float:
        return 0

    def plays_out(self) -> None:
        """Marks this evaluator while compiling."""


class InformedPlayouts(Playouts):
    """The engine's playouts, which adapt to the game."""

    def keeps_notes(self) -> None:
        """Marks this evaluator while compiling."""


def play_out(worker: Worker, evaluator: Evaluator, notes: Words, state: State, ply: int) -> float:
    """The reward of one random game. One that outlasts the longest line counts as drawn."""
    own, is_informed = worker.own, defines(evaluator, "keeps_notes")
    if is_informed:
        notes[CANNOT_WIN] = False
    while not state.terminal():
        if not repetition.has_time_for(own, state, ply, 1):
            return 0.0
        if ply >= MAX_DEPTH or load_shared(worker.shared, STOP):
            return final_reward(state) if traits(state).players == 1 else 0.0
        if is_informed and not traits(state).maximises_utility and notes[IS_CAREFUL]:
            action = _careful_action(own, notes, state)
        else:
            action = own[ACTIONS + random_index(own, state)]
        if is_informed:
            note_move(own, notes, state, action, ply)
        state = repetition.advance(own, state, action, ply)
        ply += 1
    return final_reward(state)


def _careful_action(own: Words, notes: Words, state: State) -> int:
    """A move that wins at once, or else a random one after which the opponent does not."""
    count = list_actions(own, state)
    start, was_checked = below(own, count), notes[CANNOT_WIN]
    notes[CANNOT_WIN] = False
    if count > _MOST_CAREFUL_ACTIONS:
        return own[ACTIONS + start]
    if not was_checked:
        for index in range(count):
            if _wins(state, own[ACTIONS + index]):
                return own[ACTIONS + index]
    for step in range(count):
        action = own[ACTIONS + (start + step) % count]
        child = hooks.play(state, action)
        if child.terminal() or child.player() == state.player():
            return action
        if not _can_win(child):
            notes[CANNOT_WIN] = True
            return action
    return own[ACTIONS + start]


def _can_win(state: State) -> bool:
    for action in state.actions():
        if _wins(state, hooks.encode(state, action)):
            return True
    return False


def _wins(state: State, action: int) -> bool:
    child = hooks.play(state, action)
    return child.terminal() and child.utility(state.player()) > 0


def note_move(own: Words, notes: Words, state: State, action: int, ply: int) -> None:
    """Note a move of the simulation. With chance, a new turn takes its own random numbers."""
    player = state.player()
    notes[MOVES + ply], notes[MOVERS + ply], notes[LENGTH] = action, player, ply + 1
    if traits(state).chance and player not in (CHANCE, notes[TURN_PLAYER]):
        start_turn(own, notes, player, notes[TURN_SEED])


def start_turn(own: Words, notes: Words, player: int, seed: int) -> None:
    """Take the luck of this turn, and of all later ones, from the seed."""
    notes[TURN_PLAYER] = player
    own[RNG_STATE] = notes[TURN_SEED] = mix(seed, 1)


def slot_of(action: int) -> int:
    """An action's place among the marks."""
    return shift_right(wrap(action * HASH_MULTIPLIER), 64 - _SLOT_BITS)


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
