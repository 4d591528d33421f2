"""The players `level:N`, `rating:N` and `adaptive`."""

import re
from collections.abc import Callable
from typing import Final

from plyground.catalog import ladders
from plyground.folders import data_folder
from plyground.game import Board, InputError
from plyground.game.errors import quoted
from plyground.players import Player
from plyground.players.clock import engine
from plyground.players.levels.adaptive import Adaptive
from plyground.players.levels.effort import EffortPlayer
from plyground.players.levels.ladder import ENGINE_LEVEL, LEVEL_NAMES

NAMES: Final = (f"level:1 to level:{ENGINE_LEVEL}", "rating:N", "adaptive")

_LEVELS: Final = {
    key: level for level, name in enumerate(LEVEL_NAMES, 1) for key in (str(level), name.lower())
}
_SPEC: Final = re.compile(r"(level|rating)(?:\s*:\s*(.*))?|adaptive")


def is_on_the_ladder(name: str) -> bool:
    """Whether the name, in lower case and without options, is one of `NAMES`."""
    return _SPEC.fullmatch(name) is not None


def is_a_level(text: str) -> bool:
    """Whether it may stand after `level:`."""
    return text in _LEVELS


def factory_for(name: str, board: Board | None) -> Callable[..., Player] | None:
    """What builds the player from its options, or None if that takes a board and there is none."""
    kind, _, value = (part.strip() for part in name.partition(":"))
    level = _level(value) if kind == "level" else None
    rating = _rating(value) if kind == "rating" else None
    if board is None:
        return engine if level == ENGINE_LEVEL else None
    start = ladders.start_of(board)
    if level == ENGINE_LEVEL:
        return engine
    ladder = ladders.ladder_for(start)

    def fixed(*, seed: int | None = None) -> Player:
        effort = ladder.levels[level - 1] if level else ladder.effort_for(ladder.checked(rating))
        return EffortPlayer(effort, ladder.spread, seed=seed)

    def adaptive(*, profile: str = "default", seed: int | None = None) -> Player:
        if not re.fullmatch(r"\w[\w-]{0,63}", str(profile)):
            raise InputError(f"a profile is up to 64 letters and digits, not {quoted(profile)}")
        file = data_folder() / "profiles" / str(profile) / f"{ladders.key_of(start)}.json"
        return Adaptive(ladder, file, seed=seed)

    return adaptive if kind == "adaptive" else fixed


def _level(text: str) -> int:
    if text not in _LEVELS:
        raise InputError(
            f"a level must be from 1 ({LEVEL_NAMES[0]}) to {ENGINE_LEVEL} ({LEVEL_NAMES[-1]}), "
            f"as in level:3, not {quoted(text)}"
        )
    return _LEVELS[text]


def _rating(text: str) -> float | str:
    try:
        return int(text) if text.lstrip("-").isdecimal() else float(text)
    except ValueError:
        return text
