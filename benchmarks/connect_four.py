"""The benchmark of a user's own game: the tutorial's Connect Four."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Final

from benchmarks.peers import script_speed
from plyground.api import analyse
from plyground.bench import Figure, medians
from plyground.bench.suites import nodes_a_second
from plyground.catalog import new_game
from plyground.search.mcts.trees import DEFAULT_EXPLORATION

# Columns from 0, as the peers number them too.
_OPENINGS: Final[tuple[list[int], ...]] = ([], [3, 3], [3, 2, 4, 5], [2, 3, 3, 4, 4, 2])
_SIMULATIONS: Final = 100_000
_SEARCHES: Final = {"engine": "engine,depth=16,playouts=off", "alphabeta": "alphabeta,depth=14"}


def figures(
    rules: Path, openspiel: Path | None = None, easyai: Path | None = None
) -> Iterator[Figure]:
    """Each on one thread. `rules` is the tutorial's file, and the peers are their Pythons."""
    boards = [new_game(rules, moves=columns) for columns in _OPENINGS]

    def ours(player: str) -> float:
        results = [analyse(board, player=player) for board in boards]
        return nodes_a_second(results)

    searches = [partial(ours, player) for player in _SEARCHES.values()]
    peer = [partial(script_speed, easyai, "easyai_connect_four.py", _OPENINGS)] if easyai else []
    speeds = medians(*searches, *peer)
    for name, speed in zip(_SEARCHES, speeds, strict=False):
        yield Figure(f"Connect Four {name}", speed, "nodes/s")
        if peer:
            yield Figure(f"Connect Four {name} / easyAI", speed / speeds[-1], "times")
    if peer:
        yield Figure("easyAI Connect Four", speeds[-1], "nodes/s")

    # OpenSpiel's constant is for results from -1 to 1.
    task = (_OPENINGS, _SIMULATIONS, 2 * DEFAULT_EXPLORATION)
    peer = [partial(script_speed, openspiel, "openspiel_mcts.py", task)] if openspiel else []
    speeds = medians(partial(ours, f"mcts,nodes={_SIMULATIONS},seed=0"), *peer)
    yield Figure("Connect Four mcts", speeds[0], "simulations/s")
    if peer:
        yield Figure("OpenSpiel C++ MCTS", speeds[-1], "simulations/s")
        yield Figure("mcts / OpenSpiel", speeds[0] / speeds[-1], "times")
