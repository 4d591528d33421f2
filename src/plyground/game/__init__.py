"""What a game is: the contract, `@game`, a board with its history, and the errors."""

from plyground.game.board import Board, Move, Outcome
from plyground.game.contract import CHANCE, Action, State, game, traits
from plyground.game.errors import (
    IllegalMoveError,
    InputError,
    InvalidMoveError,
    InvalidPositionError,
    RulesError,
)

__all__ = [
    "CHANCE",
    "Action",
    "Board",
    "IllegalMoveError",
    "InputError",
    "InvalidMoveError",
    "InvalidPositionError",
    "Move",
    "Outcome",
    "RulesError",
    "State",
    "game",
    "traits",
]
