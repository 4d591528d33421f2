"""Keys that follow `==`, where `hash_fields` tells apart values that differ in any field."""

import enum
import numbers
from collections import deque
from typing import Any, Final

from plyground.native.bits import wrap
from plyground.native.classes import compared_fields, field_names, is_record
from plyground.native.generic import class_salt, hash_fields
from plyground.native.memory import Words, objects_in

OWN_EQUALITY: Final = (
    "`repetitions` with an `__eq__` of your own does not compile; "
    "use a dataclass, and `field(compare=False)` for what does not count"
)

_PLAIN_EQUALITIES: Final = tuple(
    kind.__eq__ for kind in (object, int, str, bytes, bytearray, type(None))
)
_SEQUENCE_EQUALITIES: Final = (tuple.__eq__, list.__eq__, deque.__eq__)
_SET_EQUALITIES: Final = (set.__eq__, frozenset.__eq__)


class _OwnEqualityError(Exception):
    """Only `==` can say what the value equals."""


def equality_key(value: object, keys: Words, first: int, index: int) -> int:
    """A key that the value shares with those that equal it, to be kept at `keys[index]`.

    The keys from `first` up to that index must have come from here. A value with an `__eq__` of its
    own is compared with their values, which only plain Python can do.
    """
    try:
        return hash_fields(_compared(value, []))
    except _OwnEqualityError:
        values = objects_in(keys)
    values[index] = value
    for earlier in range(first, index):
        if earlier in values and values[earlier] == value:
            return keys[earlier]
    return hash_fields(value)


def compares_every_field(value: object) -> bool:
    """Whether it is sure that only a value with the same fields equals this one."""
    left_out: list[type] = []
    try:
        _compared(value, left_out)
    except _OwnEqualityError:
        return False
    return not left_out


def _simplest(number: Any) -> object:
    """The integer or else the float that equals the number, if there is one."""
    if number % 1 == 0 and wrap(int(number)) == number:
        return int(number)
    return float(number) if float(number) == number else number


def _compared(value: Any, left_out: list[type]) -> object:
    """What `==` looks at, with equal numbers alike. Classes that skip a field go to `left_out`."""
    cls: Any = type(value)
    if cls is int or cls.__eq__ in _PLAIN_EQUALITIES:
        return value.value if isinstance(value, enum.Enum) and isinstance(value, str) else value
    if cls.__eq__ in _SEQUENCE_EQUALITIES:
        return [item if type(item) is int else _compared(item, left_out) for item in value]
    if cls.__eq__ in _SET_EQUALITIES:
        return frozenset(hash_fields(_compared(item, left_out)) for item in value)
    if cls.__eq__ is dict.__eq__:
        return frozenset(hash_fields(_compared(item, left_out)) for item in value.items())
    if isinstance(value, numbers.Real):
        return _simplest(value)
    if not is_record(cls) or (names := compared_fields(cls)) is None:
        raise _OwnEqualityError
    if names != field_names(cls):
        left_out.append(cls)
    return [class_salt(cls), *(_compared(getattr(value, name), left_out) for name in names)]
