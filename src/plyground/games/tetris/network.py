"""A small network that says how likely a stack is to end the game soon.

Each fact that holds of the stack, such as "column 3 is 5 high", has a row of weights. Their sum is
the hidden layer, which is rectified and weighed into the logarithm of the risk.
"""

from collections.abc import Callable
from typing import Final, NamedTuple, TypeVar

from plyground.native import highest_bit, lowest_bit, popcount
from plyground.native.vectors import Rows, Vector, load_row, total, where_positive

from . import features
from .grid import Grid, Stack, height_at

Weights = TypeVar("Weights")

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
    """The first row of weights for each kind of fact."""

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


def _step(rise: int) -> int:
    return max(-_STEEPEST, min(rise, _STEEPEST)) + _STEEPEST


def over_facts(
    grid: Grid,
    stack: Stack,
    visit: Callable[[Weights, int, Vector], Vector],
    weights: Weights,
    vector: Vector,
) -> Vector:
    """Pass the vector through `visit(weights, row, vector)` for each fact about the stack."""
    columns, outlines, rows, hole_covers, hole_places, peaks, steps, gaps, _ = _sections(grid)
    levels, heights = grid.HEIGHT + 1, grid.heights(stack)
    left = 2 * _STEEPEST
    for column in range(grid.WIDTH):
        height = height_at(heights, column)
        is_last = column == grid.WIDTH - 1
        right = 2 * _STEEPEST if is_last else _step(height_at(heights, column + 1) - height)
        vector = visit(weights, columns + column * levels + height, vector)
        vector = visit(weights, outlines + (column * _STEPS + left) * _STEPS + right, vector)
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
            vector = visit(weights, hole_covers + row * levels + height, vector)
            vector = visit(weights, hole_places + column * levels + height - row, vector)
            holes &= holes - 1

    peak = highest_bit(occupied) + 1
    for row in range(peak):
        cells = 0
        for index in range(len(stack)):
            cells |= (stack[index] >> row & grid.FLOOR) << index
        kind = row * (_MOST_HOLES + 1) + (holed >> row & 1) + (twice_holed >> row & 1)
        vector = visit(weights, rows + kind * grid.WIDTH + popcount(cells), vector)

    vector = visit(weights, peaks + peak * levels + popcount(holed), vector)
    vector = visit(weights, steps + features.small_steps(grid, stack), vector)
    return visit(weights, gaps + features.row_transitions(grid, stack) // 2, vector)


def _add_row(weights: Rows, row: int, vector: Vector) -> Vector:
    return vector + load_row(weights, row, LANES)


def hidden_layer(grid: Grid, stack: Stack, weights: Rows) -> Vector:
    """The sum of the facts' rows, rectified."""
    summed = over_facts(grid, stack, _add_row, weights, load_row(weights, BIAS_ROW, LANES))
    return where_positive(summed, summed)


def log_risk(grid: Grid, hidden: Vector, weights: Rows) -> float:
    """The network's output."""
    return total(hidden * load_row(weights, OUTPUT_ROW, LANES)) + _LOG_RISK_PER_ROW * grid.HEIGHT


def risk(grid: Grid, stack: Stack, weights: Rows) -> float:
    """The chance that the game ends soon, before the next piece is known."""
    output = log_risk(grid, hidden_layer(grid, stack, weights), weights)
    grown = 1 / (1 - min(output, _WORST_LOG_RISK) / _PERIODS)
    for _ in range(_SQUARINGS):
        grown *= grown
    return grown


def output_for(wanted_risk: float) -> float:
    """The output that `risk` turns into this number: nearly its logarithm."""
    return float(_PERIODS * (1 - wanted_risk ** (-1 / _PERIODS)))
