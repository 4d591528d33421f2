"""Tic-tac-toe on any board up to 20x20, gomoku included."""

import re
from typing import Final

from plyground.game.errors import InputError, quoted
from plyground.games.family import Family, on_use
from plyground.games.tictactoe import openings, vocabulary  # noqa: F401 - they register
from plyground.games.tictactoe.evaluation import GOMOKU_LENGTH, evaluator_for, evaluator_in_file
from plyground.games.tictactoe.formats import PSQ
from plyground.games.tictactoe.look import TicTacToeLook
from plyground.games.tictactoe.rules import TicTacToe, empty_board
from plyground.games.tictactoe.windows import open_windows
from plyground.search.evaluator import best_evaluator, evaluator_in, textbook_evaluator

__all__ = ["FAMILY", "TicTacToe", "empty_board"]

_USUAL_SIZES: Final = {"tictactoe": "3", "tic-tac-toe": "3", "gomoku": "15"}
_SIZE: Final = re.compile(r"(\d{1,4})(?:[,x](\d{1,4})(?:[,x](\d{1,4}))?)?")
# Unless a length is given, a board up to this size takes four in a row, and a larger one five.
_LARGEST_FOR_FOUR: Final = 7


def _start(name: str) -> TicTacToe | None:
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


FAMILY: Final = Family(
    (TicTacToe,),
    ("tictactoe", "tictactoe:5,5,4", "gomoku"),
    _start,
    {},
    (PSQ,),
    learner=on_use(f"{__name__}.training", "GomokuLearner"),
    look=TicTacToeLook,
    guesses={"tictactoe": 0, "gomoku": -1, "gomoku:20": -2},
)

best_evaluator.register(TicTacToe, evaluator_for)
# The shapes' weights hold only for a search that follows fours past its horizon.
textbook_evaluator.register(TicTacToe, open_windows)
evaluator_in.register(TicTacToe, evaluator_in_file)
