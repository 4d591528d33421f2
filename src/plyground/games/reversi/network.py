"""The learned estimate of the final difference in discs, on 8x8.

Each pattern picks a row of small integers, and so does each side's count of legal moves. The rows
are summed, and a layer of its own for each count of empty squares turns the sum into discs.
"""

from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.game.hooks import TO_THE_END
from plyground.native import lowest_bit, new_words, popcount, wrap
from plyground.native.memory import WORD_BYTES
from plyground.native.vectors import (
    Rows,
    Vector,
    clip,
    converted,
    load_row,
    store_row,
    total,
)

from .bitboards import SQUARES, flips
from .notation import PASS
from .patterns import (
    CENTRES,
    CODE_LANES,
    PATTERN_ROWS,
    PATTERNS,
    square_codes,
)
from .rules import Reversi

LANES: Final = 32
_MOST_MOVES: Final = 31
_MY_MOVES: Final = PATTERN_ROWS
_THEIR_MOVES: Final = _MY_MOVES + _MOST_MOVES + 1
ROWS: Final = _THEIR_MOVES + _MOST_MOVES + 1
FEATURES: Final = PATTERNS + 2

# The rows of a layer.
LAYER_ROWS: Final = 3
BIAS, SLOPE, CURVE = range(LAYER_ROWS)
# A row's integers count in these steps.
STEP: Final = 1 / 96
KNEE: Final = 2.0

# Searches that are deeper than this are taken to err as one of this depth does.
DEPTHS: Final = 32
ERROR_STEP: Final = 1 / 16

# A game has at most as many passes as moves.
_LONGEST_LINE: Final = 2 * SQUARES


def _added(codes: Vector, of_squares: Rows, discs: int, times: int) -> Vector:
    while discs:
        codes = codes + load_row(of_squares, lowest_bit(discs), CODE_LANES) * times
        discs = wrap(discs & discs - 1)
    return codes


def codes_of(of_squares: Rows, mine: int, theirs: int) -> Vector:
    """The code of every pattern."""
    codes = load_row(of_squares, 0, CODE_LANES) * 0
    return _added(_added(codes, of_squares, mine, 1), of_squares, theirs, -1)


def my_moves_row(state: Reversi) -> int:
    """The row for how many moves the side to move has."""
    return _MY_MOVES + min(popcount(state.legal()), _MOST_MOVES)


def their_moves_row(state: Reversi) -> int:
    """The same for the other side."""
    return _THEIR_MOVES + min(popcount(state.their_legal()), _MOST_MOVES)


def curved(hidden: Vector) -> Vector:
    """The layer's one bend: a square that levels off."""
    held = clip(hidden, -KNEE, KNEE)
    return held * held


def discs_of(layers: Rows, layer: int, hidden: Vector) -> float:
    """What a layer makes of the summed rows and its bias."""
    straight = hidden * load_row(layers, layer + SLOPE, LANES)
    return total(straight + curved(hidden) * load_row(layers, layer + CURVE, LANES))


class Network(NamedTuple):
    """The evaluator. It keeps the patterns' codes in step with the search."""

    rows: NDArray[np.int8]
    layers: NDArray[np.float32]
    errors: NDArray[np.uint8]  # by empty squares, depth and shallow depth
    of_squares: NDArray[np.int16]
    codes: "memoryview[int]"  # by ply

    def reset(self, state: Reversi) -> None:
        store_row(self.codes, 0, codes_of(self.of_squares, state.mine, state.theirs))

    def push(self, state: Reversi, action: int, ply: int) -> None:
        codes = load_row(self.codes, ply % _LONGEST_LINE, CODE_LANES) * -1
        if action != PASS:
            codes = codes - load_row(self.of_squares, action % SQUARES, CODE_LANES)
            codes = _added(codes, self.of_squares, flips(state.mine, state.theirs, action), -2)
        store_row(self.codes, (ply + 1) % _LONGEST_LINE, codes)

    def value(self, state: Reversi, player: int, ply: int) -> float:
        first = ply % _LONGEST_LINE * CODE_LANES
        sums = self._row(my_moves_row(state)) + self._row(their_moves_row(state))
        for pattern in range(PATTERNS):
            sums = sums + self._row(CENTRES[pattern] + self.codes[first + pattern])
        layer = state.moves_left() * LAYER_ROWS
        hidden = converted(sums, np.float32) * STEP + load_row(self.layers, layer + BIAS, LANES)
        discs = max(1.0 - SQUARES, min(discs_of(self.layers, layer, hidden), SQUARES - 1.0))
        return discs if player == state.turn else -discs

    def search_error(self, state: Reversi, depth: int, shallow: int) -> float:
        empties = state.moves_left()
        column = min(depth, DEPTHS - 1) if depth < empties else TO_THE_END
        return float(self.errors[empties, column, min(shallow, DEPTHS - 1)]) * ERROR_STEP

    def _row(self, row: int) -> Vector:
        return converted(load_row(self.rows, row, LANES), np.int16)


def network_of(
    rows: NDArray[np.int8], layers: NDArray[np.float32], errors: NDArray[np.uint8]
) -> Network:
    """An evaluator with these weights, which all its threads share."""
    codes = _aligned(np.zeros(_LONGEST_LINE * CODE_LANES, np.int16))
    shared = (_aligned(rows), _aligned(layers), _aligned(errors), _aligned(square_codes()))
    for table in shared:
        table.flags.writeable = False
    return Network(*shared, codes.data)


def _aligned(table: NDArray[Any]) -> NDArray[Any]:
    """A copy in which no row straddles two cache lines."""
    memory = new_words(table.nbytes // WORD_BYTES + 1, random_access=True)
    copy: NDArray[Any] = np.ndarray(table.shape, table.dtype, memory)
    copy[...] = table
    return copy
