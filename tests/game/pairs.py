"""Tic-tac-toe as a user writes it, with a row and a column for each move."""

from typing import NamedTuple

from plyground import game
from plyground.game.picture import Picture, Square

SIZE = 3
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
EMPTY = -1


class Cell(NamedTuple):
    row: int
    column: int


@game
class Pairs(NamedTuple):
    cells: tuple = (EMPTY,) * SIZE**2
    turn: int = 0

    def player(self):
        return self.turn

    def actions(self):
        return [Cell(at // SIZE, at % SIZE) for at in range(SIZE**2) if self.cells[at] == EMPTY]

    def result(self, cell):
        cells = list(self.cells)
        cells[cell.row * SIZE + cell.column] = self.turn
        return Pairs(tuple(cells), 1 - self.turn)

    def is_lost(self):
        for a, b, c in LINES:
            if self.cells[a] == self.cells[b] == self.cells[c] != EMPTY:
                return True
        return False

    def terminal(self):
        return self.is_lost() or EMPTY not in self.cells

    def utility(self, player):
        if not self.is_lost():
            return 0
        return -1 if player == self.turn else 1

    def picture(self):
        def square(row, column):
            owner = self.cells[row * SIZE + column]
            return Square((row, column), None if owner == EMPTY else owner)

        rows = [[square(row, column) for column in range(SIZE)] for row in range(SIZE)]
        return Picture(rows, list("012"), list("012"))
