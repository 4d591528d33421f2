"""The learned estimate of the final difference in discs, on 8x8.

Each pattern picks a row of small integers, and so does each side's count of legal moves. The rows
are summed, and a layer of its own for each count of empty squares turns the sum into discs.
"""

from pathlib import Path
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.game.hooks import TO_THE_END
from plyground.native import lowest_bit, popcount, wrap
from plyground.native.vectors import Rows, Vector, converted, load_row, store_row
from plyground.training import Arrays
from plyground.training.files import WeightsFormat
from plyground.training.network import BIAS, DEPTHS, LAYER_ROWS, aligned, clipped_square, output

from .bitboards import SQUARES, flips
from .notation import PASS
from .patterns import CENTRES, CODE_LANES, PATTERN_ROWS, PATTERNS, square_codes
from .rules import Reversi

LANES: Final = 32
_MOST_MOVES: Final = 31
_MY_MOVES: Final = PATTERN_ROWS
_THEIR_MOVES: Final = _MY_MOVES + _MOST_MOVES + 1
ROWS: Final = _THEIR_MOVES + _MOST_MOVES + 1
FEATURES: Final = PATTERNS + 2
STAGES: Final = SQUARES + 1

# A row's integers count in these steps.
STEP: Final = 1 / 96
ERROR_STEP: Final = 1 / 16

# A game has at most as many passes as moves.
_LONGEST_LINE: Final = 2 * SQUARES


def _added(codes: Vector, of_squares: Rows, discs: int, times: int) -> Vector:
    while discs:
        codes = codes + load_row(of_squares, lowest_bit(discs), CODE_LANES) * times
        discs = wrap(discs & discs - 1)
    return codes


def _codes_of(of_squares: Rows, mine: int, theirs: int) -> Vector:
    """The code of every pattern."""
    codes = load_row(of_squares, 0, CODE_LANES) * 0
    return _added(_added(codes, of_squares, mine, 1), of_squares, theirs, -1)


def _my_moves_row(state: Reversi) -> int:
    return _MY_MOVES + min(popcount(state.legal()), _MOST_MOVES)


def _their_moves_row(state: Reversi) -> int:
    return _THEIR_MOVES + min(popcount(state.their_legal()), _MOST_MOVES)


class Network(NamedTuple):
    """The evaluator. It keeps the patterns' codes in step with the search."""

    rows: NDArray[np.int8]
    layers: NDArray[np.float32]
    errors: NDArray[np.uint8]  # by empty squares, depth and shallow depth
    of_squares: NDArray[np.int16]
    codes: "memoryview[int]"  # by ply

    def reset(self, state: Reversi) -> None:
        store_row(self.codes, 0, _codes_of(self.of_squares, state.mine, state.theirs))

    def push(self, state: Reversi, action: int, ply: int) -> None:
        codes = load_row(self.codes, ply % _LONGEST_LINE, CODE_LANES) * -1
        if action != PASS:
            codes = codes - load_row(self.of_squares, action % SQUARES, CODE_LANES)
            codes = _added(codes, self.of_squares, flips(state.mine, state.theirs, action), -2)
        store_row(self.codes, (ply + 1) % _LONGEST_LINE, codes)

    def value(self, state: Reversi, player: int, ply: int) -> float:
        first = ply % _LONGEST_LINE * CODE_LANES
        sums = self._row(_my_moves_row(state)) + self._row(_their_moves_row(state))
        for pattern in range(PATTERNS):
            sums = sums + self._row(CENTRES[pattern] + self.codes[first + pattern])
        stage = self.stage(state)
        bias = load_row(self.layers, stage * LAYER_ROWS + BIAS, LANES)
        hidden = converted(sums, np.float32) * STEP + bias
        discs = output(self.layers, stage, hidden, clipped_square(hidden))
        discs = max(1.0 - SQUARES, min(discs, SQUARES - 1.0))
        return discs if player == state.turn else -discs

    def search_error(self, state: Reversi, depth: int, shallow: int) -> float:
        empties = state.moves_left()
        column = min(depth, DEPTHS - 1) if depth < empties else TO_THE_END
        return float(self.errors[empties, column, min(shallow, DEPTHS - 1)]) * ERROR_STEP

    def stage(self, state: Reversi) -> int:
        return state.moves_left()

    def write_rows(self, state: Reversi, out: Rows, at: int) -> int:
        for pattern in range(PATTERNS):
            out[at + pattern] = CENTRES[pattern] + self.codes[pattern]
        out[at + PATTERNS], out[at + PATTERNS + 1] = _my_moves_row(state), _their_moves_row(state)
        return at + FEATURES

    def _row(self, row: int) -> Vector:
        return converted(load_row(self.rows, row, LANES), np.int16)


def _network_of(stored: Arrays) -> Network:
    """An evaluator with these weights, which all its threads share."""
    tables = (stored["rows"], stored["layers"], stored["errors"], square_codes())
    rows, layers, errors, of_squares = shared = [aligned(table) for table in tables]
    for table in shared:
        table.flags.writeable = False
    codes = aligned(np.zeros(_LONGEST_LINE * CODE_LANES, np.int16))
    return Network(rows, layers, errors, of_squares, codes.data)


SHIPPED_FILE: Final = Path(__file__).with_name("reversi.npz")
WEIGHTS: Final = WeightsFormat(
    {
        "rows": (np.int8, (ROWS, LANES)),
        "layers": (np.float32, (STAGES * LAYER_ROWS, LANES)),
        "errors": (np.uint8, (STAGES, DEPTHS, DEPTHS)),
    },
    "train reversi",
    _network_of,
)
