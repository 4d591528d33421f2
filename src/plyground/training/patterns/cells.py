"""Finds a game's cells: the parts of its state that each hold one of a few symbols.

A small number is a cell. So is one bit of a bitboard, with the same bit of the bitboards that go
with it. Nothing is known of the fields but how they behave in random games.
"""

import itertools
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.native.bits import WORD_BITS
from plyground.training.patterns.random_games import RandomGames

Integers = NDArray[np.int64]

MOST_PLANES: Final = 4
_LARGEST_FLOAT: Final = 1e12
_MOST_CHANGE_IF_SWAPPED: Final = 0.5
_MOST_VALUES: Final = 256
# A number with more values than this is a count or a set of bits, and not a kind of piece.
MOST_KINDS: Final = 16
_LEAST_WIDE_RANGE: Final = 1 << 20
# Adding to a count carries about every other time, and setting a bit never does.
_LEAST_SHARE_WITHOUT_CARRY: Final = 0.95
_COMPARED_MOVES: Final = 500


class Cell(NamedTuple):
    """Where a cell is in the state's numbers, and what it held in each sampled position."""

    words: tuple[int, ...]
    bit: int | None  # None for a whole number
    raws: NDArray[np.uint8]  # the bits, or the number's place in its range
    size: int  # of the range of `raws`
    low: int = 0
    shift: int = 0


def swapped_words(games: RandomGames) -> Integers:
    """For each number, the one that takes its place on the second player's turn.

    Many rules keep `mine` and `theirs`. Swapped back, a move changes little of them.
    """
    moves = games.moves
    moves = moves[(games.players[moves] == 0) & (games.players[moves + 1] == 1)]
    moves = moves[:: max(1, len(moves) // _COMPARED_MOVES)]
    before, after = (games.numbers[at].view(np.uint64) for at in (moves, moves + 1))
    # By two numbers: how many bits differ between the one before a move and the other after it.
    changes = np.array([np.bitwise_count(it ^ after.T).sum(1, np.int64) for it in before.T])
    kept = np.diag(changes)
    swapping, keeping = changes + changes.T, kept[:, np.newaxis] + kept
    pairs = np.argwhere(swapping < _MOST_CHANGE_IF_SWAPPED * keeping).tolist()
    source = np.arange(len(kept))
    for one, other in sorted(pairs, key=lambda pair: swapping[*pair]):
        if source[one] == one and source[other] == other:
            source[one], source[other] = other, one
    return source


def find_cells(numbers: Integers, players: Integers) -> list[Cell]:
    """The cells of positions whose numbers have been swapped back."""
    varying = [word for word, column in enumerate(numbers.T) if column.min() < column.max()]
    boards = [word for word in varying if _is_bitboard(numbers[:, word])]
    cells = [_number_cell(word, numbers[:, word]) for word in varying if word not in boards]
    for words in _planes(numbers, boards):
        planes = numbers[:, words]
        used = int(np.bitwise_or.reduce(planes ^ planes[0], axis=None))
        for bit in range(WORD_BITS):
            if used >> bit & 1:
                raws = (planes >> bit & 1) @ (1 << np.arange(len(words)))
                cells.append(Cell(tuple(words), bit, raws.astype(np.uint8), 1 << len(words)))
    # The output layer knows whose turn it is, and a cell that says no more would change each ply.
    turns = [players == player for player in np.unique(players)]
    return [cell for cell in cells if any(np.ptp(cell.raws[turn]) for turn in turns)] or cells


def _is_bitboard(column: Integers) -> bool:
    if _is_float(column):
        return False
    if int(column.max()) - int(column.min()) >= _LEAST_WIDE_RANGE:
        return True
    if column.min() < 0 or len(np.unique(column)) <= MOST_KINDS:
        return False
    before, after = column[:-1], column[1:]
    is_move = (before != after) & (after != column[0])
    has_no_carry = (before ^ after) == abs(after - before)
    return bool(is_move.any() and has_no_carry[is_move].mean() >= _LEAST_SHARE_WITHOUT_CARRY)


def _is_float(column: Integers) -> bool:
    """Whether every number, read as a float's bits, is 0 or of an ordinary size."""
    sizes = abs(column[column != 0].view(np.float64))
    return bool(((sizes > 1 / _LARGEST_FLOAT) & (sizes < _LARGEST_FLOAT)).all())


def _planes(numbers: Integers, boards: list[int]) -> list[list[int]]:
    """The bitboards in groups of the same squares: none overlap, or one holds another."""
    groups: list[list[int]] = []
    for word in boards:
        for group in groups:
            if len(group) < MOST_PLANES and _is_same_board(numbers[:, word], numbers[:, group]):
                group.append(word)
                break
        else:
            groups.append([word])
    return groups


def _is_same_board(column: Integers, group: Integers) -> bool:
    union = np.bitwise_or.reduce(group, axis=1)
    shared = column & union
    uses_same_bits = np.bitwise_or.reduce(column) & np.bitwise_or.reduce(union)
    return bool(uses_same_bits) and (
        not shared.any() or (shared == column).all() or (shared == union).all()
    )


def _number_cell(word: int, column: Integers) -> Cell:
    low, high = int(column.min()), int(column.max())
    shift = next(
        bits for bits in itertools.count() if (high >> bits) - (low >> bits) < _MOST_VALUES
    )
    raws = (column >> shift) - (low >> shift)
    return Cell((word,), None, raws.astype(np.uint8), int(raws.max()) + 1, low >> shift, shift)
