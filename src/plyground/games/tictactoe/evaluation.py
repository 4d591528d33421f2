"""Which evaluator a board gets: learned shapes for five in a row, and else a count of windows."""

from pathlib import Path
from typing import Final, TypeGuard

from plyground.game import InputError
from plyground.games.family import on_use
from plyground.games.tictactoe.rules import Large, TicTacToe
from plyground.games.tictactoe.windows import open_windows
from plyground.search.evaluator import Evaluator

GOMOKU_LENGTH: Final = 5
_WEIGHTS: Final = f"{__package__}.weights"


def _has_shapes(state: TicTacToe) -> TypeGuard[Large]:
    return isinstance(state, Large) and state.length == GOMOKU_LENGTH


def require_shapes(state: TicTacToe) -> Large:
    """The state, if its board is one that has weights."""
    if not _has_shapes(state):
        raise InputError("only five in a row on a large board has weights, as `gomoku` does")
    return state


def evaluator_for(state: TicTacToe) -> Evaluator:
    """The best evaluator for boards of this size."""
    judge: Evaluator = (
        on_use(_WEIGHTS, "shipped_shapes")() if _has_shapes(state) else open_windows(state)
    )
    return judge


def evaluator_in_file(state: TicTacToe, path: Path) -> Evaluator:
    """The evaluator in a file that `train` wrote."""
    require_shapes(state)
    judge: Evaluator = on_use(_WEIGHTS, "read_shapes")(path)
    return judge
