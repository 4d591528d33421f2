"""How fast matches are played, how they scale, and how soon the levels answer."""

from collections.abc import Iterator
from functools import partial
from typing import Final

from plyground.bench.figure import Figure, medians
from plyground.catalog.contests import match

_GAMES: Final = 100_000
_LEVEL_GAMES: Final = 20


def figures() -> Iterator[Figure]:
    """`corner-greedy` against `random` on one worker and on two, and each level's time a move."""
    one, two = medians(partial(_seconds, 1), partial(_seconds, 2))
    yield Figure(f"match of {_GAMES:,} games, 1 worker", one, "s")
    yield Figure(f"match of {_GAMES:,} games, 2 workers", two, "s")
    yield Figure("match, 2 workers against 1", one / two, "times")
    for game in ("reversi", "morris", "gomoku"):
        for level in (4, 6):
            name = f"level:{level}"
            result = match(game, name, name, _LEVEL_GAMES, seed=1, workers=1)
            yield Figure(f"{game}, {name}", 1000 * result.seconds_per_move[0], "ms a move")


def _seconds(workers: int) -> float:
    return match("reversi", "corner-greedy", "random", _GAMES, seed=1, workers=workers).seconds
