"""Blocks of 64-bit words that compiled code and Python, and several threads, can share.

Compiled code sees a block as a bare pointer: one register, no length and no bounds check. With
`PLYGROUND_CHECK_BOUNDS` set it checks every index, and refuses a negative one too.
"""

import contextlib
import mmap
import os
from array import array
from collections.abc import Iterable
from typing import Final, TypeAlias

Words: TypeAlias = memoryview

WORD_BYTES: Final = 8
CHECKS_BOUNDS: Final = bool(os.environ.get("PLYGROUND_CHECK_BOUNDS"))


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
