from dataclasses import dataclass, replace
from itertools import product

from plyground import game

BLANK = ((0, 0, 0),) * 3


def rotate(quad, clockwise):
    if clockwise:
        return tuple(zip(*quad[::-1]))
    return tuple(zip(*quad))[::-1]


def all_lines():
    for r, c in product(range(6), repeat=2):
        for dr, dc in ((0, 1), (1, 0), (1, 1), (1, -1)):
            line = [(r + i * dr, c + i * dc) for i in range(5)]
            if all(0 <= y < 6 and 0 <= x < 6 for y, x in line):
                yield line


LINES = list(all_lines())


@game
@dataclass(frozen=True)
class Pentago:
    """Place a marble, then twist a quadrant. Fives count after the twist."""

    quads: tuple = (BLANK,) * 4
    placed: int = 0

    MAX_UTILITY = 1

    def rows(self):
        nw, ne, sw, se = self.quads
        return [left + right for left, right in zip(nw + sw, ne + se)]

    def winners(self):
        grid = self.rows()
        found = set()
        for line in LINES:
            first, *rest = [grid[r][c] for r, c in line]
            if first and all(marble == first for marble in rest):
                found.add(first - 1)
        return found

    def player(self):
        return self.placed % 2

    def actions(self):
        grid = self.rows()
        for r, c in product(range(6), repeat=2):
            if not grid[r][c]:
                yield from ((r, c, q, clockwise) for q in range(4) for clockwise in (True, False))

    def result(self, action):
        r, c, twisted, clockwise = action
        quads = list(self.quads)
        q = r // 3 * 2 + c // 3
        quads[q] = tuple(
            tuple(
                self.player() + 1 if (y, x) == (r % 3, c % 3) else old for x, old in enumerate(row)
            )
            for y, row in enumerate(quads[q])
        )
        quads[twisted] = rotate(quads[twisted], clockwise)
        return replace(self, quads=tuple(quads), placed=self.placed + 1)

    def terminal(self):
        return self.placed == 36 or bool(self.winners())

    def utility(self, player):
        winners = self.winners()
        if len(winners) != 1:
            return 0
        return 1 if player in winners else -1

    def moves_left(self):
        return 36 - self.placed

    def action_name(self, action):
        r, c, q, clockwise = action
        return f"{'abcdef'[c]}{r + 1}-{q + 1}{'R' if clockwise else 'L'}"

    def __str__(self):
        return "\n".join(" ".join(".xo"[m] for m in row) for row in self.rows())
