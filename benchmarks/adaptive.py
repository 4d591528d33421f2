"""How fair a game `adaptive` gives opponents of fixed strength."""

import statistics
from collections.abc import Iterator
from typing import Final

from plyground.api.contests import match
from plyground.arena.results import GameRecord
from plyground.bench import Figure

_OPPONENTS: Final = ("random", "corner-greedy", "level:3", "classic,depth=2", "level:6")
_GAMES, _GAMES_TO_SETTLE = 30, 10
_FIRST_SEED: Final = 1000


def figures(profiles: int = 50) -> Iterator[Figure]:
    """Its score at Reversi over games 11 to 30, pooled over fresh profiles."""
    for opponent in _OPPONENTS:
        seeds = range(_FIRST_SEED, _FIRST_SEED + profiles)
        points = [each for seed in seeds for each in _points(opponent, seed)[_GAMES_TO_SETTLE:]]
        yield Figure(f"adaptive v {opponent}", 100 * statistics.fmean(points), "%")


def _points(opponent: str, seed: int) -> list[float]:
    games: list[GameRecord] = []
    match("reversi", "adaptive", opponent, _GAMES, seed=seed, workers=0, on_game=games.append)
    return [
        0.5 if game.winner is None else float(game.players[game.winner] == "adaptive")
        for game in games
    ]
