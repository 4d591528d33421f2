from dataclasses import dataclass

from plyground import game

N = 6
EMPTY, BLACK, WHITE = -1, 0, 1
DIRECTIONS = [(dr, dc) for dr in (-1, 0, 1) for dc in (-1, 0, 1) if dr or dc]
PASS = ((-1, -1), (-1, -1))

EDGE = (EMPTY,) + (BLACK,) * (N - 2) + (EMPTY,)
MIDDLE = (WHITE,) + (EMPTY,) * (N - 2) + (WHITE,)
START = (EDGE,) + (MIDDLE,) * (N - 2) + (EDGE,)


def on_board(r, c):
    return 0 <= r < N and 0 <= c < N


def ray(r, c, dr, dc):
    r, c = r + dr, c + dc
    while on_board(r, c):
        yield r, c
        r, c = r + dr, c + dc


def connected(cells):
    todo = [min(cells)]
    seen = set(todo)
    while todo:
        r, c = todo.pop()
        for dr, dc in DIRECTIONS:
            neighbour = (r + dr, c + dc)
            if neighbour in cells and neighbour not in seen:
                seen.add(neighbour)
                todo.append(neighbour)
    return len(seen) == len(cells)


@game(repetitions=3)
@dataclass(frozen=True)
class LinesOfAction:
    """Move as far as there are pieces on the line, and join all of yours up."""

    board: tuple = START
    turn: int = BLACK

    def pieces(self, side):
        return {
            (r, c) for r, row in enumerate(self.board) for c, cell in enumerate(row) if cell == side
        }

    def moves_from(self, r, c):
        for dr, dc in DIRECTIONS:
            ahead = list(ray(r, c, dr, dc))
            behind = list(ray(r, c, -dr, -dc))
            distance = 1 + sum(self.board[y][x] != EMPTY for y, x in ahead + behind)
            if distance > len(ahead):
                continue
            *between, (tr, tc) = ahead[:distance]
            if self.board[tr][tc] == self.turn:
                continue
            if not any(self.board[y][x] == 1 - self.turn for y, x in between):
                yield tr, tc

    def winner(self):
        # If a move joins both sides, the mover wins.
        for side in (1 - self.turn, self.turn):
            if connected(self.pieces(side)):
                return side
        return None

    def player(self):
        return self.turn

    def actions(self):
        moves = [
            (start, end)
            for start in sorted(self.pieces(self.turn))
            for end in self.moves_from(*start)
        ]
        return moves or [PASS]

    def result(self, move):
        if move == PASS:
            return LinesOfAction(self.board, 1 - self.turn)
        (r, c), (tr, tc) = move
        grid = [list(row) for row in self.board]
        grid[r][c], grid[tr][tc] = EMPTY, self.turn
        return LinesOfAction(tuple(map(tuple, grid)), 1 - self.turn)

    def terminal(self):
        return self.winner() is not None

    def utility(self, player):
        return 1 if self.winner() == player else -1

    def action_name(self, move):
        if move == PASS:
            return "pass"
        return "-".join(f"{'abcdef'[c]}{r + 1}" for r, c in move)

    def __str__(self):
        return "\n".join(" ".join("bw."[cell] for cell in row) for row in reversed(self.board))
