"""Tic-tac-toe on any board up to 20x20, gomoku included."""

__numba__ = True

import functools
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, Final

from plyground import Declaration, Evaluator, InputError, PgnDialect, Vocabulary
from plyground.game.errors import quoted

from .formats import PLAYOK_PGN, PSQ
from .presentation import TicTacToePresentation
from .rules import GOMOKU_LENGTH, Large, TicTacToe, empty_board, symmetric_key
from .windows import open_windows

__all__ = ["TicTacToe", "TicTacToeDeclaration", "empty_board"]

_USUAL_SIZES: Final = {"tictactoe": "3", "tic-tac-toe": "3", "gomoku": "15"}
_SIZE: Final = re.compile(r"(\d{1,4})(?:[,x](\d{1,4})(?:[,x](\d{1,4}))?)?")
# Unless a length is given, a board up to this size takes four in a row, and a larger one five.
_LARGEST_FOR_FOUR: Final = 7


class TicTacToeDeclaration(Declaration):
    """Tic-tac-toe has any size of board, and gomoku has learned weights and Gomocup's files."""

    rules = TicTacToe
    variants = {
        "tictactoe": empty_board(3, 3, 3),
        "tictactoe:5,5,4": empty_board(5, 5, 4),
        "gomoku": empty_board(15, 15, GOMOKU_LENGTH),
    }
    guesses = {"tictactoe": 0, "gomoku": -1, "gomoku:20": -2}
    presentation = TicTacToePresentation
    formats = (PSQ,)

    def start(self, name: str) -> TicTacToe | None:
        game, colon, size = name.replace(" ", "").partition(":")
        if game not in _USUAL_SIZES:
            return None
        found = _SIZE.fullmatch(size if colon else _USUAL_SIZES[game])
        if found is None:
            raise InputError(
                f"{quoted(size)} is not a size; write columns,rows,line as in {game}:5,5,4"
            )
        columns, rows = int(found[1]), int(found[2] or found[1])
        longest = max(columns, rows)
        is_long = game == "gomoku" or longest > _LARGEST_FOR_FOUR
        usual = GOMOKU_LENGTH if is_long else min(longest, GOMOKU_LENGTH - 1)
        return empty_board(columns, rows, int(found[3] or usual))

    def start_of(self, state: TicTacToe) -> TicTacToe:
        return state.first_state()

    def evaluator(self, state: TicTacToe) -> Evaluator:
        if not _has_shapes(state):
            return open_windows(state)
        from .weights import SHIPPED_FILE, WEIGHTS

        return WEIGHTS.shipped(SHIPPED_FILE)

    def textbook_evaluator(self, state: TicTacToe) -> Evaluator:
        # The shapes' weights hold only for a search that follows fours past its horizon.
        return open_windows(state)

    def read_evaluator(self, state: TicTacToe, path: Path) -> Evaluator:
        from .weights import WEIGHTS

        _require_shapes(state)
        return WEIGHTS.read(path)

    def key_function(self, state: TicTacToe) -> Callable[[Large], int] | None:
        # A small board's `table_key` knows its mirror images.
        return symmetric_key if isinstance(state, Large) else None

    def pgn_dialect(self, start: TicTacToe) -> PgnDialect:
        return PLAYOK_PGN

    def vocabulary(self, state: TicTacToe) -> Vocabulary:
        return _cells_of(state.columns, state.rows, state.length)

    def model(self, start: TicTacToe) -> Any:
        from .model import GomokuModel

        _require_shapes(start)
        return GomokuModel(start)


def _has_shapes(state: TicTacToe) -> bool:
    return isinstance(state, Large) and state.length == GOMOKU_LENGTH


def _require_shapes(state: TicTacToe) -> None:
    if not _has_shapes(state):
        raise InputError("only five in a row on a large board has weights, as `gomoku` does")


@functools.cache
def _cells_of(columns: int, rows: int, length: int) -> Vocabulary:
    board = empty_board(columns, rows, length)
    return Vocabulary.of(board, board.actions())
