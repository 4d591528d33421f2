"""Mirror images of a board that fits one word, with eight bits to a row."""

from typing import Final

from plyground.native import reverse_bits, shift_right, wrap

_STRIDE: Final = 8
# Each pair is a set of bits, and how far above them their partners lie.
_ROW_SWAPS: Final = ((0x00FF00FF00FF00FF, 8), (0x0000FFFF0000FFFF, 16), (0x00000000FFFFFFFF, 32))
_DIAGONAL_SWAPS: Final = (
    (0x00AA00AA00AA00AA, 7),
    (0x0000CCCC0000CCCC, 14),
    (0x00000000F0F0F0F0, 28),
)


def _swap(word: int, swap: tuple[int, int]) -> int:
    mask, distance = swap
    differing = (word ^ shift_right(word, distance)) & mask
    return wrap(word ^ differing ^ differing << distance)


def _swap_all(word: int, swaps: tuple[tuple[int, int], ...]) -> int:
    return _swap(_swap(_swap(word, swaps[0]), swaps[1]), swaps[2])


def _upside_down(word: int, rows: int) -> int:
    return shift_right(_swap_all(word, _ROW_SWAPS), _STRIDE * (_STRIDE - rows))


def _half_turn(word: int, columns: int, rows: int) -> int:
    return shift_right(reverse_bits(word), _STRIDE * (_STRIDE - rows) + _STRIDE - columns)


def _least_reflection(mine: int, theirs: int, columns: int, rows: int) -> tuple[int, int]:
    flipped = (_upside_down(mine, rows), _upside_down(theirs, rows))
    turned = (_half_turn(mine, columns, rows), _half_turn(theirs, columns, rows))
    mirrored = (_upside_down(turned[0], rows), _upside_down(turned[1], rows))
    return _lesser(_lesser((mine, theirs), flipped), _lesser(turned, mirrored))


def _lesser(one: tuple[int, int], other: tuple[int, int]) -> tuple[int, int]:
    return one if one < other else other


def least_image(mine: int, theirs: int, columns: int, rows: int) -> tuple[int, int]:
    """The same pair of bitboards for every reflection and rotation of a position."""
    least = _least_reflection(mine, theirs, columns, rows)
    if columns != rows:
        return least
    mine, theirs = _swap_all(mine, _DIAGONAL_SWAPS), _swap_all(theirs, _DIAGONAL_SWAPS)
    return _lesser(least, _least_reflection(mine, theirs, columns, rows))
