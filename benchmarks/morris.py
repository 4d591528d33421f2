"""Morris against Sanmill."""

import contextlib
import operator
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Final

import typer

from benchmarks.peers.sanmill import Sanmill
from plyground.api.contests import match
from plyground.bench import Figure
from plyground.bench.suites import morris_without_tables
from plyground.catalog import new_game
from plyground.players.clock import warm_up
from plyground.search.engine import Engine

# Sanmill has 1 s, but answers at once where it sees the end. This stays under half of its mean.
_OUR_SECONDS: Final = 0.45
_RANDOM_PLIES: Final = 4


def figures(
    sanmill: Annotated[Path, typer.Option()], games: int = 100, speed: int = 1
) -> Iterator[Figure]:
    """A match from random openings, each played with both colours. Neither side has tables.

    A game takes about 35 s. A `speed` above 1 divides both sides' times, and needs faketime.
    """
    with contextlib.closing(Sanmill(sanmill, speed)) as peer:
        engine = Engine(time=_OUR_SECONDS / speed, threads=1, evaluate=morris_without_tables())
        # A program that is not Sanmill must stop the benchmark, and not lose every game.
        peer(new_game("morris"))
        peer.close()
        warm_up(engine, new_game("morris"))
        before = os.times()
        result = match("morris", engine, peer, games, seed=0, random_plies=_RANDOM_PLIES, workers=0)
        after = os.times()
    yield Figure("score against Sanmill", 100 * result.score, "%")
    counts = {"won": result.wins, "drawn": result.draws, "lost": result.losses}
    for name, count in (counts | {"forfeited": sum(result.forfeits)}).items():
        yield Figure(f"  {name}", count, "games")
    # On a busy machine a side gets less of the processor than its clock shows.
    user, system, its_user, its_system, _ = map(operator.sub, after, before)
    sides = {"engine": user + system, "Sanmill": its_user + its_system}
    for (name, processor), clock in zip(sides.items(), result.seconds_per_move, strict=True):
        yield Figure(f"  {name}, by the clock", 1000 * clock, "ms a move")
        yield Figure(f"  {name}, of the processor", processor / games, "s a game")
