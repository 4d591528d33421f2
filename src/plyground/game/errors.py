"""Errors that a user can put right. Each message names the cause."""

from collections.abc import Iterable
from typing import Final

_LONGEST_QUOTE: Final = 80
_LONGEST_LIST: Final = 40


class InputError(ValueError):
    """A name, an option, a file or a request that cannot be used."""


class InvalidMoveError(InputError):
    """Text that is not a move of this game."""


class IllegalMoveError(InputError):
    """A move that cannot be played in this position."""


class InvalidPositionError(InputError):
    """Text or a matrix that is not a position of this game."""


class RulesError(InputError):
    """Rules that break the contract, or a limit of the search."""


def quoted(value: object) -> str:
    """A user's input for a message: short, and with control characters escaped."""
    text = repr(value)
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"


def listed(choices: Iterable[object]) -> str:
    """The valid choices for a message."""
    names = [str(choice) for choice in choices]
    return ", ".join(names[:_LONGEST_LIST]) + (", …" if len(names) > _LONGEST_LIST else "")
