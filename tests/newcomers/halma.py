from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

from plyground import game

SIZE = 5
MAX_PLIES = 40


class Point(NamedTuple):
    x: int
    y: int

    def step(self, direction, times=1):
        return Point(self.x + direction.x * times, self.y + direction.y * times)

    def inside(self):
        return 0 <= self.x < SIZE and 0 <= self.y < SIZE


DIRECTIONS = [Point(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if (x, y) != (0, 0)]
CAMPS = (
    (Point(0, 0), Point(0, 1), Point(1, 0)),
    (Point(3, 4), Point(4, 3), Point(4, 4)),
)


def jumps(start, occupied):
    """Every square that a chain of jumps reaches from start."""
    seen = {start}
    queue = deque([start])
    while queue:
        here = queue.popleft()
        for d in DIRECTIONS:
            over, landing = here.step(d), here.step(d, 2)
            if (
                over in occupied
                and landing.inside()
                and landing not in occupied
                and landing not in seen
            ):
                seen.add(landing)
                queue.append(landing)
    return seen - {start}


@game
@dataclass(frozen=True)
class Halma:
    """Fill the far camp first. When the plies run out, the nearer army wins."""

    armies: tuple = CAMPS
    ply: int = 0

    def player(self):
        return self.ply % 2

    def actions(self):
        occupied = {piece for army in self.armies for piece in army}
        for piece in self.armies[self.player()]:
            steps = {p for d in DIRECTIONS if (p := piece.step(d)).inside()} - occupied
            for target in sorted(steps | jumps(piece, occupied - {piece})):
                yield piece, target

    def result(self, move):
        source, target = move
        me = self.player()
        moved = tuple(sorted(target if p == source else p for p in self.armies[me]))
        armies = (moved, self.armies[1]) if me == 0 else (self.armies[0], moved)
        return Halma(armies, self.ply + 1)

    def arrived(self, player):
        return set(self.armies[player]) == set(CAMPS[1 - player])

    def remaining(self, player):
        corner = SIZE - 1 if player == 0 else 0
        return sum(abs(x - corner) + abs(y - corner) for x, y in self.armies[player])

    def terminal(self):
        return self.ply >= MAX_PLIES or any(map(self.arrived, (0, 1)))

    def evaluate(self, player):
        return self.remaining(1 - player) - self.remaining(player)

    def utility(self, player):
        return max(-1, min(1, self.evaluate(player)))

    def action_name(self, move):
        return "".join(f"{chr(ord('a') + p.x)}{p.y + 1}" for p in move)

    def __str__(self):
        marks = {p: mark for army, mark in zip(self.armies, "xo") for p in army}
        return "\n".join(" ".join(marks.get((x, y), ".") for x in range(SIZE)) for y in range(SIZE))
