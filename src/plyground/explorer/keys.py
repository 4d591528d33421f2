"""Keys of positions, which transpositions and mirror images share."""

from array import array
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from plyground.game import Board, Move, State, hooks
from plyground.game.declaration import declaration_of
from plyground.native import Words, compiled, hash_fields
from plyground.records.replay import is_worthwhile, vocabulary_of

KeyFunction: TypeAlias = Callable[[Any], int]

_kernels: dict[type, Callable[..., int]] = {}


def _by_table_key(state: State) -> int:
    return hash_fields((hooks.table_key(state), state.player()))


def key_function(state: State) -> KeyFunction:
    """The function that the game declares, or else a hash of its `table_key`."""
    return declaration_of(state).key_function(state) or _by_table_key


def key_of(state: State) -> int:
    """A 64-bit hash of the position, and of whose turn it is."""
    return key_function(state)(state)


def keys_along(start: State, moves: Sequence[Move]) -> "array[int]":
    """The key of each position of a game, from the first. The moves are those of a record."""
    words = vocabulary_of(start)
    if words is None or not is_worthwhile(len(moves)):
        return array("q", map(key_of, Board(start, moves).states))
    area = array("q", [*map(words.actions.__getitem__, moves), 0])
    arguments = (key_function(start), start, memoryview(area), len(moves))
    if type(start) not in _kernels:
        _kernels[type(start)] = compiled(_replace_actions, *arguments)
    _kernels[type(start)](*arguments)
    return area


def _replace_actions(key: KeyFunction, state: State, area: Words, count: int) -> int:
    for ply in range(count):
        action, area[ply] = area[ply], key(state)
        state = hooks.play(state, action)
    area[count] = key(state)
    return count
