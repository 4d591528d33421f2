"""Operations on 64-bit words, each one instruction when compiled.

A word is a signed integer, because Numba turns `uint64 + int` into a float.
"""

from typing import Final

WORD_BITS: Final = 64
_ALL_BITS: Final = (1 << WORD_BITS) - 1
_SIGN_BIT: Final = 1 << WORD_BITS - 1


def wrap(number: int) -> int:
    """The low 64 bits, signed. Put it around `+`, `*` and `<<` wherever they can overflow."""
    return (number + _SIGN_BIT & _ALL_BITS) - _SIGN_BIT


def shift_right(word: int, places: int) -> int:
    """Shift by 0 to 63 places and fill with zeros, where `>>` would copy the sign."""
    return (word & _ALL_BITS) >> places if places else word


def popcount(word: int) -> int:
    """How many bits are set."""
    return (word & _ALL_BITS).bit_count()


def lowest_bit(word: int) -> int:
    """The position of the lowest set bit, or 64 if there is none."""
    return (word & -word).bit_length() - 1 if word else WORD_BITS


def highest_bit(word: int) -> int:
    """The position of the highest set bit, or -1 if there is none."""
    return (word & _ALL_BITS).bit_length() - 1


def reverse_bits(word: int) -> int:
    """The word with bit 0 and bit 63 swapped, and so on inwards."""
    return wrap(int(f"{word & _ALL_BITS:064b}"[::-1], 2))
