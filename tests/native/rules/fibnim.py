"""Take a Fibonacci number of stones. fib is memoised in the usual way."""

from functools import cache
from typing import NamedTuple

from plyground import game


@cache
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


@game
class Fib(NamedTuple):
    stones: int = 12
    turn: int = 0

    def player(self):
        return self.turn

    def actions(self):
        return [fib(n) for n in range(2, 60) if fib(n) <= self.stones]

    def result(self, take):
        return Fib(self.stones - take, 1 - self.turn)

    def terminal(self):
        return self.stones == 0

    def utility(self, player):
        return -1 if player == self.turn else 1
