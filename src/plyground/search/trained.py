"""Finds the weights that `train` has learned for a user's game, and says once that they are used.

They lie in the data folder or beside the rules, in files named after the class. Only where there
is such a file is the reader imported, and NumPy with it.
"""

from __future__ import annotations

import contextlib
import functools
import glob
import logging
import os
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Final

from plyground.folders import weights_folder
from plyground.game import InputError, RulesError, State
from plyground.game.contract import file_of
from plyground.game.declaration import declaration_of
from plyground.game.parameters import variant_of
from plyground.native.source import is_users

if TYPE_CHECKING:
    from plyground.training.patterns.weights import Trained, WeightsFile

SWITCH: Final = "PLYGROUND_WEIGHTS"

# A level asks at every move, and a server or a notebook has to notice new weights.
_SECONDS_BETWEEN_LOOKS: Final = 1.0
_LARGEST_FILE: Final = 1 << 27
_REMEMBERED_FILES: Final = 128

log = logging.getLogger(__name__)


@dataclass
class _Found:
    """The files of one class of rules, with the answer for the state that was last asked about."""

    files: list[WeightsFile]
    settings: tuple[str | None, ...] = ()
    time: float = field(default_factory=time.monotonic)
    last: tuple[State, Trained | None] | None = None


_found: dict[type, _Found] = {}
_held: dict[type, _Found] = {}
_said: set[object] = set()
_first_process: Final = os.getpid()


def weights_for(state: State) -> Trained | None:
    """The weights that the state's game plays with, if any. Give its first state where known."""
    if not is_users(type(state).__module__) or not (found := _look(type(state))).files:
        return None
    if (last := found.last) is None or last[0] is not state:
        last = found.last = state, _choose(found, state) if takes_weights(state) else None
    return last[1]


def checksum_for(state: State) -> str | None:
    """Tells the weights of `weights_for` from any others."""
    return weights.checksum if (weights := weights_for(state)) else None


def learns_patterns(state: State) -> bool:
    """Whether `train` finds the game's features by itself, as none are declared."""
    return declaration_of(state).model(state) is None


def takes_weights(state: State) -> bool:
    """Whether it is a user's game that has no evaluation of its own to keep but `evaluate`."""
    is_open = is_users(type(state).__module__) and declaration_of(state).evaluator(state) is None
    return is_open and learns_patterns(state)


def weights_in(path: Path, state: State) -> Trained:
    """The weights in a file that the user has named, which have to be for the state's game."""
    file = _read(path := path.expanduser(), type(state))
    weights = file.weights(state)
    if not weights.fit(state):
        raise InputError(f"{path} holds weights for {weights.game}, and this game differs")
    return weights


def files_for(rules: type) -> dict[Path, bytes]:
    """The files that a user's rules have here, for another machine to `hold`."""
    return {file.path: file.content for file in _look(rules).files}


def hold(rules: type, files: Mapping[Path, bytes]) -> None:
    """From now on, let these be all the files that the rules have."""
    _held[rules] = _Found([_opened(path, content, rules) for path, content in files.items()])


@contextlib.contextmanager
def holding(rules: type, path: Path) -> Iterator[None]:
    """Within the block, let this be the only file that the rules have, and use it unannounced."""
    _held[rules] = _Found([_read(path, rules)])
    try:
        with silently():
            yield
    finally:
        del _held[rules]


@contextlib.contextmanager
def silently() -> Iterator[None]:
    """Within the block, say nothing of any file. What is found there is forgotten after it."""
    was_silent, log.disabled = log.disabled, True
    _found.clear()
    try:
        yield
    finally:
        _found.clear()
        log.disabled = was_silent


def is_switched_off() -> bool:
    """Whether the user has asked for every game to be played as if it were untrained."""
    return os.environ.get(SWITCH, "").lower() in ("off", "0")


def _look(rules: type) -> _Found:
    if rules in _held:
        return _held[rules]
    found, settings = _found.get(rules), (os.environ.get("PLYGROUND_DATA"), os.environ.get(SWITCH))
    if found is None or found.settings != settings:
        found = _found[rules] = _Found(list(_files_of(rules)), settings)
    # A job's forked workers keep the weights that they start with, so that a match has one set.
    elif time.monotonic() > found.time + _SECONDS_BETWEEN_LOOKS and os.getpid() == _first_process:
        found.time, files = time.monotonic(), list(_files_of(rules))
        if files != found.files:
            found = _found[rules] = _Found(files, settings)
    return found


def _files_of(rules: type) -> Iterator[WeightsFile]:
    if is_switched_off():
        return
    for folder in (weights_folder(), file_of(rules).parent):
        with contextlib.suppress(OSError):
            for path in sorted(folder.glob(f"{glob.escape(rules.__name__)}.*.npz")):
                try:
                    yield _read(path, rules)
                except InputError as error:
                    _say_unused(str(error))


def _read(path: Path, rules: type) -> WeightsFile:
    try:
        status = path.stat()
        if not path.is_file() or status.st_size > _LARGEST_FILE:
            raise InputError(f"{path} is not a file of weights")
        file = _read_once(path, rules, (status.st_ino, status.st_size, status.st_mtime_ns))
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}") from None
    if isinstance(file, str):
        raise InputError(file)
    return file


@functools.lru_cache(maxsize=_REMEMBERED_FILES)
def _read_once(path: Path, rules: type, edition: object) -> WeightsFile | str:
    try:
        return _opened(path, path.read_bytes(), rules)
    except InputError as error:
        return str(error)


def _opened(path: Path, content: bytes, rules: type) -> WeightsFile:
    from plyground.training.patterns.weights import WeightsFile

    return WeightsFile(path, content, rules)


def _choose(found: _Found, state: State) -> Trained | None:
    """The weights that were trained from the state, or for a later position any that fit it."""
    is_first, problems = _is_a_start(state), []
    for file in sorted(found.files, key=lambda it: (not it.starts_at(state), it.heading.game)):
        for_another = f"{file.path} holds weights for {file.heading.game}"
        if is_first and file.start is not None and not file.starts_at(state):
            problems.append(for_another)
            continue
        try:
            weights = file.weights(state)
        except InputError as error:
            problems.append(str(error))
            continue
        if weights.fit(state):
            notice = f"{weights.game} plays with the trained weights in {file.path}."
            _say(weights.checksum, f"{notice} Its scores are the expected utility.")
            return weights
        problems.append(for_another)
    for problem in problems:
        _say_unused(problem)
    return None


def _is_a_start(state: State) -> bool:
    """Whether it is the first state of the usual game, or of one that was named with parameters."""
    # Some fields have no defaults, or cannot be compared.
    with contextlib.suppress(TypeError, ValueError, RulesError):
        return state in (variant_of(state), declaration_of(state).start_of(state))
    return False


def _say_unused(problem: str) -> None:
    _say(problem, f"{problem}, and is not used. `plyground train` learns new weights.")


def _say(subject: object, notice: str) -> None:
    if subject not in _said and not log.disabled:
        _said.add(subject)
        log.warning("%s", notice)
