"""The Morris benchmark."""

import contextlib
import operator
import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Final

from plyground.bench.figure import Figure
from plyground.bench.peers.sanmill import Sanmill
from plyground.catalog import new_game
from plyground.catalog.contests import match
from plyground.games.morris.network import Network
from plyground.games.morris.weights import shipped_network
from plyground.players.clock import warm_up
from plyground.search.engine import Engine
from plyground.search.perft import perft
from plyground.search.retrograde import Shelf, endings_of

_PERFT_DEPTH: Final = 6
_NODES: Final = 5_000_000
_POSITIONS: Final = (
    "b4,d6/d2,f4/7/7/w",
    "b4,c4,d3,d6,e3,e4,f2/a4,d2,d7,e5,f4,f6,g4/2/2/w",
    "a7,b4,c3,c5,d2,d7,e3,f6,g4/a4,c4,d1,d3,d5,d6,e4,f4,g7/0/0/w",
)
# Sanmill has 1 s, but answers at once where it sees the end. This stays under half of its mean.
_OUR_SECONDS: Final = 0.45
_RANDOM_PLIES: Final = 4


def figures(
    sanmill: Path | None = None, games: int = 100, speed: int = 1, table: str = "4v4"
) -> Iterator[Figure]:
    """Morris on one thread: perft, the engine, the tables up to `table`, and a match with Sanmill.

    A game takes about 35 s. A `speed` above 1 shortens both sides' times, and needs faketime.
    """
    leaves, seconds = perft(new_game("morris"), _PERFT_DEPTH)
    yield Figure(f"Morris perft {_PERFT_DEPTH}", leaves / seconds, "leaves/s")
    engine = Engine(nodes=_NODES, evaluate=_without_tables())
    searches = [engine.analyse(new_game("morris", position=text)) for text in _POSITIONS]
    rate = sum(each.nodes for each in searches) / sum(each.seconds for each in searches)
    yield Figure("Morris engine", rate, "nodes/s")
    yield Figure(f"Morris tables to {table}", _seconds_to_build(table), "s")
    if sanmill:
        yield from against_sanmill(sanmill, games, speed)


def against_sanmill(program: Path, games: int, speed: int = 1) -> Iterator[Figure]:
    """A match from random openings, each played with both colours. Neither side has tables.

    Both sides' times are divided by `speed`.
    """
    with contextlib.closing(Sanmill(program, speed)) as peer:
        engine = Engine(time=_OUR_SECONDS / speed, threads=1, evaluate=_without_tables())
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


def _without_tables() -> Network:
    return shipped_network(new_game("morris").state)


def _seconds_to_build(name: str) -> float:
    endings = endings_of(new_game("morris").state)
    # The first round only sees to the compiling.
    for wanted in (endings.tables[0], endings.table(name)):
        with tempfile.TemporaryDirectory() as folder:
            shelf, started = Shelf(endings, 1, Path(folder)), time.perf_counter()
            for table in shelf.missing(wanted):
                shelf.build(table)
            seconds = time.perf_counter() - started
    return seconds
