"""m,n,k on a dictionary of cells, with no bitboards and no shortcuts."""

import functools
import random
import string

from plyground import new_game


@functools.cache
def all_lines(columns, rows, length):
    return [
        frozenset(f"{string.ascii_lowercase[x + i * dx]}{y + i * dy + 1}" for i in range(length))
        for x in range(columns)
        for y in range(rows)
        for dx, dy in ((1, 0), (0, 1), (1, 1), (-1, 1))
        if 0 <= x + (length - 1) * dx < columns and y + (length - 1) * dy < rows
    ]


def has_line(stones, size):
    return any(line <= stones for line in all_lines(*size))


@functools.lru_cache(maxsize=10**6)
def value(mine, theirs, empty, size):
    if has_line(theirs, size):
        return -1
    best = -1 if empty else 0
    for cell in empty:
        best = max(best, -value(theirs, mine | {cell}, empty - {cell}, size))
        if best == 1:
            break
    return best


def value_of(board, size):
    moves = board.moves
    cells = frozenset(new_game(name_of(size)).legal_moves)
    return value(frozenset(moves[-2::-2]), frozenset(moves[::-2]), cells - set(moves), size)


def name_of(size):
    return "tictactoe:{},{},{}".format(*size)


def quiet_board(size, seed, plies):
    """A random game of up to so many plies, in which nobody has a line or a threat to make one."""
    board, dice = new_game(name_of(size)), random.Random(seed)
    for _ in range(plies):
        for move in dice.sample(board.legal_moves, len(board.legal_moves)):
            board.push(move)
            if board.legal_moves and not board.state.is_threatened():
                break
            board.pop()
    return board


def gaps(mine, theirs, size, count):
    """The empty cells of each open line that has so many."""
    lines = (line - mine for line in all_lines(*size) if line.isdisjoint(theirs))
    return [cells for cells in lines if len(cells) == count]


def wins_by_fours(mine, theirs, size, plies):
    """Whether the mover wins within the plies, making a four with every move but the last."""
    if gaps(mine, theirs, size, 1):
        return True
    blocks = set().union(*gaps(theirs, mine, size, 1))
    for cell in set().union(*gaps(mine, theirs, size, 2)) if plies > 1 else ():
        if blocks <= {cell}:
            reply = min(map(min, gaps(mine | {cell}, theirs, size, 1)))
            if wins_by_fours(mine | {cell}, theirs | {reply}, size, plies - 2):
                return True
    return False


def stones_of(board):
    return frozenset(board.moves[-2::-2]), frozenset(board.moves[::-2])


def shortest_win_by_fours(board, size, limit):
    lengths = range(1, limit + 1, 2)
    return next((n for n in lengths if wins_by_fours(*stones_of(board), size, n)), None)
