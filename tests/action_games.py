"""One game with its moves written in many ways. Each way must play as the numbered one does."""

import dataclasses
import enum
from typing import NamedTuple

from plyground import CHANCE, game

ROWS = 3


class Take(NamedTuple):
    row: int
    stones: int


class Row(enum.IntEnum):
    TOP = 0
    MIDDLE = 1
    BOTTOM = 2


Numbered = enum.IntEnum("Numbered", {f"TAKE_{number}": number for number in range(ROWS * 4)})
Lettered = enum.Enum("Lettered", {f"TAKE_{number}": number for number in range(ROWS * 4)})


class Top(NamedTuple):
    stones: int


class Middle(NamedTuple):
    stones: int


class Bottom(NamedTuple):
    stones: int


@dataclasses.dataclass(frozen=True)
class Frozen:
    row: int
    stones: int


class Plain:
    """Each call of `actions` makes new ones, which equal no others."""

    def __init__(self, row, stones):
        self.row, self.stones = row, stones


class WeaklyHashed(Plain):
    def __eq__(self, other):
        return isinstance(other, Plain) and vars(self) == vars(other)

    def __hash__(self):
        return 0


def rows_game(write, read):
    """Nim in three rows. `write(row, stones)` makes an action, and `read` undoes that."""

    @game(quiet_plies=100)
    class Rows(NamedTuple):
        top: int = 2
        middle: int = 3
        bottom: int = 4
        turn: int = 0

        def player(self):
            return self.turn

        def actions(self):
            for row, left in enumerate((self.top, self.middle, self.bottom)):
                for stones in range(1, min(left, 3) + 1):
                    yield write(row, stones)

        def result(self, action):
            row, stones = read(action)
            return Rows(
                self.top - stones * (row == 0),
                self.middle - stones * (row == 1),
                self.bottom - stones * (row == 2),
                1 - self.turn,
            )

        def terminal(self):
            return self.top + self.middle + self.bottom == 0

        def utility(self, player):
            return -1 if player == self.turn else 1

        def evaluate(self, player):
            lead = (self.top * 7 + self.middle * 3 + self.bottom * 5) % 11
            return lead if player == self.turn else -lead

        def priority(self, action):
            row, stones = read(action)
            return row * 4 + stones

        def resets_clock(self, action):
            return read(action)[1] > 1

        def vital_actions(self):
            return self.actions()

    return Rows


def number(row, stones):
    return row * 4 + stones


def from_number(action):
    return action // 4, action % 4


def pair(row, stones):
    return row, stones


def from_pair(action):
    return action[0], action[1]


def take(row, stones):
    return Take(row, stones)


def from_fields(action):
    return action.row, action.stones


def nested(row, stones):
    return (-row, stones > 1), (stones,), -1


def from_nested(action):
    return -action[0][0], action[1][0]


def wide(row, stones):
    """Some are small enough to pack, and the others reach both ends of a word."""
    return row, (stones - 2) * (2**63 - 1)


def from_wide(action):
    return action[0], action[1] // (2**63 - 1) + 2


def path(row, stones):
    return (row,) + (7,) * (stones - 1)


def from_path(action):
    return action[0], len(action)


COMPILED = {
    "numbers": rows_game(number, from_number),
    "tuples": rows_game(pair, from_pair),
    "NamedTuples": rows_game(take, from_fields),
    "nested": rows_game(nested, from_nested),
    "paths": rows_game(path, from_path),
    "wide": rows_game(wide, from_wide),
}


def _by(write, read=None):
    """Without `read`, a move is looked up by its type and its value."""
    moves = [(row, stones) for row in range(ROWS) for stones in range(1, 4)]
    known = {(type(write(*move)), write(*move)): move for move in moves}
    return rows_game(write, read or (lambda action: known[type(action), action]))


OTHERS = {
    "IntEnum": _by(lambda row, stones: Numbered(number(row, stones))),
    "IntEnum members": _by(lambda row, stones: (Row(row), stones), lambda a: (a[0].value, a[1])),
    "Enum": _by(lambda row, stones: Lettered(number(row, stones))),
    "huge": _by(lambda row, stones: (row << 64) + stones),
    "huge members": _by(lambda row, stones: (row << 64, stones)),
    "far below 0": _by(lambda row, stones: number(row, stones) - 7 * 2**60),
    "ragged": _by(lambda row, stones: (row,) + (0,) * (stones - 1)),
    "equal tuples": _by(lambda row, stones: (Top, Middle, Bottom)[row](stones)),
    "mixed": _by(lambda row, stones: (stones, (stones,), (None, "1", ())[stones - 1])[row]),
    "strings": _by(lambda row, stones: f"take {stones}, from ({row})\x1b"),
    "sets": _by(lambda row, stones: frozenset([f"row{row}", stones])),
    "floats": _by(lambda row, stones: row + stones / 4),
    "dataclass": _by(Frozen),
    "objects": _by(Plain, from_fields),
    "weak hash": _by(WeaklyHashed),
}


def dice_game(write, read, face, pips):
    """A race to 7: take one step or two, or gamble on a loaded die. `pips` undoes `face`."""

    @game
    class Race(NamedTuple):
        first: int = 0
        second: int = 0
        turn: int = 0
        rolling: int = 0

        def player(self):
            return CHANCE if self.rolling else self.turn

        def actions(self):
            if self.rolling:
                return [face(steps) for steps in range(1, 5)]
            return [write(0, 1), write(0, 2), write(1, 0)]

        def probability(self, outcome):
            return pips(outcome)

        def result(self, action):
            gambles, steps = (0, pips(action)) if self.rolling else read(action)
            if gambles:
                return self._replace(rolling=1)
            first = self.first + steps * (self.turn == 0)
            return Race(first, self.second + steps * (self.turn == 1), 1 - self.turn, 0)

        def terminal(self):
            return max(self.first, self.second) >= 7

        def utility(self, player):
            return 1 if (self.first >= 7) == (player == 0) else -1

    return Race


def same(value):
    return value


def face_pair(steps):
    return -1, steps


def second(outcome):
    return outcome[1]


DICE = {
    "numbers": dice_game(number, from_number, same, same),
    "tuples": dice_game(pair, from_pair, face_pair, second),
    "numbers beside tuples": dice_game(pair, from_pair, same, same),
}
