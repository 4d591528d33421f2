"""One-row capture game: placing a stone takes an enemy PAIR that it encloses, on each side.
any([...]) has a list on purpose, so that both sides are always tried. Most stones taken wins."""

from typing import NamedTuple

from plyground import game

N = 13


def capture(cells, at, step, me):
    if (
        0 <= at + 3 * step < N
        and cells[at + step] == cells[at + 2 * step] == 3 - me
        and cells[at + 3 * step] == me
    ):
        cells[at + step] = cells[at + 2 * step] = 0
        return True
    return False


@game
class Pairs(NamedTuple):
    cells: tuple = (0,) * N
    ply: int = 0

    def player(self):
        return self.ply % 2

    def actions(self):
        return [i for i in range(N) if self.cells[i] == 0]

    def result(self, at):
        cells, me = list(self.cells), 1 + self.ply % 2
        cells[at] = me
        took = any([capture(cells, at, step, me) for step in (-1, 1)])
        return Pairs(tuple(cells), self.ply + 1)

    def terminal(self):
        return self.ply == 10

    def utility(self, p):
        return self.cells.count(1 + p) - self.cells.count(2 - p)
