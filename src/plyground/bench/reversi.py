"""The Reversi benchmark."""

import json
import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Final

from plyground.api import analyse
from plyground.bench.figure import Figure, medians, run_peer
from plyground.bench.peers.edax import perft_speed
from plyground.catalog import new_game
from plyground.game import Board
from plyground.search.perft import perft
from plyground.search.results import Analysis, Solution
from plyground.search.solver import Solver

_PERFT_DEPTH: Final = 11
_MIDGAME_PLIES: Final = (10, 16, 22, 28, 34)
_ENDGAME_PLIES: Final = (42, 42, 43, 43, 44, 44)
_ENGINE_DEPTH: Final = 10
_CLASSIC_DEPTH: Final = 8
_PEERS: Final = Path(__file__).with_name("peers")


def figures(
    edax: Path | None = None, openspiel: Path | None = None, easyai: Path | None = None
) -> Iterator[Figure]:
    """Each on one thread. The peers are Edax's program, and Pythons that have the two libraries."""
    searches, solutions = search_samples()
    yield Figure("signature", signature(searches, solutions), "nodes")
    yield Figure("engine", _speed(searches), "nodes/s")
    yield Figure("solver", _speed(solutions), "nodes/s")
    yield from _perft(edax)
    yield from _classic({"OpenSpiel": openspiel, "easyAI": easyai})


def search_samples() -> tuple[list[Analysis], list[Solution]]:
    """The engine's and the solver's work on fixed positions."""
    solver = Solver(threads=1)
    return (
        [analyse(board, depth=_ENGINE_DEPTH) for board in _positions(_MIDGAME_PLIES)],
        [solver.solve(board) for board in _positions(_ENDGAME_PLIES)],
    )


def signature(searches: list[Analysis], solutions: list[Solution]) -> int:
    """A count that any change in the search alters, and no clean-up does."""
    return sum(each.nodes for each in searches) + sum(each.nodes for each in solutions)


def _positions(lengths: tuple[int, ...]) -> list[Board]:
    boards = []
    for seed, plies in enumerate(lengths):
        board, dice = new_game("reversi"), random.Random(seed)
        for _ in range(plies):
            # Only `random()` gives the same numbers in every version of Python.
            board.push(board.legal_actions[int(dice.random() * len(board.legal_actions))])
        boards.append(board)
    return boards


def _speed(results: list[Analysis] | list[Solution]) -> float:
    return sum(each.nodes for each in results) / sum(each.seconds for each in results)


def _perft(program: Path | None) -> Iterator[Figure]:
    def ours() -> float:
        leaves, seconds = perft(new_game("reversi"), _PERFT_DEPTH)
        return leaves / seconds

    peers = [partial(perft_speed, program, _PERFT_DEPTH)] if program else []
    speed, *theirs = medians(ours, *peers)
    yield Figure(f"perft {_PERFT_DEPTH}", speed, "leaves/s")
    for peer in theirs:
        yield Figure(f"Edax perft {_PERFT_DEPTH}", peer, "leaves/s")
        yield Figure("perft / Edax", speed / peer, "times")


def _classic(pythons: dict[str, Path | None]) -> Iterator[Figure]:
    boards = _positions(_MIDGAME_PLIES)

    def ours() -> float:
        player = f"classic,depth={_CLASSIC_DEPTH},seed=0"
        return _speed([analyse(board, player=player) for board in boards])

    def theirs(name: str, python: Path) -> float:
        script = _PEERS / f"{name.lower()}_speed.py"
        return float(run_peer(python, [str(script), json.dumps([b.moves for b in boards])]))

    peers = {name: partial(theirs, name, python) for name, python in pythons.items() if python}
    speed, *speeds = medians(ours, *peers.values())
    yield Figure("classic", speed, "nodes/s")
    for name, peer in zip(peers, speeds, strict=True):
        yield Figure(f"{name} alpha-beta", peer, "nodes/s")
        yield Figure(f"classic / {name}", speed / peer, "times")
