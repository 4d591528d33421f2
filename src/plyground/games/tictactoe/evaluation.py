"""Which evaluator a board gets: learned shapes for five in a row, and else a count of windows."""

from pathlib import Path
from typing import Final, TypeGuard

from plyground.game import InputError
from plyground.search.evaluator import Evaluator

from .rules import Large, TicTacToe
from .windows import open_windows

GOMOKU_LENGTH: Final = 5


def _has_shapes(state: TicTacToe) -> TypeGuard[Large]:
    return isinstance(state, Large) and state.length == GOMOKU_LENGTH


def require_shapes(state: TicTacToe) -> Large:
    """The state, if its board is one that has weights."""
    if not _has_shapes(state):
        raise InputError("only five in a row on a large board has weights, as `gomoku` does")
    return state


def evaluator_for(state: TicTacToe) -> Evaluator:
    """The best evaluator for boards of this size."""
    if not _has_shapes(state):
        return open_windows(state)
    from .weights import shipped_shapes

    return shipped_shapes()


def evaluator_in_file(state: TicTacToe, path: Path) -> Evaluator:
    """The evaluator in a file that `train` wrote."""
    from .weights import read_shapes

    require_shapes(state)
    return read_shapes(path)
