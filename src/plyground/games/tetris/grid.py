"""A board of one size as bitboards.

Each column is a lane of bits from the floor up, with at least one spare bit above it, and a few
lanes share a word. So 10x10 takes two words and 10x20 four, and one operation works on all the
columns of a word. A grid's measures are class constants, so that compiled loops unroll.
"""

import functools
import math
from collections.abc import Iterable
from typing import Final, NamedTuple, TypeAlias

from plyground.native import Words, constant_words, highest_bit, lowest_bit, shift_right, wrap
from plyground.native.wide import with_item

from .pieces import PIECE_CELLS, PIECES, Placement, placements

Stack: TypeAlias = tuple[int, ...]  # the full cells

WIDTHS: Final = range(4, 13)
HEIGHTS: Final = range(4, 31)

# The heights of all the columns fit in one word.
HEIGHT_BITS: Final = 5
_HEIGHT_MASK: Final = (1 << HEIGHT_BITS) - 1
_USABLE_BITS: Final = 63

# An action's entry in `Grid.SHAPES`: its left column, its height, how far above its bottom it
# starts in each of four columns, and then its cells as a stack.
_LEFT, _TALL, _UNDERSIDE = range(3)
_CELLS: Final = _UNDERSIDE + PIECE_CELLS


class _Named(NamedTuple):
    size: tuple[int, int]


class Grid(_Named):
    """The geometry of one size of board. `grid_of` makes one."""

    WIDTH: int
    HEIGHT: int
    LANE: int  # bits from one column to the next
    LANES: int  # columns in a word
    COLUMN: int  # the cells of the first column
    FLOOR: int  # the lowest bit of every lane of a word
    EMPTY: Stack
    FULL: Stack
    RIGHT_EDGE: Stack
    FIRST_ACTION: Words  # of each piece, and then the end. The actions below are the dealer's
    SHAPES: Words

    def column(self, stack: Stack, column: int) -> int:
        """One column's cells, with the floor at bit 0."""
        return stack[column // self.LANES] >> column % self.LANES * self.LANE & self.COLUMN

    def with_column(self, stack: Stack, column: int, cells: int) -> Stack:
        """The stack with these cells added to a column."""
        index = column // self.LANES
        return with_item(stack, index, stack[index] | cells << column % self.LANES * self.LANE)

    def heights(self, stack: Stack) -> int:
        """The height of every column, HEIGHT_BITS each from the left."""
        packed = 0
        for column in range(self.WIDTH):
            packed |= highest_bit(self.column(stack, column)) + 1 << column * HEIGHT_BITS
        return packed

    def in_any_column(self, word: int) -> int:
        """The rows in which some lane of the word has a bit."""
        rows = word
        for lane in range(1, self.LANES):
            rows |= word >> lane * self.LANE
        return rows & self.COLUMN

    def full_rows(self, stack: Stack) -> int:
        """The rows without a gap."""
        gaps = 0
        for index in range(len(stack)):
            gaps |= self.FULL[index] & ~stack[index]
        return self.COLUMN ^ self.in_any_column(gaps)

    def _shape(self, action: int, part: int) -> int:
        return self.SHAPES[(action - PIECES) * (_CELLS + len(self.EMPTY)) + part]

    def piece_height(self, action: int) -> int:
        """How many rows the placed piece spans."""
        return self._shape(action, _TALL)

    def landing_row(self, stack: Stack, action: int) -> int:
        """Where the bottom of the piece comes to rest."""
        below = shift_right(self.heights(stack), self._shape(action, _LEFT) * HEIGHT_BITS)
        row = 0
        for offset in range(PIECE_CELLS):
            row = max(row, height_at(below, offset) - self._shape(action, _UNDERSIDE + offset))
        return row

    def overflows(self, action: int, row: int) -> bool:
        """Whether the piece, landed in that row, sticks out of the top."""
        return row + self.piece_height(action) > self.HEIGHT

    def with_piece(self, stack: Stack, action: int, row: int) -> Stack:
        """The stack with a piece that has landed inside the board."""
        for index in range(len(stack)):
            piece = self._shape(action, _CELLS + index) << (row & _HEIGHT_MASK)
            stack = with_item(stack, index, stack[index] | piece)
        return stack

    def without_rows(self, stack: Stack, rows: int) -> Stack:
        """Clear the rows, and let all that is above them fall."""
        while rows:
            row = lowest_bit(rows)
            below = self.FLOOR * ((1 << row) - 1)
            for index in range(len(stack)):
                fallen = stack[index] >> 1 & self.FULL[index] & ~below
                stack = with_item(stack, index, stack[index] & below | fallen)
            rows = (rows & rows - 1) >> 1
        return stack

    def left_neighbours(self, stack: Stack, index: int) -> int:
        """The cells of one word that have a full cell or the wall to their left."""
        carried = stack[index - 1] >> (self.LANES - 1) * self.LANE if index else self.COLUMN
        return (wrap(stack[index] << self.LANE) | carried) & self.FULL[index]

    def right_neighbours(self, stack: Stack, index: int) -> int:
        """The cells of one word that have a full cell or the wall to their right."""
        carried = stack[index + 1] & self.COLUMN if index + 1 < len(stack) else 0
        carried <<= (self.LANES - 1) * self.LANE
        return stack[index] >> self.LANE | carried | self.RIGHT_EDGE[index]

    def holes(self, word: int) -> int:
        """The empty cells of one word that have a full cell anywhere above."""
        covered = word
        for step in range(highest_bit(self.HEIGHT - 1) + 1):
            covered |= covered >> (1 << step) & self.FLOOR * (self.COLUMN >> (1 << step))
        return covered ^ word

    def store(self, words: Words, stack: Stack) -> None:
        """Write the stack where Python can read it."""
        for index in range(len(stack)):
            words[index] = stack[index]

    def stack_of(self, cells: Iterable[tuple[int, int]]) -> Stack:
        """The stack that has these cells, each a column and a row."""
        stack = self.EMPTY
        for column, row in cells:
            stack = self.with_column(stack, column, 1 << row)
        return stack

    def placement(self, action: int) -> Placement:
        """What a player's action means."""
        return _placements(self.WIDTH)[action - PIECES]


def height_at(heights: int, column: int) -> int:
    """One column's part of `Grid.heights`."""
    return heights >> column * HEIGHT_BITS & _HEIGHT_MASK


@functools.cache
def _placements(width: int) -> tuple[Placement, ...]:
    return tuple(placements(width))


@functools.cache
def grid_of(width: int, height: int) -> Grid:
    """The grid for a size within WIDTHS and HEIGHTS."""
    sized: type[Grid] = type(f"Grid{width}x{height}", (Grid,), {"__module__": __name__})
    grid = sized((width, height))
    sized.WIDTH, sized.HEIGHT, sized.COLUMN = width, height, (1 << height) - 1
    sized.LANE = height + 1
    words = math.ceil(width / (_USABLE_BITS // sized.LANE))
    sized.LANES = math.ceil(width / words)
    sized.FLOOR = sum(1 << lane * sized.LANE for lane in range(sized.LANES))
    sized.EMPTY = (0,) * words
    sized.FULL = grid.stack_of((x, y) for x in range(width) for y in range(height))
    sized.RIGHT_EDGE = grid.stack_of((width - 1, y) for y in range(height))
    every = _placements(width)
    sized.FIRST_ACTION = constant_words(
        PIECES + sum(each.piece < piece for each in every) for piece in range(PIECES + 1)
    )
    sized.SHAPES = constant_words(word for each in every for word in _shape_entry(grid, each))
    return grid


def _shape_entry(grid: Grid, placement: Placement) -> list[int]:
    cells, left = placement.cells, placement.column
    # In a column that the piece does not reach, it starts above any stack.
    underside = [
        min((y for x, y in cells if x == column), default=_HEIGHT_MASK)
        for column in range(left, left + PIECE_CELLS)
    ]
    return [left, max(y for _, y in cells) + 1, *underside, *grid.stack_of(cells)]
