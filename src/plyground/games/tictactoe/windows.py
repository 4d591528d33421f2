"""An incremental evaluation: each open window is worth more the fewer gaps it has."""

import functools
from typing import Final, NamedTuple

from plyground.native import Words, new_words
from plyground.native.wide import join_words

from .lines import DIRECTIONS, cells_of, step_of
from .rules import MAX_SIZE, TicTacToe

# The worth of an open window with a stone in it, by its gaps from none up. More gaps count 1.
_WORTH: Final = (0, 100, 30, 6, 1)
# What a stone is thought to gain in a window with so many gaps: by building, and by blocking.
_BUILDING: Final = (0, 4096, 64, 16, 4, 2, 1)
_BLOCKING: Final = (0, 1024, 48, 14, 4, 2, 1)
# The side to move gets to use its windows first.
_MOVER_QUARTERS: Final = 5
_QUARTERS: Final = 4

# A window's code is X's stones plus 32 times O's. One that leaves the board starts with both.
_NOUGHT: Final = 32
_CODES: Final = _NOUGHT * _NOUGHT
_OFF_BOARD: Final = 1 + _NOUGHT
# X's total is kept in the low half of a word, and O's in the high half.
_HALF: Final = 32

_CELLS: Final = MAX_SIZE * (MAX_SIZE + 1)
# A window is known by its first cell, which may lie before the board.
_MARGIN: Final = MAX_SIZE * (MAX_SIZE + 2)
_WINDOW_WORDS: Final = DIRECTIONS * (_MARGIN + _CELLS)

# The layout of the memory.
_PLIES, _TOTALS, _PLAYED = range(3)
_WORTHS: Final = _PLAYED + _CELLS
_GAINS: Final = _WORTHS + _CODES
_WINDOWS: Final = _GAINS + 2 * _CODES
_BLANK_WINDOWS: Final = _WINDOWS + _WINDOW_WORDS
_WORDS: Final = _BLANK_WINDOWS + _WINDOW_WORDS


def _window(cell: int, direction: int) -> int:
    return _WINDOWS + (_MARGIN + cell) * DIRECTIONS + direction


class OpenWindows(NamedTuple):
    """Counts the stones in every window, and keeps the counts in step with the search."""

    memory: Words

    def reset(self, state: TicTacToe) -> None:
        memory = self.memory
        for index in range(_WINDOW_WORDS):
            memory[_WINDOWS + index] = memory[_BLANK_WINDOWS + index]
        memory[_PLIES] = memory[_TOTALS] = 0
        for cell in cells_of(join_words(state.mine)):
            self._add(state, cell, _NOUGHT if state.turn else 1)
        for cell in cells_of(join_words(state.theirs)):
            self._add(state, cell, 1 if state.turn else _NOUGHT)

    def push(self, state: TicTacToe, action: int, ply: int) -> None:
        self._go_back(state, ply)
        self._add(state, action, _NOUGHT if state.turn else 1)
        self.memory[_PLAYED + ply] = 2 * action + state.turn
        self.memory[_PLIES] = ply + 1

    def value(self, state: TicTacToe, player: int, ply: int) -> int:
        self._go_back(state, ply)
        crosses, noughts = self.memory[_TOTALS] & (1 << _HALF) - 1, self.memory[_TOTALS] >> _HALF
        mover, other = (noughts, crosses) if state.turn else (crosses, noughts)
        lead = mover * _MOVER_QUARTERS // _QUARTERS - other
        return lead if player == state.turn else -lead

    def action_priority(self, state: TicTacToe, action: int, ply: int) -> int:
        self._go_back(state, ply)
        gains, total = _GAINS + state.turn * _CODES, 0
        for back in range(state.length):
            for direction in range(DIRECTIONS):
                window = _window(action - back * step_of(direction, state.STRIDE), direction)
                total += self.memory[gains + self.memory[window]]
        return total

    def _go_back(self, state: TicTacToe, ply: int) -> None:
        while self.memory[_PLIES] > ply:
            self.memory[_PLIES] -= 1
            played = self.memory[_PLAYED + self.memory[_PLIES]]
            self._add(state, played >> 1, -_NOUGHT if played & 1 else -1)

    def _add(self, state: TicTacToe, cell: int, change: int) -> None:
        memory, gain = self.memory, 0
        for back in range(state.length):
            for direction in range(DIRECTIONS):
                window = _window(cell - back * step_of(direction, state.STRIDE), direction)
                code = memory[window]
                memory[window] = code + change
                gain += memory[_WORTHS + code + change] - memory[_WORTHS + code]
        memory[_TOTALS] += gain


def open_windows(state: TicTacToe) -> OpenWindows:
    """The evaluator for boards of this size."""
    return _evaluator(state.columns, state.rows, state.length, state.STRIDE)


@functools.lru_cache(maxsize=32)
def _evaluator(columns: int, rows: int, length: int, stride: int) -> OpenWindows:
    memory = new_words(_WORDS)
    for stones in range(length + 1):
        worth, building, blocking = (
            table[min(length - stones, len(table) - 1)] for table in (_WORTH, _BUILDING, _BLOCKING)
        )
        for player, code in enumerate((stones, stones * _NOUGHT)):
            memory[_WORTHS + code] = worth << player * _HALF if stones else 0
            memory[_GAINS + player * _CODES + code] += building
            memory[_GAINS + (1 - player) * _CODES + code] += blocking
    for index in range(_WINDOW_WORDS):
        memory[_BLANK_WINDOWS + index] = _OFF_BOARD
    cells = {row * stride + column for row in range(rows) for column in range(columns)}
    for direction in range(DIRECTIONS):
        step = step_of(direction, stride)
        for cell in cells:
            if cells.issuperset(range(cell, cell + length * step, step)):
                memory[_window(cell, direction) - _WINDOWS + _BLANK_WINDOWS] = 0
    return OpenWindows(memory)
