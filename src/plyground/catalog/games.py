"""Games by name."""

import contextlib
import functools
import importlib
import itertools
import logging
import os
import pkgutil
import re
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType
from typing import Final

import plyground.games
from plyground.catalog import user_files
from plyground.game import Board, InputError, Move, State
from plyground.game.contract import is_game
from plyground.game.declaration import Declaration, declaration_of
from plyground.game.errors import listed, quoted
from plyground.game.parameters import parameters_of, read_parameters, start_with, written
from plyground.records.format import plain_spelling
from plyground.records.guessing import names_squares
from plyground.records.list_lines import parse_moves, split_position

_GAME_MARK: Final = re.compile(rb"^\s*@(?:\w+\.)?game\b", re.MULTILINE)
_TRIED_ACTIONS: Final = 8

log = logging.getLogger(__name__)
_variants: dict[type, dict[str, tuple[dict[str, object], State]]] = {}


@functools.cache
def shipped_games() -> tuple[Declaration, ...]:
    """The declaration of each folder in `games`."""
    folders = pkgutil.iter_modules(plyground.games.__path__, "plyground.games.")
    modules = (importlib.import_module(folder.name) for folder in folders if folder.ispkg)
    return tuple(declaration_of(_rules_in(module)[0]) for module in modules)


def shipped_game(name: str) -> Declaration | None:
    """The shipped game that has a variant of this name, if any."""
    name = name.strip().lower()
    return next((each for each in shipped_games() if each.start(name) is not None), None)


def _rules_in(module: ModuleType) -> list[type]:
    return [value for value in vars(module).values() if is_game(value)]


def new_game(
    name: str | os.PathLike[str], *, position: str | None = None, moves: str | Iterable[Move] = ()
) -> Board:
    """A board for a game such as "reversi" or "rules.py": from a position, after some moves.

    "rules.py,goal=30" gives a field of your game another first value.
    """
    state = _start(os.fspath(name).strip())
    return board_of(state, position, moves)


def board_of(start: State, position: str | None, moves: str | Iterable[Move]) -> Board:
    """A board from a position and moves as a move list spells them. The position may have moves."""
    state, first = (start, "") if position is None else split_position(start, position)
    board = Board(state)
    for each in (first, moves):
        is_text = isinstance(each, str) and each and names_squares(start)
        line = parse_moves(start, plain_spelling(str(each))) if is_text else None
        # Here a word is no opening's name, but a mistake.
        board.push_all(line.moves if line and not line.name else each)
    return board


def games_in(reference: str) -> list[str]:
    """Every game in a folder's files, as it is named. Anything but a folder stands for itself."""
    if not reference or not (folder := Path(reference).expanduser()).is_dir():
        return [reference]
    found = []
    # Only files that say `@game` are run, since the others may be scripts.
    for path in sorted(path for path in folder.glob("[!.]*.py") if _is_marked(path)):
        module = user_files.load_module(path)
        games = [key for key, value in vars(module).items() if is_game(value)]
        own = [key for key in games if vars(module)[key].__module__ == module.__name__]
        found += [str(path)] if len(own) == 1 else [f"{path}:{key}" for key in own]
    if not found:
        raise InputError(f"no file in the folder {folder} has a class marked @game")
    return found


def _is_marked(path: Path) -> bool:
    return path.is_file() and bool(_GAME_MARK.search(path.read_bytes()))


def _start(name: str) -> State:
    if user_files.names_a_file(name):
        return _users_start(name)
    for game in shipped_games():
        if (state := game.start(name.lower())) is not None:
            return state
    names = [name for game in shipped_games() for name in game.variants]
    raise InputError(
        f"unknown game {quoted(name)}; choose {listed(names)} or a file of rules (.py)"
    )


def _users_start(reference: str) -> State:
    reference, parameters = user_files.split_parameters(reference)
    path, name = user_files.split_reference(reference)
    module = user_files.load_module(path)
    games = {key: value for key, value in vars(module).items() if is_game(value)}
    own = [key for key, rules in games.items() if rules.__module__ == module.__name__] or list(
        games
    )
    if not games:
        raise InputError(f"{path} has no class marked @game")
    if name not in games and (name or len(own) > 1):
        raise InputError(f"say which game of {path}: {listed(f'{path}:{key}' for key in own)}")
    rules = games[name or own[0]]
    _warn_of_lost_parameters(rules, parameters)
    start = start_with(rules, read_parameters(rules, parameters))
    if parameters and (values := parameters_of(start)):
        _variants.setdefault(rules, {})[written(values)] = values, start
    return start


def variant_of(state: State) -> State | None:
    """Of the starts that were asked for with parameters, the one that the state has most of."""
    fitting = [
        (values, start)
        for values, start in list(_variants.get(type(state), {}).values())
        if all(getattr(state, name) == value for name, value in values.items())
    ]
    return max(fitting, key=lambda each: len(each[0]))[1] if fitting else None


@functools.lru_cache(maxsize=64)
def _warn_of_lost_parameters(rules: type, parameters: str) -> None:
    """A `result` that builds its state from only some fields resets the others."""

    def children(state: State) -> list[State]:
        return list(map(state.result, itertools.islice(state.actions(), _TRIED_ACTIONS)))

    values = read_parameters(rules, parameters)
    # Whatever else is wrong with the rules is reported where they are played.
    with contextlib.suppress(Exception):
        for name, value in values.items():
            default = getattr(usual := rules(), name)
            after = [*children(usual), *children(start_with(rules, values))]
            if value != default and all(getattr(each, name) == default for each in after):
                log.warning(
                    "The first move puts %s back to %s. To keep it, have `result` pass it on.",
                    name,
                    quoted(default),
                )
