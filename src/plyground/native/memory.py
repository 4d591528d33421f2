"""Blocks of 64-bit words that compiled code and Python, and several threads, can share.

Compiled code sees a block as a bare pointer: one register, no length and no bounds check. With
`PLYGROUND_CHECK_BOUNDS` set it checks every index, and refuses a negative one too.
"""

import contextlib
import mmap
import os
import sys
from array import array
from collections import deque
from collections.abc import Iterable
from typing import Any, Final, TypeAlias, TypeVar
from weakref import WeakKeyDictionary

from plyground.native.classes import field_values, is_record

Words: TypeAlias = memoryview

WORD_BYTES: Final = 8
CHECKS_BOUNDS: Final = bool(os.environ.get("PLYGROUND_CHECK_BOUNDS"))
Value = TypeVar("Value")

# An entry of a dict, with its key.
_ENTRY_BYTES: Final = 80
_CONTAINERS: Final = (tuple, list, set, frozenset, deque)

_objects: WeakKeyDictionary[object, dict[int, Any]] = WeakKeyDictionary()


def new_words(count: int, *, random_access: bool = False) -> Words:
    """Zeroed words that start on a cache line and take memory only once touched."""
    block = mmap.mmap(-1, count * WORD_BYTES, flags=mmap.MAP_PRIVATE)
    if random_access:
        # Huge pages save a TLB miss on every access. Not every system has them.
        with contextlib.suppress(AttributeError, OSError):
            block.madvise(mmap.MADV_HUGEPAGE)
    return memoryview(block).cast("q")


def constant_words(values: Iterable[int]) -> Words:
    """A look-up table to keep in a global. It is built into the compiled code."""
    return memoryview(array("q", values)).toreadonly()


def load_shared(words: Words, index: int) -> int:
    """Read a word that another thread may be writing."""
    return words[index]


def store_shared(words: Words, index: int, value: int) -> None:
    """Write a word that another thread may be reading."""
    words[index] = value


def compare_and_swap(words: Words, index: int, expected: int, value: int) -> None:
    """Replace a word only if it still holds `expected`, in one step."""
    # The interpreter switches threads only at calls and loops, and there are none here.
    if words[index] == expected:
        words[index] = value


def prefetch(words: Words, index: int) -> None:
    """Start to bring a word into the processor's cache."""


def store_value(words: Words, index: int, value: object) -> int:
    """Store a value from this index on, in a block from `new_words`. Returns its size in words.

    Compiled code writes the value's words into the block. Plain Python keeps the object itself, for
    as long as the block lives. So a value must be loaded in the way in which it was stored.
    """
    objects_in(words)[index] = value
    return (_ENTRY_BYTES + _bytes_of(value)) // WORD_BYTES


def load_value(words: Words, index: int, model: Value) -> Value:
    """The value that was stored at the index. It has the shape of `model`."""
    value: Value = objects_in(words)[index]
    return value


def objects_in(words: Words) -> dict[int, Any]:
    """The objects that plain Python has stored for the block, by index."""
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
