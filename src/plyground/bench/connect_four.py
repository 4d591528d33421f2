"""The benchmark of a user's own game: the tutorial's Connect Four."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Final

from plyground.api import analyse
from plyground.bench.figure import Figure, medians, run_peer
from plyground.catalog import new_game
from plyground.search.mcts import DEFAULT_EXPLORATION

# Columns from 0, as the peers number them too.
_OPENINGS: Final[tuple[list[int], ...]] = ([], [3, 3], [3, 2, 4, 5], [2, 3, 3, 4, 4, 2])
_SIMULATIONS: Final = 100_000
_SEARCHES: Final = {"engine": "engine,depth=16", "alphabeta": "alphabeta,depth=14"}
_PEERS: Final = Path(__file__).with_name("peers")


def figures(
    rules: Path, openspiel: Path | None = None, easyai: Path | None = None
) -> Iterator[Figure]:
    """Each on one thread. `rules` is the tutorial's file, and the peers are their Pythons."""
    boards = [new_game(rules, moves=columns) for columns in _OPENINGS]

    def ours(player: str) -> float:
        results = [analyse(board, player=player) for board in boards]
        return sum(each.nodes for each in results) / sum(each.seconds for each in results)

    def theirs(python: Path, script: str, task: object) -> float:
        return float(run_peer(python, [str(_PEERS / script), json.dumps(task)]))

    searches = [partial(ours, player) for player in _SEARCHES.values()]
    peer = [partial(theirs, easyai, "easyai_connect_four.py", _OPENINGS)] if easyai else []
    speeds = medians(*searches, *peer)
    for name, speed in zip(_SEARCHES, speeds, strict=False):
        yield Figure(f"Connect Four {name}", speed, "nodes/s")
        if peer:
            yield Figure(f"Connect Four {name} / easyAI", speed / speeds[-1], "times")
    if peer:
        yield Figure("easyAI Connect Four", speeds[-1], "nodes/s")

    # OpenSpiel's constant is for results from -1 to 1.
    task = (_OPENINGS, _SIMULATIONS, 2 * DEFAULT_EXPLORATION)
    peer = [partial(theirs, openspiel, "openspiel_mcts.py", task)] if openspiel else []
    speeds = medians(partial(ours, f"mcts,nodes={_SIMULATIONS},seed=0"), *peer)
    yield Figure("Connect Four mcts", speeds[0], "simulations/s")
    if peer:
        yield Figure("OpenSpiel C++ MCTS", speeds[-1], "simulations/s")
        yield Figure("mcts / OpenSpiel", speeds[0] / speeds[-1], "times")
