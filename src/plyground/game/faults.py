"""An error that a user's code raises: where it is, and what to say of it."""

import re
import traceback
from pathlib import Path
from typing import Final

from plyground.native.source import is_library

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


def problem_of(error: Exception) -> str:
    """What to say of an error that the rules raise, with advice if it is a common one."""
    advice = (text for sign, text in _ADVICE.items() if re.search(sign, str(error)))
    return "; ".join([f"the rules raise {type(error).__name__}", *advice])


def users_line(error: BaseException) -> str | None:
    """The innermost frame in a file of the user's own."""
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        path = Path(frame.f_code.co_filename)
        if is_users(frame.f_globals.get("__name__"), path):
            return f"{path} line {line}"
    return None


def is_users(module_name: str | None, path: Path) -> bool:
    """Whether a module is neither Python's, nor ours, nor an installed package's."""
    installed = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    return not (installed or is_library(module_name) or path.is_relative_to(_PACKAGE))
