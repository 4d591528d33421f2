"""Small games of each kind that the learner takes, and their values by the textbook's recursion."""

import functools
from dataclasses import dataclass, field
from typing import NamedTuple

from plyground import CHANCE, game
from plyground.training.patterns.model import PatternModel

LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
MASKS = tuple(sum(1 << cell for cell in line) for line in LINES)


@game
class Noughts(NamedTuple):
    """Tic-tac-toe on bitboards that change places with each move."""

    mine: int = 0
    theirs: int = 0
    turn: int = 0

    def is_lost(self):
        return any(self.theirs & mask == mask for mask in MASKS)

    def player(self):
        return self.turn

    def actions(self):
        return [cell for cell in range(9) if not (self.mine | self.theirs) >> cell & 1]

    def result(self, cell):
        return Noughts(self.theirs, self.mine | 1 << cell, 1 - self.turn)

    def terminal(self):
        return self.is_lost() or self.mine | self.theirs == 511

    def utility(self, player):
        return 0 if not self.is_lost() else -1 if player == self.turn else 1


@game(players=1)
class Keeper(NamedTuple):
    """One player throws a die six times, and has to keep two of the throws."""

    throws: int = 6
    slots: int = 2
    die: int = 0
    score: int = 0

    def player(self):
        return 0 if self.die else CHANCE

    def actions(self):
        return [0, 1] if self.die else [1, 2, 3, 4, 5, 6]

    def result(self, action):
        if not self.die:
            return self._replace(throws=self.throws - 1, die=action)
        return Keeper(self.throws, self.slots - action, 0, self.score + action * self.die)

    def terminal(self):
        return self.slots == 0 or (self.throws == 0 and not self.die)

    def utility(self, player):
        return self.score


@game
@dataclass(frozen=True)
class Heaps:
    """Nim in a dict that shrinks, which does not compile. Taking the last stone wins."""

    heaps: dict = field(default_factory=lambda: {"a": 1, "b": 2, "c": 4})
    turn: int = 0

    def __hash__(self):
        return hash((*self.heaps.items(), self.turn))

    def player(self):
        return self.turn

    def actions(self):
        return [(name, left) for name, size in self.heaps.items() for left in range(size)]

    def result(self, action):
        heaps = self.heaps | dict([action])
        return Heaps({name: size for name, size in heaps.items() if size}, 1 - self.turn)

    def terminal(self):
        return not self.heaps

    def utility(self, player):
        return -1 if player == self.turn else 1


class Brief(PatternModel):
    """The usual model, with a round that is short enough for a test."""

    def schedule(self, progress):
        return super().schedule(progress)._replace(steps=24, batches=2, match=None)


@functools.cache
def value(state):
    """For player 0."""
    if state.terminal():
        return state.utility(0)
    values = [value(state.result(action)) for action in state.actions()]
    if state.player() == CHANCE:
        return sum(values) / len(values)
    return min(values) if state.player() else max(values)


def decisions(start):
    """Every state in which a player is to move."""
    seen, waiting = {start: None}, [start]
    for state in waiting:
        for action in () if state.terminal() else state.actions():
            if (child := state.result(action)) not in seen:
                seen[child] = None
                waiting.append(child)
    return [state for state in seen if not state.terminal() and state.player() != CHANCE]
