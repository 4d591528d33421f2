"""A game with a table, whose rules do not compile."""

from typing import NamedTuple

from plyground import game
from plyground.search.retrograde import Endings, Table, use_tables


class Settings:
    def __init__(self, trap):
        self.trap = trap


SETTINGS = Settings(trap=1929)  # whoever lands on this square wins, as on 0


@game
class Race(NamedTuple):
    x: int = 40
    y: int = 30
    turn: int = 0

    def player(self):
        return self.turn

    def actions(self):
        return [a for a in (1, 2, -1, -2) if (self.x if a > 0 else self.y) >= abs(a)]

    def result(self, a):
        return Race(self.x - max(a, 0), self.y + min(a, 0), 1 - self.turn)

    def terminal(self):
        return self.x * 50 + self.y in (0, SETTINGS.trap)

    def utility(self, p):
        return -1 if p == self.turn else 1


class Squares(NamedTuple):
    def slot_of(self, s):
        return s.x * 50 + s.y

    def state_at(self, slot):
        return Race(slot // 50, slot % 50, 0)

    def parents(self, s):
        for dx, dy in ((1, 0), (2, 0), (0, 1), (0, 2)):
            if max(s.x + dx, s.y + dy) < 50:
                yield Race(s.x + dx, s.y + dy, 1 - s.turn)

    def leaves_table(self, s, a):
        return False


use_tables(Race, Endings("race", Squares(), (Table("all", {"all": range(2500)}),)))
