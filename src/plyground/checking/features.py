"""Tries a game's `features`, which only `train` calls. An older game may mean something else."""

import itertools
import numbers
import random
from typing import Any, Final

from plyground.game.errors import quoted, users_line
from plyground.native.errors import at_place
from plyground.native.generic import method_of
from plyground.native.source import Place, place_of_method
from plyground.search.promises import random_game

_NAME: Final = "features"
_GAMES, _PLIES = 4, 200
_MOST: Final = 512


def problem_of_features(start: Any) -> str | None:
    """Why `train` cannot use the game's `features`, with the line. None if it can or has none."""
    if method_of(type(start), _NAME) is None:
        return None
    games = (random_game(start, random.Random(seed), _PLIES) for seed in range(_GAMES))
    place, counts = place_of_method(type(start), _NAME), set[int]()
    for step in itertools.chain.from_iterable(games):
        try:
            values = list(itertools.islice(step.state.features(), _MOST + 1))
        # Whatever the user's code raises is the problem.
        except Exception as error:
            line = f" at {line}" if (line := users_line(error)) else ""
            return _advice(place, f"raises {type(error).__name__}{line} ({error})")
        counts.add(len(values))
        if odd := [value for value in values if not isinstance(value, numbers.Integral)]:
            return _advice(place, f"gives {quoted(odd[0])}")
        if len(counts) > 1 or len(values) > _MOST:
            more = " and then ".join(f"{count} numbers" for count in counts)
            return _advice(place, f"gives {more if len(counts) > 1 else f'over {_MOST} numbers'}")
    return None


def obstacles_in_features(start: Any) -> list[str]:
    """All that keeps the `features` of rules that compile from compiling too."""
    from plyground.native.obstacles import find_obstacles
    from plyground.native.source import is_translated
    from plyground.native.subset.translation import Use

    method = method_of(type(start), _NAME)
    is_tried = method is not None and is_translated(method.__module__)
    return find_obstacles(start, [(method, (), Use.ITEMS)]) if method and is_tried else []


def _advice(place: Place | None, problem: str) -> str:
    need = "`train` needs `features()` to give equally many whole numbers in every state"
    return at_place(place, f"{need}, and it {problem}; mend it, or rename it")
