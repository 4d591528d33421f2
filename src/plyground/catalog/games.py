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
from plyground.game.parameters import (
    read_parameters,
    recorded_name,
    remember_variant,
    start_with,
)
from plyground.records.format import plain_spelling
from plyground.records.guessing import names_squares
from plyground.records.list_lines import parse_moves, split_position

_GAME_MARK: Final = re.compile(rb"^\s*@(?:\w+\.)?game\b", re.MULTILINE)
_TRIED_ACTIONS: Final = 8

log = logging.getLogger(__name__)


@functools.cache
def shipped_games() -> tuple[Declaration, ...]:
    """The declaration of each folder in `games`."""
    folders = pkgutil.iter_modules(plyground.games.__path__, "plyground.games.")
    modules = (importlib.import_module(folder.name) for folder in folders if folder.ispkg)
    return tuple(declaration_of(next(iter(_rules_in(module).values()))) for module in modules)


def shipped_game(name: str) -> Declaration | None:
    """The shipped game that has a variant of this name, if any."""
    name = name.strip().lower()
    return next((each for each in shipped_games() if each.start(name) is not None), None)


def variant_named(name: str, meant: State | None = None) -> tuple[str, State] | None:
    """The usual name and the start of a variant: of the game of `meant`, or else a shipped one."""
    name = name.strip().lower()
    for game in (declaration_of(meant), *shipped_games()):
        if (start := game.start(name)) is not None:
            return _usual_name(start) or name, start
    return None


def variant_of_own(name: str, state: State) -> State | None:
    """The start of the variant of this name, if the state's game is a user's that declares it."""
    game = declaration_of(state)
    return None if game in shipped_games() else game.start(name.strip().lower())


def named_game(name: str) -> tuple[str, State]:
    """The name under which records keep the game that `new_game(name)` gives, and its start."""
    start = new_game(name).state
    if not user_files.names_a_file(name):
        return _usual_name(start) or name.strip().lower(), start
    reference, parameters = user_files.split_parameters(name.strip())
    asked = user_files.split_reference(reference)[1] or ""
    for variant in (_usual_name(start), asked.lower()):
        if variant and is_same(variant_of_own(variant, start), start):
            return variant, start
    return recorded_name(start, read_parameters(type(start), parameters)), start


def is_same(one: State | None, other: State) -> bool:
    """Whether two states are equal and of one class. As tuples, two variants' may be equal."""
    return type(one) is type(other) and one == other


def _usual_name(start: State) -> str | None:
    variants = declaration_of(start).variants
    return next((name for name, each in variants.items() if is_same(each, start)), None)


def _rules_in(module: ModuleType) -> dict[str, type]:
    """The module's classes of rules by name."""
    return {name: value for name, value in vars(module).items() if is_game(value)}


def _own_rules_in(module: ModuleType) -> dict[str, type]:
    """The classes of rules that the file or the package defines itself."""
    return {
        name: rules
        for name, rules in _rules_in(module).items()
        if rules.__module__.partition(".")[0] == module.__name__
    }


def _users_declarations(classes: Iterable[type]) -> list[Declaration]:
    """The distinct declarations of the classes, without those inherited from shipped games."""
    found = dict.fromkeys(map(declaration_of, classes))
    return [game for game in found if game not in shipped_games()]


def _default_variant(classes: Iterable[type]) -> State | None:
    """The first declared variant, if all the classes are of one game."""
    games = _users_declarations(classes)
    return next(iter(games[0].variants.values()), None) if len(games) == 1 else None


def new_game(
    name: str | os.PathLike[str], *, position: str | None = None, moves: str | Iterable[Move] = ()
) -> Board:
    """A board for a game such as "reversi" or "rules.py": from a position, after some moves.

    "rules.py,goal=30" gives a field of your game another first value, "rules.py:small" chooses a
    class or a declared variant, and "./folder" is a game of several files.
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
    """The name of every game and declared variant in a file, a package or a folder of files."""
    if user_files.is_package(path := Path(reference).expanduser()) and reference:
        return _variants_in(path.absolute()) or [f"{path}{os.sep}"]
    if not reference or not path.is_dir():
        is_bare_file = reference.lower().endswith(".py")
        return (is_bare_file and _variants_in(path)) or [reference]
    found = []
    # Only files that say `@game` are run, since the others may be scripts.
    for file in sorted(file for file in path.glob("[!.]*.py") if _is_marked(file)):
        own = _own_rules_in(user_files.load_module(file))
        classes = [str(file)] if len(own) == 1 else [f"{file}:{key}" for key in own]
        found += _variants_in(file) or classes
    if not found:
        raise InputError(f"no file in the folder {path} has a class marked @game")
    return found


def _variants_in(path: Path) -> list[str]:
    own = _own_rules_in(user_files.load_module(path))
    games = _users_declarations(own.values())
    return [f"{path}:{name}" for name in games[0].variants] if len(games) == 1 else []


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
        f"unknown game {quoted(name)}; choose {listed(names)}, "
        "a file of rules (.py) or a game's folder (./name)"
    )


def _users_start(reference: str) -> State:
    reference, parameters = user_files.split_parameters(reference)
    path, name = user_files.split_reference(reference)
    rules, start = _chosen_in(path, name)
    if name and start is not None and parameters:
        raise InputError(f"a variant takes no parameters; give them to {path}:{rules.__name__}")
    is_varied = start is not None or parameters
    if start is None or parameters:
        _warn_of_lost_parameters(rules, parameters)
        start = start_with(rules, read_parameters(rules, parameters))
    if is_varied:
        remember_variant(start)
    return start


def _chosen_in(path: Path, name: str | None) -> tuple[type, State | None]:
    """The class that `path:name` means, and the start too if it means a declared variant."""
    module = user_files.load_module(path)
    if not (games := _rules_in(module)):
        raise InputError(f"{path} has no class marked @game")
    if name in games:
        return games[name], None
    own = _own_rules_in(module) or games
    declared = _users_declarations(own.values())
    starts = (
        [game.start(name.lower()) for game in declared]
        if name
        else [_default_variant(own.values())]
    )
    for start in starts:
        if start is not None:
            return type(start), start
    if not name and len(own) == 1:
        return next(iter(own.values())), None
    choices = (*own, *(variant for game in declared for variant in game.variants))
    raise InputError(f"say which game of {path}: {listed(f'{path}:{key}' for key in choices)}")


@functools.lru_cache(maxsize=64)
def _warn_of_lost_parameters(rules: type, parameters: str) -> None:
    """Warn of a `result` that passes on only some fields, and so resets a parameter."""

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
