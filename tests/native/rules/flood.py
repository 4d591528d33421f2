"""A beginner's bug: the chain walk has no 'seen' set, and loops once a ring is closed."""

from typing import NamedTuple

from plyground import game

N = 9


def chain(bits, at):
    return 1 + max(chain(bits, (at + 1) % N), 0) * (1 + at % 2) % 97 if bits >> at & 1 else 0


@game
class Ring(NamedTuple):
    bits: int = 0
    ply: int = 0

    def player(self):
        return self.ply % 2

    def actions(self):
        return list(range(N))

    def result(self, a):
        return Ring(self.bits ^ 1 << a, self.ply + 1)

    def terminal(self):
        return chain(self.bits, 0) > 999 or self.ply == N

    def utility(self, p):
        return chain(self.bits, 0) * (1 - 2 * p)
