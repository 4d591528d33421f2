"""The names of openings."""

import functools
import re
from collections.abc import Mapping
from typing import Any, Final, NamedTuple, cast

from plyground.explorer.keys import key_of
from plyground.game import Board, InputError, State
from plyground.game.declaration import declaration_of
from plyground.game.errors import listed, quoted

# No opening with a name is longer.
_MOST_PLIES: Final = 20


class NamedOpenings(NamedTuple):
    """A game's openings."""

    start: State
    lines: Mapping[str, str]  # the moves, by name


def named_openings(state: State) -> NamedOpenings | None:
    """The openings that have names in the state's game."""
    return declaration_of(state).openings(state)


_names_by_key: dict[type, dict[int, str]] = {}


def name_of(state: State) -> str | None:
    """What this very position is called, however it was reached and whichever way it is turned."""
    known = named_openings(state)
    return None if known is None or state == known.start else _looked_up(cast(Any, state))


# The app asks about the same positions after every move.
@functools.lru_cache(maxsize=1 << 14)
def _looked_up(state: Any) -> str | None:
    if type(state) not in _names_by_key and (known := named_openings(state)):
        ends = {name: Board(known.start, line).state for name, line in known.lines.items()}
        _names_by_key[type(state)] = {key_of(end): name for name, end in ends.items()}
    return _names_by_key[type(state)].get(key_of(state))


def opening_name(board: Board) -> str | None:
    """The name of the last position of the game that has one."""
    if named_openings(board.state) is None:
        return None
    return next(filter(None, map(name_of, reversed(board.states[: _MOST_PLIES + 1]))), None)


def _folded(name: str) -> str:
    return re.sub(r"\W|\bopening\b", "", name.casefold())


def named_opening(start: State, name: str) -> Board:
    """The board after the opening of this name, in any letter case."""
    known = named_openings(start)
    for each, line in known.lines.items() if known else ():
        if _folded(each) == _folded(name):
            return Board(start, line)
    names = sorted(known.lines) if known else []
    alike = [each for each in names if _folded(each)[0] == _folded(name)[:1]] or names
    raise InputError(f"unknown opening {quoted(name)}; choose {listed(['balanced', *alike])}")
