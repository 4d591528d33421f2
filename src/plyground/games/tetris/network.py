"""A small network that says how likely a stack is to end the game soon.

Each feature of the stack, such as "column 3 is 5 high", has a row of weights. Their sum is
the hidden layer, which is rectified and weighed into the logarithm of the risk.
"""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Final, NamedTuple, TypeVar

import numpy as np

from plyground.native import highest_bit, lowest_bit, popcount
from plyground.native.vectors import Rows, Vector, load_row, total
from plyground.search.scores import MAX_ESTIMATE
from plyground.training import weights_folder
from plyground.training.files import WeightsFormat
from plyground.training.network import pointer_to, relu

from . import features
from .grid import Grid, Stack, height_at
from .rules import Tetris

Sum = TypeVar("Sum")

VERSION: Final = 1  # of the files of weights
_SHIPPED: Final = Path(__file__).with_name("weights")

LANES: Final = 64  # the width of the hidden layer
OUTPUT_ROW, BIAS_ROW = range(2)

# Larger steps between columns count as this one, and so does a wall.
_STEEPEST: Final = 4
_STEPS: Final = 2 * _STEEPEST + 1
# In a row, more holes than this count as this many.
_MOST_HOLES: Final = 2
# Any stack that still stands is safer than one that has overflowed.
_WORST_LOG_RISK: Final = -0.001
# An untrained network gives a risk that halves with each row of the board.
_LOG_RISK_PER_ROW: Final = -0.7
# The last bit of `math.exp` differs between machines, and so would the moves. Compound interest
# over this many periods is near enough, and takes only squaring.
_SQUARINGS: Final = 8
_PERIODS: Final = 1 << _SQUARINGS


class _Sections(NamedTuple):
    """The first row of weights for each kind of feature."""

    columns: int  # a column and its height
    outlines: int  # a column and the steps on either side of it
    rows: int  # a row, and how many holes and full cells it has
    hole_covers: int  # a hole's row and the height of its column
    hole_places: int  # a hole's column and its depth
    peaks: int  # the greatest height and the number of rows with holes
    steps: int  # which small steps there are
    gaps: int  # the number of gaps along the rows
    end: int


def _sections(grid: Grid) -> _Sections:
    width, levels = grid.WIDTH, grid.HEIGHT + 1
    columns = BIAS_ROW + 1
    outlines = columns + width * levels
    rows = outlines + width * _STEPS * _STEPS
    hole_covers = rows + levels * width * (_MOST_HOLES + 1)
    hole_places = hole_covers + levels * levels
    peaks = hole_places + width * levels
    steps = peaks + levels * levels
    gaps = steps + (1 << features.DIVERSE_STEPS)
    end = gaps + width * levels
    return _Sections(columns, outlines, rows, hole_covers, hole_places, peaks, steps, gaps, end)


def row_count(grid: Grid) -> int:
    """How many rows of weights a network for this grid has."""
    return _sections(grid).end


def most_features(grid: Grid) -> int:
    """No stack has more: two for each column and each hole, one for each row, and three."""
    return 2 * grid.WIDTH * (grid.HEIGHT + 1) + grid.HEIGHT + 3


def _step(rise: int) -> int:
    return max(-_STEEPEST, min(rise, _STEEPEST)) + _STEEPEST


def _over_features(
    grid: Grid, stack: Stack, visit: Callable[[Rows, int, Sum], Sum], block: Rows, summed: Sum
) -> Sum:
    """Pass the sum through `visit(block, row, summed)` for each feature of the stack."""
    columns, outlines, rows, hole_covers, hole_places, peaks, steps, gaps, _ = _sections(grid)
    levels, heights = grid.HEIGHT + 1, grid.heights(stack)
    left = 2 * _STEEPEST
    for column in range(grid.WIDTH):
        height = height_at(heights, column)
        is_last = column == grid.WIDTH - 1
        right = 2 * _STEEPEST if is_last else _step(height_at(heights, column + 1) - height)
        summed = visit(block, columns + column * levels + height, summed)
        summed = visit(block, outlines + (column * _STEPS + left) * _STEPS + right, summed)
        left = 2 * _STEEPEST - right

    holed = twice_holed = occupied = 0
    for column in range(grid.WIDTH):
        cells, height = grid.column(stack, column), height_at(heights, column)
        holes = cells ^ (1 << height) - 1
        occupied |= cells
        twice_holed |= holed & holes
        holed |= holes
        while holes:
            row = lowest_bit(holes)
            summed = visit(block, hole_covers + row * levels + height, summed)
            summed = visit(block, hole_places + column * levels + height - row, summed)
            holes &= holes - 1

    peak = highest_bit(occupied) + 1
    for row in range(peak):
        cells = 0
        for index in range(len(stack)):
            cells |= (stack[index] >> row & grid.FLOOR) << index
        kind = row * (_MOST_HOLES + 1) + (holed >> row & 1) + (twice_holed >> row & 1)
        summed = visit(block, rows + kind * grid.WIDTH + popcount(cells), summed)

    summed = visit(block, peaks + peak * levels + popcount(holed), summed)
    summed = visit(block, steps + features.small_steps(grid, stack), summed)
    return visit(block, gaps + features.row_transitions(grid, stack) // 2, summed)


def _add_row(weights: Rows, row: int, vector: Vector) -> Vector:
    return vector + load_row(weights, row, LANES)


def _write_row(out: Rows, row: int, at: int) -> int:
    out[at] = row
    return at + 1


def risk(grid: Grid, stack: Stack, weights: Rows) -> float:
    """The chance that the game ends soon, before the next piece is known."""
    hidden = _over_features(grid, stack, _add_row, weights, load_row(weights, BIAS_ROW, LANES))
    output = total(relu(hidden) * load_row(weights, OUTPUT_ROW, LANES))
    output += _LOG_RISK_PER_ROW * grid.HEIGHT
    grown = 1 / (1 - min(output, _WORST_LOG_RISK) / _PERIODS)
    for _ in range(_SQUARINGS):
        grown *= grown
    return grown


def output_for(wanted_risk: float) -> float:
    """The output that `risk` turns into this number: nearly its logarithm."""
    return float(_PERIODS * (1 - wanted_risk ** (-1 / _PERIODS)))


class Network(NamedTuple):
    """The evaluator: the risk, negated. It is a probability, so its mean over pieces is one too."""

    weights: Rows

    def value(self, state: Tetris, player: int, ply: int) -> float:
        # Scores are whole numbers, and a low stack's tiny risk needs the whole range of them.
        return -MAX_ESTIMATE * risk(state.GRID, state.stack, self.weights)

    def final_value(self, state: Tetris, player: int, ply: int) -> float:
        return float(ply - MAX_ESTIMATE)

    def write_rows(self, state: Tetris, out: Rows, at: int) -> int:
        return _over_features(state.GRID, state.stack, _write_row, out, at)

    def prior(self, state: Tetris) -> float:
        return _LOG_RISK_PER_ROW * state.GRID.HEIGHT


@functools.cache
def weights_format(grid: Grid) -> WeightsFormat[Network]:
    """That of the files for one size."""
    return WeightsFormat(
        {"weights": (np.float16, (row_count(grid), LANES))},
        f"plyground train tetris:{grid.WIDTH}x{grid.HEIGHT}",
        lambda stored: Network(pointer_to(stored["weights"].astype(np.float32))),
        VERSION,
    )


def file_name(grid: Grid) -> str:
    """The name of the weights for a size."""
    return f"tetris-{grid.WIDTH}x{grid.HEIGHT}.npz"


def usual_file(grid: Grid) -> Path | None:
    """The shipped weights for a size, or else those that the user has trained."""
    files = (folder / file_name(grid) for folder in (_SHIPPED, weights_folder()))
    return next(filter(Path.exists, files), None)
