"""Finds a game's ladder: the user's own calibration, the one that is shipped, or a guess.

A ladder holds for one evaluation. That of trained weights lies beside them, and names them.
"""

import dataclasses
import functools
import logging
import re
import tempfile
from pathlib import Path
from typing import Any, Final

from plyground.folders import data_folder, weights_folder
from plyground.game import Board, InputError, State
from plyground.game.contract import file_of, traits
from plyground.game.declaration import declaration_of
from plyground.game.parameters import variant_of
from plyground.native import hash_fields
from plyground.players.digests import digest_of_rules, in_hex
from plyground.players.levels import files
from plyground.players.levels.effort import measure_spread
from plyground.players.levels.ladder import Ladder, unmeasured
from plyground.search.trained import checksum_for, weights_for
from plyground.writing import set_aside

_FIELDS: Final = ("spread", "efforts", "ratings", "levels")
_BESIDE: Final = ".ladder.json"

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
    return measured_ladder(start) or _guessed(start, checksum_for(start))


def measured_ladder(start: Any) -> Ladder | None:
    """The user's calibration, or else the one that comes with the rules."""
    if weights_for(start) is None:
        return _calibrated(start) or _shipped(start)[1] or _beside_the_rules(start)
    return _read(path) if (path := file_for_weights(start)) else None


def file_for_weights(start: Any) -> Path | None:
    """The sound ladder of the weights that the game plays with: the user's, or one handed out."""
    if weights := weights_for(start):
        for path in (_own_file(start), beside(weights.path)):
            if path.is_file() and _if_sound(start, path):
                return path
    return _handed_out(start) if _beside_the_rules(start) else None


def beside(weights: Path) -> Path:
    """The file of the ladder that goes with a file of weights."""
    return weights.with_suffix(_BESIDE)


def is_for_the_weights(start: Any, path: Path) -> bool:
    """Whether the file is a sound ladder for the weights that the game plays with."""
    return _read(path) is not None and files.read_json(path).get("weights") == checksum_for(start)


def edition_of(start: Any) -> str | None:
    """It changes when training or calibration gives a trained game other levels."""
    checksum = checksum_for(start)
    return checksum and f"{checksum} {measured_ladder(start)}"


@functools.lru_cache(maxsize=64, typed=True)
def _guessed(start: Any, checksum: str | None) -> Ladder:
    return unmeasured(measure_spread(start))


def key_of(start: Any) -> str:
    """The game's name in the files of ladders and profiles. A shipped ladder gives its own."""
    name = _shipped(start)[0] or f"{type(start).__name__}-{in_hex(hash_fields(start))}"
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
            set_aside(path)
    content = dataclasses.asdict(ladder)
    heading = {"game": game, "key": key_of(start), "rules": digest_of_rules(start)}
    heading |= {"weights": checksum} if (checksum := checksum_for(start)) else {}
    files.write_json(path, heading | {name: content[name] for name in _FIELDS})
    return path


def _own_folder() -> Path:
    return data_folder() / "ladders"


def _own_file(start: Any) -> Path:
    if weights := weights_for(start):
        return beside(weights_folder() / weights.path.name)
    return _own_folder() / f"{key_of(start)}.{digest_of_rules(start)}.json"


def _calibrated(start: State) -> Ladder | None:
    found = sorted(_own_folder().glob(f"{key_of(start)}.*.json"))
    if not found:
        return None
    return _if_sound(start, path if (path := _own_file(start)) in found else found[-1])


def _beside_the_rules(start: State) -> Ladder | None:
    """The ladder in `nim.ladder.json`, which the author of `nim.py` may hand out with it."""
    is_for_it = (path := _handed_out(start)).is_file() and variant_of(start) is None
    return _if_sound(start, path, may_differ=True) if is_for_it else None


def _handed_out(start: State) -> Path:
    rules = file_of(type(start))
    return rules.with_name(rules.stem + _BESIDE)


def _if_sound(start: Any, path: Path, *, may_differ: bool = False) -> Ladder | None:
    """With `may_differ`, a ladder for another evaluation is passed over without a word."""
    if (ladder := _read(path)) is None:
        _warn(f"{path} is damaged, and is not used.")
    elif (heading := files.read_json(path)).get("weights") != checksum_for(start):
        if not may_differ:
            advice = "`plyground calibrate` measures the levels again"
            _warn(f"{path} is a calibration for other weights, and is not used. {advice}.")
    elif heading.get("rules") != digest_of_rules(start):
        _warn(f"{path} is a calibration for other rules, and is not used.")
    else:
        return ladder
    return None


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
    for path in file_of(game.rules).with_name("ladders").glob("*.json") if game.variants else ():
        name = (content := files.read_json(path))["game"]
        if type(state := game.start(name)) is type(start) and state == start:
            return content.get("key", name), _read(path)
    return None, None
