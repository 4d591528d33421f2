"""Action codes: one word that stands for an action of any kind in a search's memory.

An integer is its own code. A tuple of small integers is packed into its code. The code of any other
action is a hash, and the action is found again among those of its state. A code depends on nothing
but the action, so it means the same in every process, compiled or not.
"""

import dataclasses
import enum
import functools
import hashlib
import numbers
import operator
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, Final, TypeVar

from plyground.native.bits import WORD_BITS, wrap
from plyground.native.classes import field_values
from plyground.native.errors import NotCompilableError
from plyground.native.generic import HASH_MULTIPLIER, method_of, mix, outlined

Result = TypeVar("Result")
ONE_KIND: Final = "actions compile if all are integers, or all are tuples of integers of one class"

# A code is a tag of four bits, and a payload. An integer action is seldom this far below 0.
PAYLOAD_BITS: Final = 60
PACKED: Final = -7
_HASHED: Final = -6
_LEAST_PLAIN: Final = _HASHED + 1 << PAYLOAD_BITS
_PAYLOAD: Final = (1 << PAYLOAD_BITS) - 1
_INVERSE_MULTIPLIER: Final = pow(HASH_MULTIPLIER, -1, 1 << PAYLOAD_BITS)
# Move ordering goes by a code's low bits, so the members are mixed into those, reversibly.
_FOLD: Final = PAYLOAD_BITS // 2
_WORD_LIMIT: Final = 1 << WORD_BITS - 1

_LISTS: Final = ("actions", "vital_actions", "likely_actions", "forcing_actions", "late_actions")
_COMMON: Final = (tuple, str)
_STATES_KEPT: Final = 256
_CODES_KEPT: Final = 1 << 16


def encode(state: Any, action: Hashable) -> int:
    """The code of one of the state's actions. A code stays as it is."""
    if type(action) is int and -_WORD_LIMIT <= action < _WORD_LIMIT:
        return action
    return _recent.add(state, action)


def decode(state: Any, code: Hashable) -> Any:
    """The state's action that has this code. An action stays as it is."""
    if type(code) is int and (code < _LEAST_PLAIN or type(state) in _recent.games):
        return _recent.find(state, code)
    return code


def are_actions(state: Any, codes: Iterable[int]) -> bool:
    """Whether these codes of the state's game are sure to be the actions themselves."""
    return min(codes, default=0) >= _LEAST_PLAIN and type(state) not in _recent.games


def pack(members: tuple[int, ...], salt: int) -> int:
    """The code of a tuple with these integers in it. `salt` stands for its layout."""
    width = PAYLOAD_BITS // len(members)
    payload = excess = 0
    for member in members:
        field = member + (1 << width >> 1)
        payload, excess = payload << width | field, excess | field >> width
    if excess:
        return _hash_members(members, salt)
    payload = (payload ^ payload >> _FOLD ^ salt) * HASH_MULTIPLIER & _PAYLOAD
    return PACKED << PAYLOAD_BITS | payload ^ payload >> _FOLD


def unpack(code: int, salt: int, index: int, count: int) -> int:
    """One of the `count` members of a packed tuple."""
    width, payload = PAYLOAD_BITS // count, code & _PAYLOAD
    payload = (payload ^ payload >> _FOLD) * _INVERSE_MULTIPLIER & _PAYLOAD ^ salt
    payload ^= payload >> _FOLD
    return (payload >> width * (count - 1 - index) & (1 << width) - 1) - (1 << width >> 1)


@outlined
def look_up(state: Any, code: int) -> Any:
    """Decode a tuple that was too wide to pack, by finding it among the state's actions."""
    matches = 0
    for action in state.actions():
        if encode(state, action) == code:
            found, matches = action, matches + 1
    if matches != 1:
        raise NotCompilableError("`actions` must give each legal action exactly once")
    return found


@functools.lru_cache(maxsize=_CODES_KEPT)
def salt_of(layout: Hashable) -> int:
    """A payload for a layout: None for an integer, and a class's name and layouts for a tuple."""
    digest = hashlib.blake2b(repr(layout).encode(), digest_size=WORD_BITS // 8).digest()
    return int.from_bytes(digest) & _PAYLOAD


def remembered(function: Callable[[Any], Result]) -> Callable[[Any], Result]:
    """Cache a function's results for tuples and strings, which come again and again."""

    @functools.lru_cache(maxsize=_CODES_KEPT, typed=True)
    def cached(action: Hashable, text: str) -> Result:
        return function(action)

    def call(action: Hashable) -> Result:
        # The text tells apart what only compares equal, as (1.0, 2) and (1, 2) do.
        return cached(action, repr(action)) if isinstance(action, _COMMON) else function(action)

    return call


def members_of(action: object) -> list[object] | None:
    """What a compound action is made of, in a fixed order. None for a single value."""
    if isinstance(action, dict):
        return list(action.items())
    if isinstance(action, tuple | list):
        return list(action)
    if isinstance(action, frozenset | set):
        return sorted(action, key=lambda member: repr(_contents(member)))
    if isinstance(action, enum.Enum | numbers.Number | str | bytes) or callable(action):
        return None
    if dataclasses.is_dataclass(action):
        return field_values(action)
    # Its attributes, or a pair of those and its slots.
    held: Any = object.__getstate__(action)
    parts = held if isinstance(held, tuple) else (held,)
    return [value for part in parts if part for value in part.values()] or None


def _hash_members(members: tuple[int, ...], salt: int) -> int:
    for member in members:
        salt = mix(salt, member)
    return _HASHED << PAYLOAD_BITS | salt & _PAYLOAD


def _layout(action: object, words: list[int]) -> Hashable:
    """The layout of a tuple of words, which are appended. Anything else is a `TypeError`."""
    if isinstance(action, tuple):
        return type(action).__name__, *(_layout(member, words) for member in action)
    if wrap(word := operator.index(action)) != word:  # type: ignore[arg-type]
        raise TypeError
    words.append(word)
    return None


def _contents(action: object) -> object:
    """The action as strings in nested lists. Python's own hash varies from run to run."""
    if (members := members_of(action)) is not None:
        return [type(action).__name__, *map(_contents, members)]
    return repr(action)


@remembered
def code_of(action: Hashable) -> int:
    """The action's code, without noting it for `decode`."""
    words: list[int] = []
    try:
        layout = _layout(action, words)
    except TypeError:
        words.clear()
    if not words:
        return _HASHED << PAYLOAD_BITS | salt_of(repr(_contents(action)))
    return words[0] if layout is None else pack(tuple(words), salt_of(layout))


class _Recent:
    """The actions of the latest states by their codes, so that plain Python seldom lists twice."""

    def __init__(self) -> None:
        # In these, even a small code may stand for something else, such as an `IntEnum`.
        self.games: set[type] = set()
        # Holding a state keeps another from taking its id.
        self._states: dict[int, tuple[object, dict[int, Any]]] = {}

    def add(self, state: object, action: Hashable) -> int:
        """Note the action, and give its code."""
        code = code_of(action)
        self._actions_of(state)[code] = action
        if code >= _LEAST_PLAIN:
            self.games.add(type(state))
        return code

    def find(self, state: object, code: int) -> Any:
        """The action with the code. If there is none, the code is an integer action."""
        known = self._actions_of(state)
        if code not in known:
            for action in _every_action(state):
                known.setdefault(code_of(action), action)
        return known.get(code, code)

    def _actions_of(self, state: object) -> dict[int, Any]:
        if (entry := self._states.get(id(state))) is None:
            if len(self._states) >= _STATES_KEPT:
                self._states.clear()
            entry = self._states[id(state)] = state, {}
        return entry[1]


def _every_action(state: object) -> Iterator[Hashable]:
    for name in _LISTS:
        if method := method_of(type(state), name):
            yield from method(state)


_recent: Final = _Recent()
