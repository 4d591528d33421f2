"""Reversi's solver beside Zebra's."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.peers import zebra as peer
from plyground.bench import Figure
from plyground.bench.suites import solve_all, solver_figures
from plyground.catalog import new_game
from plyground.files.position_files import positions_in
from plyground.game import InputError


def figures(positions: Path, zebra: Annotated[Path, typer.Option()]) -> Iterator[Figure]:
    """Solve a file of positions on one thread, and then with the program scrzebra."""
    boards = positions_in(positions, new_game("reversi").state)
    ours = solve_all(boards, 1)
    seconds, nodes = solver_figures("one thread", ours)
    yield from (seconds, nodes)
    theirs = peer.solve(zebra, boards)
    if theirs.values != [each.value for each in ours]:
        raise InputError(f"{zebra} finds other values: {theirs.values}")
    yield Figure("Zebra", theirs.seconds, "s")
    yield Figure("  searched", theirs.nodes, "nodes")
    yield Figure("Zebra's time / ours", theirs.seconds / seconds.value, "times")
