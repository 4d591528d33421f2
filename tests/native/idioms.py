"""Functions of a position and a number from 0 to 8, in the ways that people write rules."""

import enum
import functools
import itertools
import operator
from typing import NamedTuple

from plyground.native import wrap

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 4, 8)]
NEIGHBOURS = [[1, 3], [0, 2, 4], [1, 5], [], [1, 3, 5, 7], [2], [3, 7], [4], [5, 7]]
JUMPS = {0: (1, 2), 4: (3,), 8: (5, 6, 7)}
POINTS = {(0, 0): 1.5, (1, 1): 2}
CORNERS = {0, 2, 6, 8}
EMPTY = (0,) * 9


class Side(enum.IntEnum):
    FIRST = 0
    SECOND = 1


class Settings:
    WIDTH = 3


class Position(NamedTuple):
    cells: tuple = EMPTY
    grid: tuple = ((0, 0, 0), (0, 0, 0))
    turn: int = 0
    done: bool = False

    WEIGHTS = (3, 1, 3, 1, 5, 1, 3, 1, 3)

    @property
    def mark(self):
        return self.turn + 1

    @staticmethod
    def other(player):
        return 1 - player

    def free(self):
        return [index for index, cell in enumerate(self.cells) if cell == 0]

    def marked(self):
        taken = list(self.cells)
        for index in range(9):
            if taken[index]:
                yield index

    def winner(self):
        for a, b, c in LINES:
            if self.cells[a] == self.cells[b] == self.cells[c] != 0:
                return self.cells[a]
        return None

    def run_from(self, index):
        if index > 8 or self.cells[index] == 0:
            return 0
        return 1 + self.run_from(index + 1)


def digest(items):
    total = 7
    for item in items:
        total = (total * 31 + item) % 1_000_003
    return total


def summary(position):
    rows = digest(position.grid[0]) + 3 * digest(position.grid[1])
    return digest(position.cells) + rows + 5 * position.turn + position.done


def square(number):
    return number * number


def reductions(position, n):
    lines = sum(all(position.cells[i] == position.mark for i in line) for line in LINES)
    corner = any(position.cells[i] for i in CORNERS if i != n)
    first = next((i for i in range(n, 9) if position.cells[i] == 0), -1)
    most = max(cell * weight for cell, weight in zip(position.cells, position.WEIGHTS, strict=True))
    for a, b, c in LINES:
        if all(position.cells[a] for a in (a, b, c) if a != n):
            lines += a
        elif not any(any(position.cells[j] == 2 for j in NEIGHBOURS[i]) for i in (b, c)):
            lines += 100
    return digest((lines, int(corner), first, most, int(all(position.cells))))


def slices(position, n):
    cells = position.cells[:n] + (position.mark,) + position.cells[n + 1 :]  # noqa: RUF005
    starred = (*cells[: 8 - n], 2, *cells[8 - n + 1 :])
    turned = starred[n:] + starred[:n]
    return summary(Position(turned, turn=not position.turn)) + digest(cells[n % 3 :: 3])


def copies(position, n):
    cells = list(position.cells)
    cells[n], cells[-1] = cells[-1] + 1, cells[n]
    rows = [list(row) for row in position.grid]
    rows[n % 2][n % Settings.WIDTH] += cells.count(0)
    grid = tuple(tuple(row) for row in rows)
    if n > 4:
        return summary(position._replace(cells=tuple(cells), done=True))
    return summary(Position(tuple(cells), grid, Side.SECOND))


def branches(position, n):
    def changed():
        if n == 0:
            return Position()
        if n == 1:
            return position._replace(turn=Position.other(position.turn))
        if n == 2:
            return type(position)(tuple(2 - cell for cell in position.cells), done=n > 1)
        return Position(position.cells[::-1], position.grid, n > 5, 0)

    return summary(changed())


def tables(position, n):
    near = sum(position.cells[other] for other in NEIGHBOURS[n]) + len(NEIGHBOURS[n])
    jumps = digest(JUMPS[n]) if n in JUMPS else -1
    points = int(2 * POINTS.get((n, n), 0.0))
    pairs = [(0, 1), (4, 5), (7, 8)]
    alike = len([a for a, b in pairs if position.cells[a] == position.cells[b]])
    return digest((near, jumps, points, alike, int(position.cells == EMPTY), int(n in {1, 5})))


def nothing(position, n):
    winner = position.winner()
    full = not position.free()
    return digest((int(winner == 1), int(winner != n), int(winner is None), int(full)))


def generators(position, n):
    def both():
        return digest(position.marked()) + digest(reversed(range(1, n, 2)))

    for index in position.marked():
        if index >= n:
            return index + both()
    return digest(chained(position, n))


def chained(position, n):
    yield from position.free()
    yield from range(n)


def statements(position, n):
    if n > 8:
        raise ValueError(f"{n} is off the board")
    if (run := position.run_from(n)) > 1:
        return square(run)
    return digest(reversed(position.cells)) + digest(sorted(position.cells))


def choices(position, n):
    if n == 0:
        return []
    if n == 1:
        return (4, 5)
    return range(n)


def faces_or_moves(position, n):
    if position.done:
        return range(1, n)
    moves = [n, 2]
    return moves if position.turn else [] if n > 4 else (7,)


def growing(position, n):
    at = lambda row, column: position.grid[row][column]  # noqa: E731
    gathered = ()
    listed = []
    for row, column in itertools.product(range(2), range(n % 4)):
        gathered += (at(row, column),)
        listed += [{0: 5, 1: 6}[row]]
    flags = int(position.done) + 2 * bool(position.winner()) + n.bit_count()
    flags += digest(faces_or_moves(position, n))
    return digest(gathered) + digest(choices(position, n)) + sum(map(square, listed)) + flags


def folds(position, n):
    shifted = (cell + n for cell in position.cells)
    odd = [each for each in shifted if each % 2]
    # Past the first that is true, these would run off the end.
    tests = (position.cells[at] >= 0 for at in range(n, 99))
    found = any(tests)
    nim_sum = functools.reduce(operator.xor, position.cells)
    return digest((nim_sum, functools.reduce(lambda a, b: 3 * a - b, odd, n), int(found)))


def arithmetic(position, n):
    mixed = (n * 0x5851F42D4C957F2D + 1) % 2**31 + ((n << 62) & 0xFF00)
    return digest((mixed, -n >> 70, 0 << 70, n**3, wrap(n * 0x5851F42D4C957F2D) % 1000))


def by_keys(position, n):
    cells = position.cells
    order = list(range(20))  # long enough for a quicksort to disturb ties
    order.sort(key=lambda at: (cells[at % 9], n), reverse=n > 3)
    nearest = sorted(range(9), key=lambda at: abs(at - n))
    most = max(range(9), key=lambda at: cells[at])
    least = min((at for at in range(n) if cells[at]), key=square, default=-1)
    return digest((digest(order), digest(nearest), most, least))


def iterators(position, n):
    total = sum(position.grid, ()).count(0) + bin(n).count("1")
    total += sum(r * 3 + c * position.cells[r] for r, c in itertools.product(range(n), repeat=2))
    total += digest([a - b + 2 * c for a, b, c in itertools.combinations(position.cells[:n], 3)])
    total += digest(itertools.chain(itertools.chain.from_iterable(position.grid), range(n)))
    total += sum(a < b for a, b in itertools.pairwise(position.cells))
    for cell in map(square, filter(lambda cell: cell != n, position.cells)):
        if cell == 4:
            break
        total += cell
    else:
        total += 1000
    return total


def kinds_of_number(position, n):
    side = Side(1 - position.turn)
    flags = [False] * 9
    flags[n] = position.done
    tests = (side == Side.FIRST, Side(n % 2) != side)
    return digest(tests) + Side.SECOND.value + (7 & ~(n == 3)) + flags[n] + pow(n, 3)


def sets(position, n):
    return int({n % 2, position.turn} == {1})


ALL = [
    sets,
    by_keys,
    iterators,
    kinds_of_number,
    growing,
    folds,
    arithmetic,
    reductions,
    slices,
    copies,
    branches,
    tables,
    nothing,
    generators,
    statements,
]
