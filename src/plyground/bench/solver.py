"""The benchmark of Reversi's solver."""

from collections.abc import Iterator
from pathlib import Path

from plyground.bench.figure import Figure
from plyground.bench.peers import zebra as peer
from plyground.catalog import new_game
from plyground.catalog.position_files import positions_in
from plyground.game import Board, InputError
from plyground.search.results import Solution
from plyground.search.solver import Solver


def figures(positions: Path, zebra: Path | None = None, threads: int = 2) -> Iterator[Figure]:
    """Solve a file of positions on one thread, then with the program scrzebra, then on several."""
    boards = positions_in(positions, new_game("reversi").state)
    alone = _solved(boards, 1)
    yield Figure("one thread", _seconds(alone), "s")
    yield Figure("  searched", sum(each.nodes for each in alone), "nodes")
    if zebra:
        theirs = peer.solve(zebra, boards)
        if theirs.values != [each.value for each in alone]:
            raise InputError(f"{zebra} finds other values: {theirs.values}")
        yield Figure("Zebra", theirs.seconds, "s")
        yield Figure("  searched", theirs.nodes, "nodes")
        yield Figure("Zebra's time / ours", theirs.seconds / _seconds(alone), "times")
    if threads > 1:
        together = _solved(boards, threads)
        yield Figure(f"{threads} threads", _seconds(together), "s")
        yield Figure("  searched", sum(each.nodes for each in together), "nodes")
        yield Figure(
            f"one thread's time / {threads}", _seconds(alone) / _seconds(together), "times"
        )


def _solved(boards: list[Board], threads: int) -> list[Solution]:
    solver = Solver(threads=threads)
    return [solver.solve(board) for board in boards]


def _seconds(solutions: list[Solution]) -> float:
    return sum(each.seconds for each in solutions)
