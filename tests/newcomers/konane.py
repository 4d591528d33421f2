# konane (hawaiian checkers), 6x6, the two middle stones already taken off
# jump in a straight line as far as you like. can't jump = you lose
from typing import NamedTuple

from plyground import game

W = 6
H = 6
DELTAS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


def setup():
    b = []
    for i in range(H):
        for j in range(W):
            b.append(1 if (i + j) % 2 == 0 else -1)
    b[2 * W + 2] = b[2 * W + 3] = 0
    return tuple(b)


def sign(x):
    return (x > 0) - (x < 0)


@game
class Konane(NamedTuple):
    b: tuple = setup()
    side: int = 1  # 1 black, -1 white

    def at(self, i, j):
        if i < 0 or j < 0 or i >= H or j >= W:
            return 9  # off the board
        return self.b[i * W + j]

    def player(self):
        return {1: 0, -1: 1}[self.side]

    def jumps_from(self, i, j):
        res = []
        for di, dj in DELTAS.values():
            ii, jj = i, j
            while (
                self.at(ii + di, jj + dj) == -self.side and self.at(ii + 2 * di, jj + 2 * dj) == 0
            ):
                ii += 2 * di
                jj += 2 * dj
                res.append((i, j, ii, jj))
        return res

    def actions(self):
        moves = []
        for i in range(H):
            for j in range(W):
                if self.at(i, j) == self.side:
                    moves.extend(self.jumps_from(i, j))
        return moves

    def result(self, m):
        i, j, i2, j2 = m
        new = list(self.b)
        di, dj = sign(i2 - i), sign(j2 - j)
        while (i, j) != (i2, j2):
            new[i * W + j] = 0
            i, j = i + di, j + dj
        new[i2 * W + j2] = self.side
        return Konane(b=tuple(new), side=-self.side)

    def terminal(self):
        return self.actions() == []

    def utility(self, player):
        if player == self.player():
            return -1
        else:
            return 1

    def evaluate(self, player):
        mine = len(self.actions())
        theirs = len(self._replace(side=-self.side).actions())
        score = (mine - theirs) / (mine + theirs + 1)
        return score if player == self.player() else -score

    def __str__(self):
        s = ""
        for i in range(H):
            s += " ".join({1: "x", -1: "o", 0: "."}[self.at(i, j)] for j in range(W)) + "\n"
        return s
