# Quoridor for two. 9x9 with 10 walls each; try quoridor.py,size=5,walls_each=3
from collections import deque
from typing import NamedTuple

from plyground import game

MOVE, HWALL, VWALL = 0, 1, 2
DIRS = [(-1, 0), (1, 0), (0, -1), (0, 1)]
NO_WALLS = tuple((0,) * 8 for _ in range(8))


def blocked(walls, a, b):
    """Is there a wall between the neighbouring squares a and b?"""
    (r1, c1), (r2, c2) = a, b
    if c1 == c2:
        r = min(r1, r2)
        return any(walls[r][c] == HWALL for c in (c1 - 1, c1) if 0 <= c < 8)
    c = min(c1, c2)
    return any(walls[r][c] == VWALL for r in (r1 - 1, r1) if 0 <= r < 8)


def with_wall(walls, kind, r, c):
    grid = [list(row) for row in walls]
    grid[r][c] = kind
    return tuple(tuple(row) for row in grid)


@game(repetitions=3)
class Quoridor(NamedTuple):
    size: int = 9
    walls_each: int = 10
    pawns: tuple = ((-1, -1), (-1, -1))  # -1 until the pawn has left home
    walls: tuple = NO_WALLS
    used: tuple = (0, 0)
    turn: int = 0

    def pawn(self, p):
        if self.pawns[p][0] < 0:
            return (self.goal(1 - p), self.size // 2)
        return self.pawns[p]

    def goal(self, p):
        return self.size - 1 if p == 0 else 0

    def neighbours(self, walls, pos):
        out = []
        for dr, dc in DIRS:
            nxt = (pos[0] + dr, pos[1] + dc)
            if 0 <= nxt[0] < self.size and 0 <= nxt[1] < self.size and not blocked(walls, pos, nxt):
                out.append(nxt)
        return out

    def distance(self, walls, p):
        start = self.pawn(p)
        dist = {start: 0}
        queue = deque([start])
        while queue:
            pos = queue.popleft()
            if pos[0] == self.goal(p):
                return dist[pos]
            for nxt in self.neighbours(walls, pos):
                if nxt not in dist:
                    dist[nxt] = dist[pos] + 1
                    queue.append(nxt)
        return -1

    def pawn_moves(self):
        me, other = self.pawn(self.turn), self.pawn(1 - self.turn)
        moves = []
        for pos in self.neighbours(self.walls, me):
            if pos != other:
                moves.append((MOVE, pos[0], pos[1]))
                continue
            behind = (2 * other[0] - me[0], 2 * other[1] - me[1])
            around = self.neighbours(self.walls, other)
            if behind in around:
                moves.append((MOVE, *behind))
            else:
                moves += [(MOVE, r, c) for r, c in around if (r, c) != me]
        return moves

    def fits(self, kind, r, c):
        if self.walls[r][c]:
            return False
        dr, dc = (0, 1) if kind == HWALL else (1, 0)
        for s in (-1, 1):
            rr, cc = r + s * dr, c + s * dc
            if 0 <= rr < 8 and 0 <= cc < 8 and self.walls[rr][cc] == kind:
                return False
        walls = with_wall(self.walls, kind, r, c)
        return all(self.distance(walls, p) >= 0 for p in (0, 1))

    def player(self):
        return self.turn

    def actions(self):
        moves = self.pawn_moves()
        if self.used[self.turn] < self.walls_each:
            for r in range(self.size - 1):
                for c in range(self.size - 1):
                    for kind in (HWALL, VWALL):
                        if self.fits(kind, r, c):
                            moves.append((kind, r, c))
        return moves

    def result(self, action):
        kind, r, c = action
        if kind == MOVE:
            pawns = [self.pawn(0), self.pawn(1)]
            pawns[self.turn] = (r, c)
            return self._replace(pawns=tuple(pawns), turn=1 - self.turn)
        used = list(self.used)
        used[self.turn] += 1
        return self._replace(
            walls=with_wall(self.walls, kind, r, c), used=tuple(used), turn=1 - self.turn
        )

    def terminal(self):
        return any(self.pawn(p)[0] == self.goal(p) for p in range(2))

    def utility(self, player):
        return 1 if self.pawn(player)[0] == self.goal(player) else -1

    def evaluate(self, player):
        return self.distance(self.walls, 1 - player) - self.distance(self.walls, player)

    def resets_clock(self, action):
        return action[0] != MOVE

    def action_name(self, action):
        kind, r, c = action
        return "abcdefghi"[c] + str(r + 1) + ["", "h", "v"][kind]

    def __str__(self):
        lines = []
        for r in range(self.size):
            row = under = ""
            for c in range(self.size):
                row += "A" if (r, c) == self.pawn(0) else "B" if (r, c) == self.pawn(1) else "."
                row += "|" if c < self.size - 1 and blocked(self.walls, (r, c), (r, c + 1)) else " "
                under += (
                    "- " if r < self.size - 1 and blocked(self.walls, (r, c), (r + 1, c)) else "  "
                )
            lines += [row, under]
        return "\n".join(lines)
