"""Nim on three heaps, with the heaps held in each way that people think of."""

import copy
from collections import deque
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from plyground import game

START = (2, 3, 4)


def takes(heaps):
    return [10 * at + count for at in range(3) for count in range(1, heaps[at] + 1)]


class Rules:
    def player(self):
        return self.turn

    def actions(self):
        return takes(self.heaps)

    def terminal(self):
        return not takes(self.heaps)

    def utility(self, player):
        return -1 if player == self.turn else 1


@dataclass(frozen=True, slots=True)
class Clock:
    plies: int = 0


@game
@dataclass(frozen=True)
class Frozen(Rules):
    heaps: tuple = START
    clock: Clock = field(default_factory=Clock)

    @property
    def turn(self):
        return self.clock.plies % 2

    def result(self, action):
        heaps = list(self.heaps)
        heaps[action // 10] -= action % 10
        return replace(self, heaps=tuple(heaps), clock=Clock(self.clock.plies + 1))


@game
@dataclass
class Copied(Rules):
    heaps: list = field(default_factory=lambda: list(START))
    turn: int = 0

    def result(self, action):
        after = copy.deepcopy(self)
        after.heaps[action // 10] -= action % 10
        after.turn = 1 - self.turn
        return after


@game
@dataclass
class Sorted(Rules):
    heaps: tuple = START
    turn: int = 0

    def __post_init__(self):
        self.heaps = tuple(sorted(self.heaps))

    def result(self, action):
        heaps = list(self.heaps)
        heaps[action // 10] -= action % 10
        return Sorted(heaps, 1 - self.turn)


class Table:
    def __init__(self):
        self.stones = list(START)

    def __getitem__(self, at):
        return self.stones[at]

    def __setitem__(self, at, count):
        self.stones[at] = count


def held_in(container):
    class Fields(NamedTuple):
        heaps: object = container
        turn: int = 0

    @game
    class Held(Fields, Rules):
        def result(self, action):
            heaps = copy.deepcopy(self.heaps)
            heaps[action // 10] -= action % 10
            return Held(heaps, 1 - self.turn)

    return Held


InDict, InDeque, InObject = map(held_in, (dict(enumerate(START)), deque(START), Table()))
