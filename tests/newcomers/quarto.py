"""Quarto. A piece is four bits. You place the piece you were handed, then hand one over."""

import operator
from dataclasses import dataclass
from functools import reduce

from plyground import game

NONE = -1
ROWS = [[4 * r + c for c in range(4)] for r in range(4)]
COLS = [list(col) for col in zip(*ROWS)]
LINES = ROWS + COLS + [[0, 5, 10, 15], [3, 6, 9, 12]]


def share_a_trait(pieces):
    if NONE in pieces:
        return False
    all_set = reduce(operator.and_, pieces)
    any_set = reduce(lambda a, b: a | b, pieces, 0)
    return all_set != 0 or any_set != 0b1111


@game
@dataclass(frozen=True)
class Quarto:
    squares: tuple = (NONE,) * 16
    in_hand: int = NONE
    current: int = 0

    def player(self):
        return self.current

    def has_quarto(self):
        return any(share_a_trait([self.squares[i] for i in line]) for line in LINES)

    def actions(self):
        if self.in_hand == NONE:
            return sorted(set(range(16)) - set(self.squares))
        return [i for i, piece in enumerate(self.squares) if piece == NONE]

    def result(self, action):
        if self.in_hand == NONE:
            return Quarto(self.squares, action, self.current ^ 1)
        squares = tuple(self.in_hand if i == action else p for i, p in enumerate(self.squares))
        return Quarto(squares, NONE, self.current)

    def terminal(self):
        return self.has_quarto() or self.squares.count(NONE) == 0

    def utility(self, player):
        if not self.has_quarto():
            return 0
        return 1 if player == self.current else -1

    def action_name(self, action):
        if self.in_hand == NONE:
            return f"p{action:04b}"
        return "abcd"[action % 4] + str(action // 4 + 1)

    def __str__(self):
        show = lambda p: "...." if p == NONE else format(p, "04b")
        rows = [" ".join(show(self.squares[i]) for i in row) for row in ROWS]
        return "\n".join(rows + ["in hand: " + show(self.in_hand)])
