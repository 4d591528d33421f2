"""Nim, drawn if not over in 6 plies. 21 stones need 7 plies at least, so every game is a draw."""

from typing import NamedTuple

from plyground import game


@game(quiet_plies=6)
class Nim(NamedTuple):
    stones: int = 21
    turn: int = 0

    def player(self):
        return self.turn

    def actions(self):
        return [t for t in (1, 2, 3) if t <= self.stones]

    def result(self, take):
        return Nim(self.stones - take, 1 - self.turn)

    def resets_clock(self, take):
        return False

    def terminal(self):
        return self.stones == 0

    def utility(self, player):
        return -1 if player == self.turn else 1
