"""Turns Numba's pages of error text into the user's line and one reason."""

import linecache
import re
from pathlib import Path
from typing import Final

import numba

import plyground.native

_PLACE: Final = re.compile(r'File "(?P<file>[^"]+)", line (?P<line>\d+)')
_COLOUR: Final = re.compile(r"\x1b\[[0-9;]*m")
_PREAMBLE: Final = ("Failed in nopython", "- Resolution failure", "During:")
_NOT_THE_USERS: Final = (Path(numba.__file__).parent, Path(plyground.native.__file__).parents[1])


def explain(error: Exception) -> str:
    """The innermost line of the user's that the error names, and Numba's reason."""
    text = _COLOUR.sub("", str(error))
    lines = (line.strip() for line in text.splitlines())
    reason = next((line for line in lines if line and not line.startswith(_PREAMBLE)), repr(error))
    for place in _PLACE.finditer(text):
        path = Path(place["file"]).resolve()
        if not any(map(path.is_relative_to, _NOT_THE_USERS)):
            source = linecache.getline(str(path), int(place["line"])).strip()
            return f"{path.name} line {place['line']}, `{source}`: {reason}"
    return reason
