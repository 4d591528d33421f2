"""Either side may pass for ever; whoever steps forward loses. A draw by repetition."""

from typing import NamedTuple

from plyground import game


@game(repetitions=3)
class Standoff(NamedTuple):
    stepped: bool = False
    turn: int = 0

    def player(self):
        return self.turn

    def actions(self):
        return [0, 1]

    def result(self, step):
        return Standoff(step == 1, 1 - self.turn)

    def terminal(self):
        return self.stepped

    def utility(self, p):
        return 1 if p == self.turn else -1
