"""Reversi boards as NumPy matrices: 0 is empty, -1 Black and 1 White. Row 0 is row 1."""

import functools
from collections.abc import Callable, Hashable
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plyground.game import Board, InvalidPositionError
from plyground.game.errors import quoted
from plyground.native import Words, compiled, compiling_is_on, new_words, wrap

from .bitboards import SQUARES, WIDTH
from .notation import BLACK, MOVE_NAMES, WHITE
from .rules import Reversi, Reversi6

EMPTY_CELL, BLACK_CELL, WHITE_CELL = 0, -1, 1

_RULES: Final = {(rules.SIZE, rules.SIZE): rules for rules in (Reversi, Reversi6)}
_TURNS: Final = {BLACK_CELL: BLACK, WHITE_CELL: WHITE, "black": BLACK, "white": WHITE}


class Successors(NamedTuple):
    """The legal moves, and as `boards[i]` the matrix after `moves[i]`."""

    moves: list[str]
    boards: NDArray[np.int8]


def to_matrix(board: Board | Reversi) -> NDArray[np.int8]:
    """The discs as a square matrix."""
    state = _state_of(board)
    matrix: NDArray[np.int8] = _matrices(np.array([state.discs], "<i8"), state.SIZE)[0]
    return matrix


def from_matrix(matrix: ArrayLike, turn: int | str = BLACK_CELL) -> Board:
    """The board for an 8x8 or 6x6 matrix. `turn` is -1 or "black", 1 or "white"."""
    try:
        cells = np.asarray(matrix)
    except ValueError as error:
        raise InvalidPositionError("a Reversi matrix has rows of one length") from error
    if cells.dtype.kind == "V":
        raise InvalidPositionError("a Reversi matrix holds numbers, not records")
    if cells.shape not in _RULES:
        raise InvalidPositionError(f"a Reversi matrix is 8x8 or 6x6, not of shape {cells.shape}")
    name = turn.lower() if isinstance(turn, str) else turn
    side = _TURNS.get(name) if isinstance(name, Hashable) else None
    if side is None:
        raise InvalidPositionError(f"turn is -1 or 'black', 1 or 'white', not {quoted(turn)}")
    discs = np.stack([cells == BLACK_CELL, cells == WHITE_CELL])
    if np.count_nonzero(discs) != np.count_nonzero(cells != EMPTY_CELL):
        raise InvalidPositionError(
            "a Reversi matrix holds only 0 (empty), -1 (Black) and 1 (White)"
        )
    rows = np.packbits(discs, axis=-1, bitorder="little")
    black, white = (int.from_bytes(colour.tobytes(), "little") for colour in rows)
    return Board(_RULES[cells.shape].from_discs(wrap(black), wrap(white), side))


def successors(board: Board | Reversi) -> Successors:
    """Every legal move with its next board. A finished game has none, and a pass is one."""
    state = _state_of(board)
    # For each move, Black's discs and White's; then the moves' actions.
    found = np.empty(3 * SQUARES, "<i8")
    count = _lister(state.SIZE, compiling_is_on())(state, found.data.cast("B").cast("q"))
    moves = [MOVE_NAMES[action] for action in found[2 * SQUARES : 2 * SQUARES + count].tolist()]
    return Successors(moves, _matrices(found[: 2 * count], state.SIZE))


@functools.cache
def _lister(size: int, compiling: bool) -> Callable[[Reversi, Words], int]:
    example = _RULES[size, size]()
    return compiled(_list_successors, example, new_words(1)) if compiling else _list_successors


def _list_successors(state: Reversi, found: Words) -> int:
    count = 0
    if not state.terminal():
        for action in state.actions():
            found[2 * count], found[2 * count + 1] = state.result(action).discs
            found[2 * SQUARES + count] = action
            count += 1
    return count


def _matrices(discs: NDArray[np.int64], size: int) -> NDArray[np.int8]:
    bits = np.unpackbits(discs.view(np.uint8), bitorder="little").view(np.int8)
    cells = bits.reshape(-1, 2, WIDTH, WIDTH)[..., :size, :size]
    return cells[:, WHITE] - cells[:, BLACK]


def _state_of(board: Board | Reversi) -> Reversi:
    state = board.state if isinstance(board, Board) else board
    if not isinstance(state, Reversi):
        raise InvalidPositionError(f"{quoted(board)} is not a Reversi board")
    return state
