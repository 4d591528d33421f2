"""Tuples of words, and the wide integers that they hold, for bitboards over 64 squares.

A state keeps a wide integer as a tuple of words. Joined, it is a plain `int` in Python and one
machine value when compiled, with `& | ^ ~ - << >> == !=` and a truth value. The two agree while it
is not negative and fits its words, so mask the result of `~` and `<<`.
"""

import struct

from plyground.native.memory import WORD_BYTES


def join_words(words: tuple[int, ...]) -> int:
    """The wide integer whose lowest word comes first."""
    return int.from_bytes(struct.pack(f"<{len(words)}q", *words), "little")


def split_words(wide: int, like: tuple[int, ...]) -> tuple[int, ...]:
    """As many words as `like` has."""
    return struct.unpack(f"<{len(like)}q", wide.to_bytes(len(like) * WORD_BYTES, "little"))


def wide_bit(position: int, like: tuple[int, ...]) -> int:
    """One bit, in an integer of as many words as `like` has."""
    return 1 << position


def wide_popcount(wide: int) -> int:
    """How many bits are set."""
    return wide.bit_count()


def wide_lowest_bit(wide: int) -> int:
    """The position of the lowest set bit. There must be one."""
    return (wide & -wide).bit_length() - 1


def with_item(words: tuple[int, ...], index: int, word: int) -> tuple[int, ...]:
    """The tuple with one item replaced. The index counts from 0 and lies inside it."""
    return (*words[:index], word, *words[index + 1 :])
