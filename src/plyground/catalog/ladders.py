"""Finds a game's ladder: the user's own calibration, the one that is shipped, or a guess."""

import dataclasses
import functools
import logging
import re
import sys
import tempfile
from pathlib import Path
from typing import Any, Final

from plyground.catalog.games import variant_of
from plyground.folders import data_folder
from plyground.game import Board, InputError, State, hooks
from plyground.game.contract import CHANCE, traits
from plyground.game.declaration import declaration_of
from plyground.native import hash_fields
from plyground.players.levels import files
from plyground.players.levels.effort import measure_spread
from plyground.players.levels.ladder import Ladder, unmeasured
from plyground.players.randomness import roll, seed_for

_FIELDS: Final = ("spread", "efforts", "ratings", "levels")
_DIGEST_MASK: Final = (1 << 48) - 1
# The random play that tells one set of rules from another.
_SAMPLE_GAMES: Final = 24
_SAMPLE_PLIES: Final = 100

log = logging.getLogger(__name__)


def start_of(board: Board) -> State:
    """The state that stands for a board's game, whatever position the board is in."""
    if traits(board.state).players != 2:
        raise InputError("levels are for games of two players")
    if (variant := variant_of(board.states[0])) is not None:
        return variant
    try:
        return declaration_of(board.state).start_of(board.state)
    except TypeError:
        return board.states[0]


def ladder_for(start: Any) -> Ladder:
    """The best ladder that there is for the game."""
    return measured_ladder(start) or _guessed(start)


def measured_ladder(start: Any) -> Ladder | None:
    """The user's calibration, or else the one that comes with the rules."""
    return _calibrated(start) or _shipped(start)[1] or _beside_the_rules(start)


@functools.lru_cache(maxsize=64, typed=True)
def _guessed(start: Any) -> Ladder:
    return unmeasured(measure_spread(start))


def key_of(start: Any) -> str:
    """The game's name in the files of ladders and profiles. A shipped ladder gives its own."""
    name = _shipped(start)[0] or f"{type(start).__name__}-{hash_fields(start) & _DIGEST_MASK:x}"
    return re.sub(r"\W", "-", name)


def check_folder() -> None:
    """Refuse, before a calibration, a data folder that could not keep it."""
    try:
        _own_folder().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=_own_folder()).close()
    except OSError as error:
        problem = f"{_own_folder()} cannot be written: {error.strerror}"
        raise InputError(f"{problem}; name a file for the ladder with --out") from error


def save_ladder(start: Any, game: str, ladder: Ladder, path: Path | None = None) -> Path:
    """Keep a calibration for the user, or write it to `path`."""
    if path is None:
        path = _own_file(start)
        if path.exists() and _read(path) is None:
            files.set_aside(path)
    content = dataclasses.asdict(ladder)
    heading = {"game": game, "key": key_of(start), "rules": digest_of_rules(start)}
    files.write_json(path, heading | {name: content[name] for name in _FIELDS})
    return path


def _own_folder() -> Path:
    return data_folder() / "ladders"


def _own_file(start: Any) -> Path:
    return _own_folder() / f"{key_of(start)}.{digest_of_rules(start)}.json"


def _calibrated(start: State) -> Ladder | None:
    found = sorted(_own_folder().glob(f"{key_of(start)}.*.json"))
    if not found:
        return None
    return _if_sound(start, path if (path := _own_file(start)) in found else found[-1])


def _beside_the_rules(start: State) -> Ladder | None:
    """The ladder in `nim.ladder.json`, which the author of `nim.py` may hand out with it."""
    rules = _file_of(type(start))
    path = rules.with_name(f"{rules.stem}.ladder.json")
    is_for_it = path.is_file() and variant_of(start) is None
    return _if_sound(start, path) if is_for_it else None


def _file_of(rules: type) -> Path:
    return Path(getattr(sys.modules.get(rules.__module__), "__file__", None) or rules.__module__)


def _if_sound(start: Any, path: Path) -> Ladder | None:
    if (ladder := _read(path)) is None:
        _warn(f"{path} is damaged, and is not used.")
    elif files.read_json(path).get("rules") != digest_of_rules(start):
        _warn(f"{path} is a calibration for other rules, and is not used.")
        return None
    return ladder


@functools.cache
def _warn(problem: str) -> None:
    log.warning("%s `plyground calibrate` makes a new one.", problem)


def _read(path: Path) -> Ladder | None:
    try:
        content = files.read_json(path)
        return Ladder(*(content[name] for name in _FIELDS))
    except files.DAMAGE:
        return None


@functools.lru_cache(maxsize=64, typed=True)
def _shipped(start: Any) -> tuple[str | None, Ladder | None]:
    """The key and the ladder from the folder `ladders` beside the game's rules."""
    game = declaration_of(start)
    for path in _file_of(game.rules).with_name("ladders").glob("*.json") if game.variants else ():
        name = (content := files.read_json(path))["game"]
        if type(state := game.start(name)) is type(start) and state == start:
            return content.get("key", name), _read(path)
    return None, None


@functools.lru_cache(maxsize=64, typed=True)
def digest_of_rules(start: Any) -> str:
    """A hash of how the rules play, which a new comment or a new folder leaves as it is."""
    digest = hash_fields(tuple(traits(start)))
    for game in range(_SAMPLE_GAMES):
        state = start
        for ply in range(_SAMPLE_PLIES):
            if state.terminal():
                digest = hash_fields((digest, float(state.utility(0))))
                break
            actions = sorted(hooks.codes_of(state, state.actions()))
            estimate = float(hooks.evaluate(state, 0))
            digest = hash_fields((digest, int(state.player()), estimate, *actions))
            seed = seed_for(game, ply)
            is_chance = state.player() == CHANCE
            action = roll(state, seed) if is_chance else actions[seed % len(actions)]
            state = hooks.play(state, action)
    return f"{digest & _DIGEST_MASK:x}"
