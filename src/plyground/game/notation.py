"""Moves and positions as text, through whichever text methods a game has."""

import numbers
import re
from collections.abc import Collection
from typing import Final, TypeAlias

from plyground.game.contract import State
from plyground.game.errors import (
    IllegalMoveError,
    InvalidMoveError,
    InvalidPositionError,
    listed,
    quoted,
)
from plyground.native import defines, optional

# A move is its name where the game names its actions, and otherwise the action's number.
Move: TypeAlias = str | int

_REMEMBERED_NAMES: Final = 100_000
# A name nearly always means the same action, and checking that saves naming all the others.
_last_meant: dict[tuple[type, str], int] = {}


@optional
def action_name(state: State, action: int) -> Move:
    """The move as people write it."""
    return action


@optional
def position_text(state: State) -> str:
    """The position on one line, as `from_text` reads it."""
    return repr(state)


@optional
def player_name(state: State, player: int) -> str:
    """What a side is called."""
    return f"Player {player + 1}"


@optional
def forced_pass(state: State) -> int | None:
    """The action that passes, if the side to move must. A move list may leave it out."""
    return None


@optional
def split_moves(state: State, text: str) -> list[str]:
    """The moves of a move list, one by one."""
    return text.replace(",", " ").split()


@optional
def normal_move(state: State, text: str) -> str:
    """The usual spelling of a move. Raises `InvalidMoveError` if it is no move of this game."""
    return text


def read_position(start: State, text: str) -> State:
    """The state that the text describes, in the game that has this first state."""
    rules = type(start)
    if not hasattr(start, "from_text"):
        raise InvalidPositionError(
            f"{rules.__name__} cannot read a position: give it the class method `from_text(text)`"
        )
    try:
        state: State = start.from_text(text)
    except InvalidPositionError:
        raise
    except (ValueError, LookupError, TypeError) as error:
        raise InvalidPositionError(f"{quoted(text)} is not a position: {error}") from error
    return state


def read_move(state: State, actions: Collection[int], move: object) -> int:
    """The one of `actions` that the move means, given as a name or as the action itself."""
    known = _last_meant.get((type(state), move)) if type(move) is str else None
    if known is not None and known in actions and action_name(state, known) == move:
        return known
    by_name = {str(action_name(state, action)): action for action in actions}
    choices = f"the legal moves are {listed(by_name)}" if by_name else "the game is over"
    if isinstance(move, numbers.Integral) and not isinstance(move, bool):
        if int(move) in by_name.values():
            return int(move)
        raise IllegalMoveError(f"{move} is not legal here; {choices}")
    if not isinstance(move, str):
        raise InvalidMoveError(f"{quoted(move)} is not a move; {choices}")
    try:
        text = normal_move(state, move.strip())
    except InvalidMoveError as error:
        raise InvalidMoveError(f"{error}; {choices}") from None
    if text in by_name:
        if len(_last_meant) < _REMEMBERED_NAMES:
            _last_meant[type(state), text] = by_name[text]
        return by_name[text]
    alike = [action for name, action in by_name.items() if name.casefold() == text.casefold()]
    if len(alike) == 1:
        return alike[0]
    if not text or not (defines(state, "action_name") or re.fullmatch(r"-?\d+", text)):
        raise InvalidMoveError(f"{quoted(move)} is not a move; {choices}")
    raise IllegalMoveError(f"{quoted(text)} is not legal here; {choices}")
