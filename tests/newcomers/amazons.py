# Game of the Amazons, 5x5 with two queens each
from enum import IntEnum
from itertools import product
from typing import NamedTuple

from plyground import game


class Cell(IntEnum):
    EMPTY = 0
    WHITE = 1
    BLACK = 2
    ARROW = 3


class Move(NamedTuple):
    src: tuple
    dst: tuple
    arrow: tuple


LAYOUT = """
.B.B.
.....
.....
.....
.W.W.
"""
SYMBOLS = ".WB#"
START = tuple(tuple(Cell(SYMBOLS.index(ch)) for ch in line) for line in LAYOUT.split())
SIZE = len(START)
DIRECTIONS = [d for d in product((-1, 0, 1), repeat=2) if d != (0, 0)]


def on_board(x, y):
    return x in range(SIZE) and y in range(SIZE)


@game
class Amazons(NamedTuple):
    grid: tuple = START
    white_to_move: bool = True

    def player(self):
        return 0 if self.white_to_move else 1

    def queens(self):
        mine = Cell.WHITE if self.white_to_move else Cell.BLACK
        return [(x, y) for y, row in enumerate(self.grid) for x, v in enumerate(row) if v == mine]

    def slides(self, origin, vacated=None):
        for dx, dy in DIRECTIONS:
            x, y = origin
            while True:
                x += dx
                y += dy
                if not on_board(x, y):
                    break
                if self.grid[y][x] != Cell.EMPTY and (x, y) != vacated:
                    break
                yield x, y

    def actions(self):
        for src in self.queens():
            for dst in self.slides(src):
                for arrow in self.slides(dst, vacated=src):
                    yield Move(src, dst, arrow)

    def result(self, move):
        grid = [list(row) for row in self.grid]
        (sx, sy), (tx, ty), (ax, ay) = move
        grid[ty][tx], grid[sy][sx] = grid[sy][sx], Cell.EMPTY
        grid[ay][ax] = Cell.ARROW
        return Amazons(tuple(map(tuple, grid)), not self.white_to_move)

    def terminal(self):
        for queen in self.queens():
            for _ in self.slides(queen):
                return False
        return True

    def utility(self, player):
        return -1 if player == self.player() else +1

    def action_name(self, move):
        a, b, c = ("abcdefgh"[x] + str(SIZE - y) for x, y in move)
        return f"{a}-{b}/{c}"

    def __str__(self):
        return "\n".join(" ".join(SYMBOLS[v] for v in row) for row in self.grid)
