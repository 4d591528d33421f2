"""Atari Go: the first capture wins. No passing and no suicide; if you can't move, you lose."""

from dataclasses import dataclass, replace

from plyground import game

N = 5
EMPTY, BLACK, WHITE = 0, 1, 2


def adjacent(p):
    y, x = divmod(p, N)
    if x > 0:
        yield p - 1
    if x < N - 1:
        yield p + 1
    if y > 0:
        yield p - N
    if y < N - 1:
        yield p + N


def group_and_liberties(board, start):
    colour = board[start]
    group, liberties = {start}, set()
    frontier = [start]
    while frontier:
        p = frontier.pop()
        for q in adjacent(p):
            if board[q] == EMPTY:
                liberties.add(q)
            elif board[q] == colour and q not in group:
                group.add(q)
                frontier.append(q)
    return group, liberties


@game
@dataclass(frozen=True)
class AtariGo:
    board: tuple[int, ...] = (EMPTY,) * (N * N)
    to_play: int = BLACK
    captured: int = 0

    @property
    def opponent(self) -> int:
        return BLACK + WHITE - self.to_play

    def place(self, p):
        board = list(self.board)
        board[p] = self.to_play
        dead = set()
        for q in adjacent(p):
            if board[q] == self.opponent:
                group, liberties = group_and_liberties(board, q)
                if not liberties:
                    dead |= group
        for q in dead:
            board[q] = EMPTY
        return board, len(dead)

    def is_legal(self, p) -> bool:
        if self.board[p] != EMPTY:
            return False
        board, _ = self.place(p)
        _, liberties = group_and_liberties(board, p)
        return len(liberties) > 0

    def player(self):
        return self.to_play - 1

    def actions(self):
        return [p for p in range(N * N) if self.is_legal(p)]

    def result(self, p):
        board, taken = self.place(p)
        return replace(self, board=tuple(board), to_play=self.opponent, captured=taken)

    def terminal(self):
        return self.captured > 0 or not any(self.is_legal(p) for p in range(N * N))

    def utility(self, player):
        return -1 if player == self.player() else 1

    def action_name(self, p):
        return f"{'abcdefghj'[p % N]}{p // N + 1}"

    def __str__(self):
        return "\n".join(
            " ".join(".XO"[v] for v in self.board[y * N : (y + 1) * N]) for y in range(N)
        )
