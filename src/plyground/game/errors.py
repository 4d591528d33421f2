"""Errors that a user can put right, and how to report one that a user's own code raises."""

import re
import traceback
from collections.abc import Iterable
from pathlib import Path
from typing import Final

from plyground.native.source import is_library

_LONGEST_QUOTE: Final = 80
_LONGEST_LIST: Final = 40
_PACKAGE: Final = Path(__file__).parents[1]
# What to write, by a pattern in the message of an error that newcomers often meet.
_ADVICE: Final = {
    r"(__new__|__init__)\(\) (takes|got an unexpected)|unexpected field": (
        "a field needs a type to count as one, as in `turn: int = 0`"
    ),
    r"can't set attribute|cannot assign to field|does not support item assignment": (
        "a state never changes, so build a new one and return it"
    ),
}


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


def problem_of(error: Exception) -> str:
    """What to say of an error that the rules raise, with advice if it is a common one."""
    advice = (text for sign, text in _ADVICE.items() if re.search(sign, str(error)))
    return "; ".join([f"the rules raise {type(error).__name__}", *advice])


def users_line(error: BaseException) -> str | None:
    """The innermost frame in a file of the user's own."""
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        path = Path(frame.f_code.co_filename)
        if is_users_file(frame.f_globals.get("__name__"), path):
            return f"{path} line {line}"
    return None


def is_users_file(module_name: str | None, path: Path) -> bool:
    """Whether a module is neither Python's, nor ours, nor an installed package's."""
    installed = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    return not (installed or is_library(module_name) or path.is_relative_to(_PACKAGE))
