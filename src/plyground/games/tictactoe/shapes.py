"""The evaluation of five in a row: each empty cell is worth the shapes that a stone there makes.

A cell has a shape for each side in each of four directions, such as an open three. Its crossing is
the number with those four as its digits. Shapes that cross are worth far more than their sum.
"""

import functools
from typing import Final, NamedTuple

import numpy as np

from plyground.native import Words
from plyground.native.wide import join_words

from .lines import DIRECTIONS, cells_of, step_of
from .rules import MAX_SIZE, TicTacToe

LENGTH: Final = 5
# By the most stones that a window through the cell holds, and by how many windows hold that many.
_SHAPES: Final = (
    (0, 0, 0, 0, 0, 0),
    (0, 1, 2, 3, 3, 3),  # twos, from closed to wide open
    (0, 4, 5, 6, 6, 6),  # threes, likewise
    (0, 7, 8, 8, 8, 8),  # a four, or an open one
    (0, 9, 9, 9, 9, 9),  # five
)
SHAPE_COUNT: Final = 10
_PLACE_VALUES: Final = tuple(SHAPE_COUNT**direction for direction in range(DIRECTIONS))
_SHAPE_BITS: Final = 4
_SHAPE_MASK: Final = (1 << _SHAPE_BITS) - 1

# A line of the board is one word with two bits to a cell, and walls at both ends.
_EMPTY, _CROSS, _NOUGHT, _WALL = range(4)
_CELL_BITS: Final = 2
_REACH: Final = LENGTH - 1
_VIEW_CELLS: Final = 2 * _REACH + 1
_VIEW_MASK: Final = (1 << _CELL_BITS * _VIEW_CELLS) - 1
_ALL_WALL: Final = -1

# A weight is in parts of a point. A word holds two: the mover's low, and the other side's high.
PARTS: Final = 64
HALF: Final = 32

# The layout of the memory. Each side has a total, and a crossing for each cell.
_CELLS: Final = MAX_SIZE * (MAX_SIZE + 1)
_PLIES, _TOTALS = range(2)
_CROSSINGS: Final = _TOTALS + 2
_LINES: Final = _CROSSINGS + 2 * _CELLS
_PLAYED: Final = _LINES + DIRECTIONS * 2 * MAX_SIZE
MEMORY_WORDS: Final = _PLAYED + _CELLS


@functools.cache
def shapes_by_view() -> np.ndarray:
    """For every nine cells in a line: X's shape in the middle one, and above its bits O's."""
    contents = np.indices((_WALL + 1,) * _VIEW_CELLS, sparse=True)
    table = np.zeros((_WALL + 1,) * _VIEW_CELLS, np.uint8)
    for player, stone in enumerate((_CROSS, _NOUGHT)):
        # Anything in the way makes a window's count of stones negative.
        count = np.full(_WALL + 1, -LENGTH, np.int8)
        count[[_EMPTY, stone]] = 0, 1
        cells = [count[content] for content in contents]
        windows = [sum(cells[first : first + LENGTH]) for first in range(LENGTH)]
        most = functools.reduce(np.maximum, windows, np.zeros_like(table, np.int8))
        as_full = sum(np.equal(window, most).view(np.int8) for window in windows)
        shapes = np.array(_SHAPES, np.uint8).take(most * (LENGTH + 1) + as_full, mode="clip")
        table |= shapes * (contents[_REACH] == _EMPTY) << player * _SHAPE_BITS
    table.flags.writeable = False
    return table.reshape(-1)


def _line_through(row: int, column: int, direction: int) -> tuple[int, int]:
    """The line's word in the memory, and the cell's place along it."""
    line = (row, column + row, column, column - row + MAX_SIZE)[direction]
    return _LINES + line * DIRECTIONS + direction, row if direction else column


def _high(word: int) -> int:
    return word + (1 << HALF - 1) >> HALF


def _low(word: int) -> int:
    return word - (_high(word) << HALF)


class Shapes(NamedTuple):
    """Keeps every cell's crossings, and the sums of their values, in step with the search."""

    by_view: np.ndarray
    values: np.ndarray  # by crossing
    priorities: np.ndarray  # by crossing: how soon to try its cell, to build it or to block it
    tempo: int  # the value of being the side to move
    memory: Words

    def reset(self, state: TicTacToe) -> None:
        for index in range(_PLAYED):
            self.memory[index] = 0 if index < _LINES else _ALL_WALL
        # An empty board has no shapes, so only its lines have to be cleared.
        for row in range(state.rows):
            for column in range(state.columns):
                for direction in range(DIRECTIONS):
                    word, place = _line_through(row, column, direction)
                    self.memory[word] ^= _WALL << _CELL_BITS * (place + _REACH)
        for cell in cells_of(join_words(state.mine)):
            self._toggle(state, cell, _CROSS + state.turn)
        for cell in cells_of(join_words(state.theirs)):
            self._toggle(state, cell, _NOUGHT - state.turn)

    def push(self, state: TicTacToe, action: int, ply: int) -> None:
        self._go_back(state, ply)
        self._toggle(state, action, _CROSS + state.turn)
        self.memory[_PLAYED + ply] = 2 * action + state.turn
        self.memory[_PLIES] = ply + 1

    def value(self, state: TicTacToe, player: int, ply: int) -> int:
        self._go_back(state, ply)
        mine, theirs = self.memory[_TOTALS + state.turn], self.memory[_TOTALS + 1 - state.turn]
        lead = (self.tempo + _low(mine) + _high(theirs)) // PARTS
        return lead if player == state.turn else -lead

    def action_priority(self, state: TicTacToe, action: int, ply: int) -> int:
        self._go_back(state, ply)
        building = int(self.priorities[self.crossing(action, state.turn)])
        blocking = int(self.priorities[self.crossing(action, 1 - state.turn)])
        return (_low(building) + _high(blocking)) // PARTS

    def crossing(self, cell: int, player: int) -> int:
        """The shapes that the player's stone would make in the cell."""
        return self.memory[_CROSSINGS + 2 * cell + player]

    def _go_back(self, state: TicTacToe, ply: int) -> None:
        while self.memory[_PLIES] > ply:
            self.memory[_PLIES] -= 1
            played = self.memory[_PLAYED + self.memory[_PLIES]]
            self._toggle(state, played >> 1, _CROSS + (played & 1))

    def _toggle(self, state: TicTacToe, cell: int, bits: int) -> None:
        """Flip bits of the cell's content, which puts a stone there or takes it back."""
        row, column, crosses, noughts = cell // state.STRIDE, cell % state.STRIDE, 0, 0
        for direction in range(DIRECTIONS):
            step, unit = step_of(direction, state.STRIDE), _PLACE_VALUES[direction]
            word, place = _line_through(row, column, direction)
            before = self.memory[word]
            after = self.memory[word] = before ^ bits << _CELL_BITS * (place + _REACH)
            for near in range(max(0, place - _REACH), place + _REACH + 1):
                old = int(self.by_view[before >> _CELL_BITS * near & _VIEW_MASK])
                new = int(self.by_view[after >> _CELL_BITS * near & _VIEW_MASK])
                # A wall has no shapes, so nothing beyond the board gets past this.
                if new != old:
                    at = _CROSSINGS + 2 * (cell + (near - place) * step)
                    crosses += self._gain(at, unit * ((new & _SHAPE_MASK) - (old & _SHAPE_MASK)))
                    noughts += self._gain(
                        at + 1, unit * ((new >> _SHAPE_BITS) - (old >> _SHAPE_BITS))
                    )
        self.memory[_TOTALS] += crosses
        self.memory[_TOTALS + 1] += noughts

    def _gain(self, at: int, change: int) -> int:
        """Change a crossing, and say what that is worth."""
        old = self.memory[at]
        self.memory[at] = old + change
        return int(self.values[old + change] - self.values[old])
