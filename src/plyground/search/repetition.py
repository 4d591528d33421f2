"""Draws by history inside a search, and what the table must know of the history to stay right.

A position's worth may depend on the way to it. So the table keeps it under its own key and a
history key, which holds as little of that way as the game allows, and is 0 after a reset.
"""

import collections
from collections.abc import Sequence
from typing import Final

from plyground.game import Board, history, hooks
from plyground.game.contract import MAX_QUIET_PLIES, Action, State, traits
from plyground.native import Words, hash_fields, wrap
from plyground.native.equality import compares_every_field, equality_key
from plyground.native.generic import HASH_MULTIPLIER
from plyground.search.worker import (
    CLOCKS,
    HISTORY_KEYS,
    HISTORY_MODE,
    KEY_COUNT_WORDS,
    KEY_COUNTS,
    LINE_KEYS,
    TABLE_REACH,
)

# The modes. Without chance, a side that can win can do so without repeating a position. So there
# only those positions matter that the game so far has left one occurrence short of a draw.
(
    IGNORED,
    BY_POSITION,  # the key has those positions. A cycle within the search is estimated as a draw
    BY_CLOCK,  # the key has those positions and the clock. Every draw is exact
    BY_PATH,  # the key has every position since the last reset. Every draw is exact
) = range(4)

_ROOT_SLOT: Final = LINE_KEYS


def mode_for(board: Board, *, for_proof: bool) -> int:
    """The cheapest mode in which whatever a search proves is true."""
    rules = traits(board.state)
    if not rules.has_history:
        return IGNORED
    # Where `==` leaves a field out, even the quickest win may have to repeat a position.
    if rules.repetitions and (rules.chance or not compares_every_field(board.state)):
        return BY_PATH
    is_exact = for_proof or rules.maximises_utility or rules.repetitions == 0
    return BY_CLOCK if is_exact else BY_POSITION


def history_key(state: State, mode: int, keys: Sequence[int]) -> int:
    """The history key of a root, from the keys of the positions since the last reset."""
    key = 0
    if mode != BY_PATH:
        key = wrap(sum(hash_fields((each, 0)) for each in _about_to_draw(state, keys)))
    for position in keys[:-1] if mode != BY_POSITION else ():
        key = next_history_key(state, mode, key, position)
    return key


def next_history_key(state: State, mode: int, key: int, position: int) -> int:
    """The history key after a quiet ply from the position with that key."""
    if traits(state).repetitions and mode == BY_PATH:
        return wrap(key + hash_fields((position,)))
    return wrap(key + HASH_MULTIPLIER) if traits(state).quiet_plies and mode == BY_CLOCK else key


def _about_to_draw(state: State, keys: Sequence[int]) -> set[int]:
    counts = collections.Counter(keys)
    return {key for key, count in counts.items() if history.is_repeated(state, count + 1)}


def is_remembered_whole(board: Board) -> bool:
    """Whether a worker has room for all the positions that may still repeat."""
    return traits(board.state).repetitions == 0 or len(board.quiet_states) <= MAX_QUIET_PLIES + 1


def load(own: Words, board: Board, *, for_proof: bool = False) -> None:
    """Tell a worker how the game came to the root."""
    for action in board.legal_actions[:1]:
        history.require_comparable(board.state, action)
    states = board.quiet_states[-MAX_QUIET_PLIES - 1 :]
    mode, clock = mode_for(board, for_proof=for_proof), len(states) - 1
    for ply, state in enumerate(states, -clock):
        _enter(own, state, _ROOT_SLOT - clock, _ROOT_SLOT + ply)
    keys = own[_ROOT_SLOT - clock : _ROOT_SLOT + 1].tolist()
    own[HISTORY_MODE], own[CLOCKS] = mode, clock
    own[HISTORY_KEYS] = history_key(board.state, mode, keys)


def drawing_states(board: Board) -> list[State]:
    """The positions that would draw the game by occurring once more."""
    states = board.quiet_states[-MAX_QUIET_PLIES - 1 :]
    return [state for state in states if history.is_repeated(state, states.count(state) + 1)]


def enter(own: Words, state: State, ply: int) -> None:
    """Put a state on the current line."""
    _enter(own, state, _first_slot(own, ply), _ROOT_SLOT + ply)


def _enter(own: Words, state: State, first: int, slot: int) -> None:
    if traits(state).repetitions:
        own[_count_slot(history.note(state, own, first, slot))] += 1


def leave(own: Words, state: State, ply: int) -> None:
    """Take it off again."""
    if traits(state).repetitions:
        own[_count_slot(own[_ROOT_SLOT + ply])] -= 1


def _count_slot(key: int) -> int:
    return KEY_COUNTS + (key & KEY_COUNT_WORDS - 1)


def _first_slot(own: Words, ply: int) -> int:
    return _ROOT_SLOT + ply - own[CLOCKS + ply]


def tick(own: Words, state: State, action: Action, ply: int) -> None:
    """Set the clock and the history key of the next ply."""
    if hooks.resets_clock(state, action):
        own[CLOCKS + ply + 1] = own[HISTORY_KEYS + ply + 1] = 0
    else:
        own[CLOCKS + ply + 1] = own[CLOCKS + ply] + 1
        own[HISTORY_KEYS + ply + 1] = next_history_key(
            state, own[HISTORY_MODE], own[HISTORY_KEYS + ply], own[_ROOT_SLOT + ply]
        )


def advance(own: Words, state: State, action: Action, ply: int) -> State:
    """The state after an action, with the game's clock brought along."""
    if traits(state).has_history:
        tick(own, state, action, ply)
    return hooks.play(state, action)


def key_at(own: Words, state: State, ply: int) -> int:
    """The history key of the current line's state at a ply."""
    return own[HISTORY_KEYS + ply] if traits(state).has_history else 0


def has_time_for(own: Words, state: State, ply: int, plies: int) -> bool:
    """Whether that many more plies are sure to be played before the clock draws the game."""
    return not (
        traits(state).quiet_plies and history.is_stalled(state, own[CLOCKS + ply] + plies - 1)
    )


def spares_table_win(own: Words, state: State, ply: int, plies: int) -> bool:
    """Whether no draw by history can come before a win that a table has in so many plies."""
    if traits(state).repetitions:
        is_after_reset = own[CLOCKS + ply] < ply
        if own[HISTORY_MODE] == BY_PATH or not (is_after_reset or plies <= own[TABLE_REACH]):
            return False
    return has_time_for(own, state, ply, plies)


def is_drawn(own: Words, state: State, ply: int) -> bool:
    """Whether a search in the worker's mode ends its line here. The states before are entered."""
    if history.is_stalled(state, own[CLOCKS + ply]):
        return True
    if traits(state).repetitions == 0:
        return False
    first, slot = _first_slot(own, ply), _ROOT_SLOT + ply
    key = equality_key(state, own, first, slot)
    # Nearly every key is on no line at all, and the counts show that without a scan.
    if own[_count_slot(key)] == 0:
        return False
    played = history.count(own, key, first, _ROOT_SLOT + 1)
    searched = history.count(own, key, max(first, _ROOT_SLOT + 1), slot)
    if own[HISTORY_MODE] == BY_POSITION and searched:
        return True
    return history.is_repeated(state, 1 + played + searched * (own[HISTORY_MODE] == BY_PATH))


def is_drawn_in_play(own: Words, state: State, ply: int) -> bool:
    """Whether `Board` would end the line here. It has been asked of each state after the root."""
    if not traits(state).has_history or ply == 0 or own[HISTORY_MODE] == IGNORED:
        return False
    return history.is_drawn(state, own, _first_slot(own, ply), own[CLOCKS + ply])
