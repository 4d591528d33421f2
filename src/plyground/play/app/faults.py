"""What a page is told when a user's rules fail."""

import os
import re
from typing import Final

from plyground.game import RulesError
from plyground.game.faults import problem_of, users_line
from plyground.play.wording import sentence

_FOLDERS: Final = re.compile(rf"^.*?{re.escape(os.sep)}(?=[^{re.escape(os.sep)}]+? line \d+: )")


def fault_in_rules(error: Exception) -> str | None:
    """The message that `check` would give, or None if the rules are not at fault."""
    if isinstance(error, RulesError):
        return without_folders(sentence(error))
    if place := getattr(error, "compiled_place", None) or users_line(error):
        return without_folders(f"{place}: {problem_of(error)}. {error}".rstrip(". ") + ".")
    return None


def without_folders(message: str) -> str:
    """A visitor is told the name of the file at fault, and not where the host keeps it."""
    return _FOLDERS.sub("", message)
