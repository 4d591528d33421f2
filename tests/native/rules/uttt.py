# Ultimate Tic-Tac-Toe. perft: 81, 720, 6336, 55080, 473256, 4020960, 33782544
from typing import NamedTuple

from plyground import game

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
EMPTY, DRAWN = 0, 3


def winner(cells):
    for a, b, c in LINES:
        if cells[a] in (1, 2) and cells[a] == cells[b] == cells[c]:
            return cells[a]
    if all(c != EMPTY for c in cells):
        return DRAWN
    return EMPTY


@game
class Ultimate(NamedTuple):
    """Ultimate Tic-Tac-Toe: your move picks the board where the opponent plays."""

    boards: tuple = ((0,) * 9,) * 9
    won: tuple = (0,) * 9
    target: int = -1
    turn: int = 0

    def player(self):
        return self.turn

    def actions(self):
        open_boards = (
            [self.target] if self.target >= 0 else [b for b in range(9) if not self.won[b]]
        )
        return [9 * b + c for b in open_boards for c in range(9) if self.boards[b][c] == EMPTY]

    def result(self, action):
        b, c = divmod(action, 9)
        small = list(self.boards[b])
        small[c] = self.turn + 1
        boards = list(self.boards)
        boards[b] = tuple(small)
        won = list(self.won)
        won[b] = winner(small)
        return Ultimate(tuple(boards), tuple(won), -1 if won[c] else c, 1 - self.turn)

    def terminal(self):
        return winner(self.won) != EMPTY

    def utility(self, player):
        w = winner(self.won)
        if w == DRAWN:
            return 0
        return 1 if w == player + 1 else -1

    def action_name(self, action):
        b, c = divmod(action, 9)
        return "abcdefghi"[b % 3 * 3 + c % 3] + str(b // 3 * 3 + c // 3 + 1)

    def __str__(self):
        rows = []
        for r in range(9):
            if r in (3, 6):
                rows.append("------+-------+------")
            rows.append(
                " | ".join(
                    " ".join(".XO"[self.boards[r // 3 * 3 + B][r % 3 * 3 + c]] for c in range(3))
                    for B in range(3)
                )
            )
        return "\n".join(rows)
