from enum import IntEnum
from typing import NamedTuple

from plyground import game

SIZE = 5
SQUARES = range(SIZE * SIZE)
JUMP_LIMIT = 20


class Cell(IntEnum):
    RED = 0
    BLUE = 1
    EMPTY = 2


class Move(NamedTuple):
    source: int
    target: int

    @property
    def is_clone(self):
        return self.source == self.target


PASS = Move(-1, -1)


def distance(a, b):
    (ar, ac), (br, bc) = divmod(a, SIZE), divmod(b, SIZE)
    return max(abs(ar - br), abs(ac - bc))


NEAR = {a: [b for b in SQUARES if distance(a, b) == 1] for a in SQUARES}
FAR = {a: [b for b in SQUARES if distance(a, b) == 2] for a in SQUARES}
CORNERS = {0: Cell.RED, 24: Cell.RED, 4: Cell.BLUE, 20: Cell.BLUE}


@game
class Ataxx(NamedTuple):
    """Clone next door or jump two squares, and convert the enemies you touch."""

    cells: tuple = tuple(CORNERS.get(i, Cell.EMPTY) for i in SQUARES)
    turn: Cell = Cell.RED
    jumps: int = 0

    def player(self):
        return int(self.turn)

    def actions(self):
        moves = []
        for target, cell in enumerate(self.cells):
            if cell != Cell.EMPTY:
                continue
            if any(self.cells[n] == self.turn for n in NEAR[target]):
                moves.append(Move(target, target))
            moves.extend(Move(n, target) for n in FAR[target] if self.cells[n] == self.turn)
        return moves if moves else [PASS]

    def result(self, move):
        enemy = Cell(1 - self.turn)
        if move == PASS:
            return self._replace(turn=enemy)
        cells = list(self.cells)
        cells[move.source] = Cell.EMPTY
        cells[move.target] = self.turn
        for n in NEAR[move.target]:
            if cells[n] == enemy:
                cells[n] = self.turn
        return Ataxx(tuple(cells), enemy, 0 if move.is_clone else self.jumps + 1)

    def terminal(self):
        return self.jumps >= JUMP_LIMIT or any(kind not in self.cells for kind in Cell)

    def utility(self, player):
        return self.cells.count(player) - self.cells.count(1 - player)

    def evaluate(self, player):
        return self.utility(player)

    def action_name(self, move):
        if move == PASS:
            return "pass"
        source, target = ("abcde"[i % SIZE] + str(i // SIZE + 1) for i in move)
        return target if move.is_clone else source + target

    def __str__(self):
        text = "".join("xo."[cell] for cell in self.cells)
        return "\n".join(text[i : i + SIZE] for i in range(0, len(text), SIZE))
