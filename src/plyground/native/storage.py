"""Values kept in a block of words, such as the states that wait in a queue.

Compiled code writes a value's words into the block. Plain Python keeps the object itself, for as
long as the block lives. So a value must be loaded in the way in which it was stored.
"""

import sys
from collections import deque
from typing import Any, Final, TypeVar
from weakref import WeakKeyDictionary

from plyground.native.fields import field_values, is_record
from plyground.native.memory import WORD_BYTES, Words

Value = TypeVar("Value")

# An entry of a dict, with its key.
_ENTRY_BYTES: Final = 80
_CONTAINERS: Final = (tuple, list, set, frozenset, deque)

_objects: WeakKeyDictionary[object, dict[int, Any]] = WeakKeyDictionary()


def store_value(words: Words, index: int, value: object) -> int:
    """Keep the value from this index on, in a block from `new_words`. Returns its size in words."""
    objects_in(words)[index] = value
    return (_ENTRY_BYTES + _bytes_of(value)) // WORD_BYTES


def load_value(words: Words, index: int, model: Value) -> Value:
    """The value that was stored at the index. It has the shape of `model`."""
    value: Value = objects_in(words)[index]
    return value


def objects_in(words: Words) -> dict[int, Any]:
    """What plain Python keeps for the block, by index."""
    return _objects.setdefault(words.obj, {})


def _bytes_of(value: object) -> int:
    """Roughly what the value takes. Numbers and strings are taken to be shared with others."""
    if isinstance(value, int | str | None):
        return 0
    if isinstance(value, _CONTAINERS):
        parts: Any = value
    elif isinstance(value, dict):
        parts = value.values()
    else:
        parts = [field_values(value)] if is_record(type(value)) else ()
    return sys.getsizeof(value) + sum(map(_bytes_of, parts))
