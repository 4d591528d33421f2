"""One roll. probability() takes its weights from a NamedTuple with __getitem__ of its own."""

from typing import NamedTuple

from plyground import CHANCE, game


class Coin(NamedTuple):
    heads: int
    total: int

    def __getitem__(self, side):
        return self.heads if side == 0 else self.total - self.heads


@game(players=1)
class Toss(NamedTuple):
    side: int = -1

    def player(self):
        return CHANCE

    def actions(self):
        return [0, 1]

    def probability(self, side):
        return Coin(9, 10)[side] / 10

    def result(self, side):
        return Toss(side)

    def terminal(self):
        return self.side >= 0

    def utility(self, p):
        return 100 if self.side == 0 else 0
