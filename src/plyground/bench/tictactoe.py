"""The benchmark of tic-tac-toe and gomoku."""

from collections.abc import Iterator
from typing import Final

from plyground.bench.figure import Figure
from plyground.catalog import new_game
from plyground.catalog.contests import match
from plyground.search.engine import Engine
from plyground.search.solver import Solver

_SOLVED: Final = ("4,4,4", "5,5,4", "6,6,5", "6,5,4")
_OPENINGS: Final = ("h8 i9", "h8 h9 i9 g7 i7 j6", "h8 i9 i7 g9 h9 h10 f8 g8")
_NODES: Final = 1_000_000
_SECONDS: Final = 0.1
_RIVALS: Final = (f"mcts,time={_SECONDS}", "alphabeta,depth=3")
_RANDOM_PLIES: Final = 2


def figures(games: int = 100) -> Iterator[Figure]:
    """All the figures, each on one thread. A game of gomoku takes 2 to 3 s."""
    for size in _SOLVED:
        solution = Solver(threads=1).solve(new_game(f"tictactoe:{size}"))
        yield Figure(f"solve {size}", 1000 * solution.seconds, "ms")
        yield Figure("  searched", solution.nodes, "nodes")
    searches = [Engine(nodes=_NODES).analyse(new_game("gomoku", moves=text)) for text in _OPENINGS]
    speed = sum(each.nodes for each in searches) / sum(each.seconds for each in searches)
    yield Figure("gomoku engine", speed, "nodes/s")
    engine = Engine(time=_SECONDS, threads=1)
    for rival in _RIVALS:
        result = match(
            "gomoku", engine, rival, games, seed=0, random_plies=_RANDOM_PLIES, workers=0
        )
        yield Figure(f"gomoku against {rival}", 100 * result.score, "%")
