"""Connect Four, 7x6. table_key packs the board with reduce(lambda): 84 bits in Python."""

from functools import reduce
from typing import NamedTuple

from plyground import game

LINES = [
    tuple((r + i * dr) * 7 + c + i * dc for i in range(4))
    for r in range(6)
    for c in range(7)
    for dr, dc in ((0, 1), (1, 0), (1, 1), (1, -1))
    if 0 <= r + 3 * dr < 6 and 0 <= c + 3 * dc < 7
]


@game
class Four(NamedTuple):
    cells: tuple = (0,) * 42  # row 0 is the top
    turn: int = 0
    won: bool = False

    def player(self):
        return self.turn

    def actions(self):
        return [c for c in range(7) if self.cells[c] == 0]

    def result(self, column):
        at = max(i for i in range(column, 42, 7) if self.cells[i] == 0)
        cells = self.cells[:at] + (self.turn + 1,) + self.cells[at + 1 :]
        won = any(cells[a] == cells[b] == cells[c] == cells[d] != 0 for a, b, c, d in LINES)
        return Four(cells, 1 - self.turn, won)

    def terminal(self):
        return self.won or 0 not in self.cells

    def utility(self, player):
        return 0 if not self.won else -1 if player == self.turn else 1

    def table_key(self):
        return reduce(lambda key, cell: key << 2 | cell, self.cells, 0)
