"""English draughts. Squares count from 0 at the top left, where Black begins."""

from itertools import pairwise
from typing import NamedTuple

from plyground import Piece, Squares, game

EMPTY, MAN, KING = 0, 1, 2  # Black's pieces are positive, and White's negative
PIECES = {EMPTY: None, MAN: 0, -MAN: 1, KING: Piece(0, "king"), -KING: Piece(1, "king")}
DARK = [square for square in range(64) if sum(divmod(square, 8)) % 2]
START = tuple(
    (MAN if row < 3 else -MAN if row > 4 else EMPTY) * ((row + column) % 2)
    for row in range(8)
    for column in range(8)
)


def reach(square, piece, distance):
    """The squares at that distance, on the diagonals along which the piece may go."""
    row, column = divmod(square, 8)
    return [
        square + down * 8 + right
        for down in (-distance, distance)
        for right in (-distance, distance)
        if (abs(piece) == KING or down * piece > 0)
        and 0 <= row + down < 8
        and 0 <= column + right < 8
    ]


def jumps(cells, piece, path):
    """Every way to finish a capture that has begun with this path."""
    found = []
    for there in reach(path[-1], piece, 2):
        over = (path[-1] + there) // 2
        if cells[over] * piece < 0 and (cells[there] == EMPTY or there == path[0]):
            taken = (*cells[:over], EMPTY, *cells[over + 1 :])
            found += jumps(taken, piece, (*path, there)) or [(*path, there)]
    return found


def is_jump(start, end):
    return abs(start // 8 - end // 8) == 2


@game(repetitions=3, quiet_plies=80)
class Draughts(NamedTuple):
    """Take all of the other side's pieces, or leave them no move. Captures are forced."""

    cells: tuple = START
    turn: int = 0

    def player(self):
        return self.turn

    def actions(self):
        """A move is the path of its piece."""
        captures, steps = [], []
        for square, piece in enumerate(self.cells):
            if piece * (1 - 2 * self.turn) > 0:
                captures += jumps(self.cells, piece, (square,))
                steps += [(square, to) for to in reach(square, piece, 1) if not self.cells[to]]
        return captures if captures else steps

    def result(self, path):
        cells = list(self.cells)
        for start, end in pairwise(path):
            piece = cells[start]
            cells[start] = EMPTY
            cells[end] = piece * KING if abs(piece) == MAN and end // 8 in (0, 7) else piece
            if is_jump(start, end):
                cells[(start + end) // 2] = EMPTY
        return Draughts(tuple(cells), 1 - self.turn)

    def terminal(self):
        return len(self.actions()) == 0

    def utility(self, player):
        return -1 if player == self.turn else 1

    def resets_clock(self, path):
        return abs(self.cells[path[0]]) == MAN or is_jump(path[0], path[1])

    def evaluate(self, player):
        return sum(self.cells) * (1 - 2 * player)

    def player_name(self, player):
        return ("Black", "White")[player]

    def action_name(self, path):
        numbers = [str(square // 2 + 1) for square in path]
        return ("x" if is_jump(path[0], path[1]) else "-").join(numbers)

    def diagram(self):
        return Squares(
            8,
            8,
            style="chequered",
            without=[divmod(square, 8) for square in range(64) if square not in DARK],
            names=range(1, 33),
            pieces=[self.cells[square] for square in DARK],
            legend=PIECES,
            touches=lambda path: [square // 2 for square in path],
            setup=lambda dark, turn: Draughts(
                tuple(dark[at // 2] * (at in DARK) for at in range(64)), turn
            ),
        )
