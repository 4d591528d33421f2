"""Draws by history: the rules of repetition and of quiet plies, for `Board` and compiled code.

Two states are the same position if they are equal by `==`. Only the positions since the last action
that reset the clock count. Compiled code keeps a key for each of those, in a block of words.
"""

from typing import Final

from plyground.game.contract import Action, State, traits
from plyground.game.errors import RulesError
from plyground.native import Words
from plyground.native.equality import equality_key
from plyground.native.source import is_translated

NOT_COMPARABLE: Final = (
    "`repetitions` needs states that `==` can compare, yet the same action twice gives two that "
    "are not equal; use tuples for NumPy arrays, and a dataclass or an `__eq__` for other objects"
)


def is_repeated(state: State, occurrences: int) -> bool:
    """Whether the game is drawn when a position has occurred that often."""
    return 0 < traits(state).repetitions <= occurrences


def is_stalled(state: State, quiet: int) -> bool:
    """Whether the game is drawn after that many quiet plies in a row."""
    return 0 < traits(state).quiet_plies <= quiet


def note(state: State, keys: Words, first: int, index: int) -> int:
    """Keep the position's key at the index, and return it. Those before it start at `first`."""
    keys[index] = key = equality_key(state, keys, first, index)
    return key


def count(keys: Words, key: int, first: int, end: int) -> int:
    """How often the position with this key is among those from `first` up to `end`."""
    occurrences = 0
    for index in range(first, end):
        occurrences += keys[index] == key
    return occurrences


def is_drawn(state: State, keys: Words, first: int, quiet: int) -> bool:
    """Whether history draws the game, after so many quiet plies. It adds the state to `keys`."""
    if traits(state).repetitions == 0:
        return is_stalled(state, quiet)
    key = note(state, keys, first, first + quiet)
    occurrences = count(keys, key, first, first + quiet + 1)
    return is_repeated(state, occurrences) or is_stalled(state, quiet)


def is_comparable(state: State, action: Action) -> bool:
    """False if a user's rule of repetition could never apply to the position after the action."""
    if traits(state).repetitions == 0 or not is_translated(type(state).__module__):
        return True
    one, other = state.result(action), state.result(action)
    try:
        return bool(one == other)
    except (TypeError, ValueError):  # as from a NumPy array, whose `==` gives an array
        return False


def require_comparable(state: State, action: Action) -> None:
    """Refuse a rule of repetition for states that `==` cannot compare."""
    if not is_comparable(state, action):
        raise RulesError(f"{type(state).__name__}: {NOT_COMPARABLE}")
