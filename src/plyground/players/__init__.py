"""Who chooses a move. A player is any callable from a board to a move.

It may also have the optional members below, which matches and sessions use if they are there.
"""

from collections.abc import Callable
from typing import TypeAlias

from plyground.game import Board, IllegalMoveError, InputError, InvalidMoveError, Move

Player: TypeAlias = Callable[[Board], Move]


class ResignationError(InputError):
    """A player raises it in place of a move, to give the game up."""


def new_game(player: Player, seed: int) -> None:
    """A game begins. A player that varies seeds its random choices with this."""
    if ties := getattr(player, "ties", None):
        ties.seed(seed)
    _tell(player, "new_game", seed)


def set_clock(player: Player, seconds_left: float, increment: float) -> None:
    """The player is about to move, with this much on its clock."""
    _tell(player, "set_clock", seconds_left, increment)


def game_over(player: Player, board: Board, side: int) -> None:
    """The game on the board has ended, and the player had this side."""
    _tell(player, "game_over", board, side)


def opponent_resigned(player: Player) -> None:
    """The player has won, although the game on the board is not over."""
    _tell(player, "opponent_resigned")


def close(player: Player) -> None:
    """Play is over for now. A player ends any program that it started, and may start it again."""
    _tell(player, "close")


def _tell(player: Player, method: str, *arguments: object) -> None:
    if callable(found := getattr(player, method, None)):
        found(*arguments)


class Human:
    """A person's seat. Interfaces ask in their own way. Called directly, it uses `input`."""

    def __call__(self, board: Board) -> Move:
        print(board)
        while True:
            try:
                return board.name_of(board.action_of(input("Your move: ")))
            except (InvalidMoveError, IllegalMoveError) as error:
                print(error)
