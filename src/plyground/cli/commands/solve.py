"""`plyground solve`."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import plyground
from plyground.cli import game_options, options

if TYPE_CHECKING:
    from plyground import Solution


def solve(
    game: options.Game,
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="Positions, one a line; - for standard input."),
    ] = None,
    *,
    start: game_options.Start,
    threads: options.Threads = None,
    outcome_only: Annotated[
        bool, typer.Option("--wdl", help="Find only win (1), draw (0) or loss (-1): quicker.")
    ] = False,
    megabytes: Annotated[
        float | None, typer.Option("--hash", metavar="MB", help="The table's size.")
    ] = None,
    as_json: options.Json = False,
    no_compile: options.NoCompile = False,
) -> None:
    """Find the exact value for the side to move, and a best move."""
    from plyground.catalog.position_files import positions_in
    from plyground.cli.progress import progress
    from plyground.search.solver import DEFAULT_HASH_MEGABYTES, Solver

    if file is None:
        boards = [start.board(game)]
    elif start.is_given:
        raise plyground.InputError(
            "give a file of positions, or --position, --moves or --load; not both"
        )
    else:
        boards = positions_in(file, plyground.new_game(game).state)

    solver = Solver(
        threads=threads, hash=DEFAULT_HASH_MEGABYTES if megabytes is None else megabytes
    )
    nodes, seconds = 0, 0.0
    with (
        options.compiling(no_compile),
        progress("Solving", len(boards), lambda: f"{solver.nodes:,} nodes") as advance,
    ):
        for number, board in enumerate(boards, 1):
            solution = solver.solve(board, margin=not outcome_only)
            nodes, seconds = nodes + solution.nodes, seconds + solution.seconds
            if as_json:
                options.print_json(_record(solution))
            else:
                print(f"{number:3}. " * (file is not None) + _sentence(solution), flush=True)
            advance()
    if len(boards) > 1 and not as_json:
        print(f"{len(boards)} positions: {nodes:,} nodes in {seconds:.3f} s")


def _record(solution: "Solution") -> dict[str, object]:
    record = dataclasses.asdict(solution)
    if solution.plies is None:
        del record["plies"]
    return record


def _sentence(solution: "Solution") -> str:
    value = f"value {solution.value:+g}" if solution.value else "value 0"
    if solution.best is None:
        return f"{value}; the game is over"
    distance = "" if solution.plies is None else f", ends in {solution.plies} plies"
    cost = f"{solution.nodes:,} nodes, {solution.seconds:.3f} s"
    return f"{value}, best move {solution.best}{distance} ({cost})"
