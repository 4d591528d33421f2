"""The measures of a stack that the published players weigh."""

from typing import Final

from plyground.native import highest_bit, popcount

from .grid import Grid, Stack

# Diversity counts the steps between neighbouring columns up to this size, either way.
_DIVERSE_STEP: Final = 2
DIVERSE_STEPS: Final = 2 * _DIVERSE_STEP + 1
_WORD_MASK: Final = 63


def height(grid: Grid, stack: Stack, column: int) -> int:
    """The row above a column's highest full cell."""
    return highest_bit(grid.column(stack, column)) + 1


def summed_heights(grid: Grid, stack: Stack) -> int:
    """The heights of all the columns together."""
    count = 0
    for column in range(grid.WIDTH):
        count += height(grid, stack, column)
    return count


def bumpiness(grid: Grid, stack: Stack) -> int:
    """The differences in height between neighbouring columns, all together."""
    count = 0
    for column in range(grid.WIDTH - 1):
        count += abs(height(grid, stack, column + 1) - height(grid, stack, column))
    return count


def holes(grid: Grid, stack: Stack) -> int:
    """Empty cells with a full cell anywhere above."""
    count = 0
    for index in range(len(stack)):
        count += popcount(grid.holes(stack[index]))
    return count


def row_transitions(grid: Grid, stack: Stack) -> int:
    """Changes between full and empty along the rows. The walls are full, so each gap makes two."""
    gaps = 0
    for index in range(len(stack)):
        gaps += popcount(grid.left_neighbours(stack, index) & ~stack[index])
    return 2 * gaps


def column_transitions(grid: Grid, stack: Stack) -> int:
    """Changes up the columns, from a full floor to an empty sky: one, and two for each roof."""
    roofs = 0
    for index in range(len(stack)):
        roofs += popcount(_roofs(grid, stack, index))
    return grid.WIDTH + 2 * roofs


def _roofs(grid: Grid, stack: Stack, index: int) -> int:
    """The full cells directly above an empty one."""
    return stack[index] & (grid.FULL[index] ^ stack[index]) << 1


def wells(grid: Grid, stack: Stack) -> int:
    """For each empty cell with both sides full, 1 and the empty cells that run below it."""
    count = 0
    for index in range(len(stack)):
        empty = grid.FULL[index] ^ stack[index]
        sinking = empty & grid.left_neighbours(stack, index) & grid.right_neighbours(stack, index)
        while sinking:
            count += popcount(sinking)
            sinking = sinking >> 1 & empty
    return count


def hole_depth(grid: Grid, stack: Stack) -> int:
    """Full cells in the runs that stand directly on a hole."""
    count = 0
    for index in range(len(stack)):
        # Adding the lowest cell of a run carries through it, and clears it.
        count += popcount(stack[index] & ~(stack[index] + _roofs(grid, stack, index)))
    return count


def rows_with_holes(grid: Grid, stack: Stack) -> int:
    """Rows that have at least one hole."""
    anywhere = 0
    for index in range(len(stack)):
        anywhere |= grid.holes(stack[index])
    return popcount(grid.in_any_column(anywhere))


def small_steps(grid: Grid, stack: Stack) -> int:
    """A bit for each difference from -2 to 2 that some two neighbouring columns have."""
    steps = 0
    for column in range(grid.WIDTH - 1):
        step = height(grid, stack, column + 1) - height(grid, stack, column)
        # The word is a ring: steps down turn up at its top.
        steps |= 1 << (step & _WORD_MASK)
    down = steps >> _WORD_MASK + 1 - _DIVERSE_STEP & (1 << _DIVERSE_STEP) - 1
    return (steps & (2 << _DIVERSE_STEP) - 1) << _DIVERSE_STEP | down


def diversity(grid: Grid, stack: Stack) -> int:
    """How many of those differences there are."""
    return popcount(small_steps(grid, stack))
