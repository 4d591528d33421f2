"""The key of a large board for the explorer."""

from typing import Final

from plyground.native import hash_fields, wrap
from plyground.native.wide import join_words

from .lines import cells_of
from .rules import Large

# The bits of a symmetry's number.
_MIRRORED, _UPSIDE_DOWN, _TRANSPOSED = 1, 2, 4
_SYMMETRIES_OF_A_SQUARE: Final = 8


def _image_key(state: Large, stones: tuple[int, ...], side: int, symmetry: int) -> int:
    total = 0
    for cell in cells_of(join_words(stones)):
        row, column = cell // state.STRIDE, cell % state.STRIDE
        column = state.columns - 1 - column if symmetry & _MIRRORED else column
        row = state.rows - 1 - row if symmetry & _UPSIDE_DOWN else row
        place = (column, row, side) if symmetry & _TRANSPOSED else (row, column, side)
        total = wrap(total + hash_fields(place))
    return total


def symmetric_key(state: Large) -> int:
    """A hash of the position, which is the same for all its mirror images."""
    least = 0
    for symmetry in range(_SYMMETRIES_OF_A_SQUARE if state.columns == state.rows else _TRANSPOSED):
        mine = _image_key(state, state.mine, 0, symmetry)
        key = hash_fields((mine, _image_key(state, state.theirs, 1, symmetry), state.turn))
        least = key if symmetry == 0 or key < least else least
    return least
