"""Ultimate Tic-Tac-Toe. A move is a small board and a cell of it, each from 0 to 8."""

from typing import NamedTuple

from plyground import Squares, game

OPEN, CROSS, NOUGHT, DRAWN = 0, 1, 2, 3
ANYWHERE = -1
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


def outcome(marks):
    for a, b, c in LINES:
        if marks[a] in (CROSS, NOUGHT) and marks[a] == marks[b] == marks[c]:
            return marks[a]
    return OPEN if OPEN in marks else DRAWN


def replaced(items, index, item):
    changed = list(items)
    changed[index] = item
    return tuple(changed)


@game
class Ultimate(NamedTuple):
    """Win three small boards in a row. Your cell picks the board for the next move."""

    boards: tuple = ((OPEN,) * 9,) * 9
    outcomes: tuple = (OPEN,) * 9
    target: int = ANYWHERE
    turn: int = 0

    def player(self):
        return self.turn

    def actions(self):
        for board in range(9):
            if self.outcomes[board] == OPEN and self.target in (board, ANYWHERE):
                for cell in range(9):
                    if self.boards[board][cell] == OPEN:
                        yield board, cell

    def result(self, move):
        board, cell = move
        marks = replaced(self.boards[board], cell, CROSS if self.turn == 0 else NOUGHT)
        outcomes = replaced(self.outcomes, board, outcome(marks))
        target = cell if outcomes[cell] == OPEN else ANYWHERE
        return Ultimate(replaced(self.boards, board, marks), outcomes, target, 1 - self.turn)

    def terminal(self):
        return outcome(self.outcomes) != OPEN

    def utility(self, player):
        if outcome(self.outcomes) == DRAWN:
            return 0
        return -1 if player == self.turn else 1

    def player_name(self, player):
        return "XO"[player]

    def diagram(self):
        sides = {CROSS: 0, NOUGHT: 1}
        return Squares(
            9,
            9,
            style="marks",
            blocks=3,
            pieces=lambda y, x: sides.get(self.boards[y // 3 * 3 + x // 3][y % 3 * 3 + x % 3]),
            claimed=[sides.get(each) for each in self.outcomes],
            touches=lambda move: (move[0] // 3 * 3 + move[1] // 3, move[0] % 3 * 3 + move[1] % 3),
            symmetries=["mirror", "quarter turn"],
        )
