"""One toss of a coin that shows heads nine times in ten."""

from typing import NamedTuple

from plyground import CHANCE, game


@game
class Toss(NamedTuple):
    side: int = -1

    def player(self):
        return CHANCE

    def actions(self):
        return [0, 1]

    def probability(self, side):
        return 1 if side else 9

    def result(self, side):
        return Toss(side)

    def terminal(self):
        return self.side >= 0

    def utility(self, player):
        return 1 if player == self.side else -1
