"""A dataclass whose move counter is left out of ==, so that repetition ignores it."""

from dataclasses import dataclass, field

from plyground import game


@game(repetitions=2)
@dataclass(frozen=True)
class Walk:
    at: int = 0
    turn: int = 0
    moves: int = field(default=0, compare=False)

    def player(self):
        return self.turn

    def actions(self):
        return [1]

    def result(self, a):
        return Walk((self.at + 1) % 2, 1 - self.turn, self.moves + 1)

    def terminal(self):
        return self.moves == 5

    def utility(self, p):
        return 1 if p == 0 else -1
