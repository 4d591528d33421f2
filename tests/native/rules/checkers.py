# English draughts. perft: 7, 49, 302, 1469, 7361, 36768, 179740, 845931, 3963680
from typing import NamedTuple

from plyground import game

START = tuple(
    (1 if r < 3 else -1 if r > 4 else 0) if (r + c) % 2 else 0 for r in range(8) for c in range(8)
)


def directions(piece):
    if abs(piece) == 2:
        return [(1, 1), (1, -1), (-1, 1), (-1, -1)]
    return [(piece, 1), (piece, -1)]


def inside(r, c):
    return 0 <= r < 8 and 0 <= c < 8


def jumps(board, piece, path, captured):
    r, c = divmod(path[-1], 8)
    found = []
    for dr, dc in directions(piece):
        if not inside(r + 2 * dr, c + 2 * dc):
            continue
        over, to = (r + dr) * 8 + c + dc, (r + 2 * dr) * 8 + c + 2 * dc
        if board[over] * piece < 0 and over not in captured and (board[to] == 0 or to == path[0]):
            longer = jumps(board, piece, path + [to], captured + [over])
            found.extend(longer or [path + [to]])
    return found


@game(repetitions=3, quiet_plies=80)
class Checkers(NamedTuple):
    """English draughts: captures are forced."""

    board: tuple = START
    turn: int = 0

    def player(self):
        return self.turn

    def paths(self):
        sign = 1 if self.turn == 0 else -1
        mine = [s for s in range(64) if self.board[s] * sign > 0]
        moves = []
        for s in mine:
            moves += jumps(self.board, self.board[s], [s], [])
        if moves:
            return moves
        for s in mine:
            r, c = divmod(s, 8)
            for dr, dc in directions(self.board[s]):
                if inside(r + dr, c + dc) and self.board[(r + dr) * 8 + c + dc] == 0:
                    moves.append([s, (r + dr) * 8 + c + dc])
        return moves

    def actions(self):
        return list(range(len(self.paths())))

    def result(self, action):
        path = self.paths()[action]
        board = list(self.board)
        piece, board[path[0]] = board[path[0]], 0
        for a, b in zip(path, path[1:]):
            if abs(a - b) > 9:
                board[(a + b) // 2] = 0
        if abs(piece) == 1 and path[-1] // 8 in (0, 7):
            piece *= 2
        board[path[-1]] = piece
        return Checkers(tuple(board), 1 - self.turn)

    def terminal(self):
        return not self.paths()

    def utility(self, player):
        return -1 if player == self.turn else 1

    def resets_clock(self, action):
        path = self.paths()[action]
        return abs(self.board[path[0]]) == 1 or abs(path[0] - path[1]) > 9

    def action_name(self, action):
        path = self.paths()[action]
        return ("x" if abs(path[0] - path[1]) > 9 else "-").join(str(s // 2 + 1) for s in path)

    def __str__(self):
        return "\n".join(
            " ".join(".bBWw"[p] for p in self.board[r * 8 : r * 8 + 8]) for r in range(8)
        )
