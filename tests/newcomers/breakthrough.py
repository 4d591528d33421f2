"""Breakthrough on six rows of five: pawns step ahead, capture aslant, and race to the far row."""

from typing import NamedTuple

from plyground import game

WIDTH, HEIGHT = 5, 6
EMPTY, WHITE, BLACK = 0, 1, 2
START = ((WHITE,) * WIDTH,) * 2 + ((EMPTY,) * WIDTH,) * 2 + ((BLACK,) * WIDTH,) * 2
FORWARD = {WHITE: 1, BLACK: -1}


def on_board(row, column):
    return 0 <= row < HEIGHT and 0 <= column < WIDTH


@game
class Breakthrough(NamedTuple):
    board: tuple = START
    side: int = WHITE

    def _can_enter(self, row, column, is_straight):
        if not on_board(row, column):
            return False
        piece = self.board[row][column]
        return piece == EMPTY or (piece != self.side and not is_straight)

    def player(self):
        return self.side - 1

    def actions(self):
        moves = []
        for row, pieces in enumerate(self.board):
            for column, piece in enumerate(pieces):
                if piece == self.side:
                    for slant in [-1, 0, 1]:
                        if self._can_enter(row + FORWARD[piece], column + slant, slant == 0):
                            moves.append((row * WIDTH + column) * 3 + slant + 1)
        return moves

    def result(self, move):
        square, slant = divmod(move, 3)
        row, column = divmod(square, WIDTH)
        board = [list(pieces) for pieces in self.board]
        board[row][column] = EMPTY
        board[row + FORWARD[self.side]][column + slant - 1] = self.side
        return Breakthrough(tuple(tuple(pieces) for pieces in board), WHITE + BLACK - self.side)

    def terminal(self):
        if WHITE in self.board[-1] or BLACK in self.board[0]:
            return True
        return not any(self.side in pieces for pieces in self.board)

    def utility(self, player):
        return -1 if player == self.player() else 1
