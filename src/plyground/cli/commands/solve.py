"""`plyground solve`."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import plyground
from plyground.cli import game_options, options

if TYPE_CHECKING:
    from plyground import Board, Solution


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
    memory: Annotated[
        float | None,
        typer.Option(metavar="MB", help="The most for a game with cycles or chance. [2048]"),
    ] = None,
    time: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Give up on a position after this.")
    ] = None,
    as_json: options.Json = False,
    no_compile: options.NoCompile = False,
) -> None:
    """Find the exact value for the side to move, and a best move."""
    from plyground.cli.progress import progress
    from plyground.files.position_files import positions_in
    from plyground.search.solver import DEFAULT_HASH_MEGABYTES, Solver, SolverStoppedError

    if file is None:
        boards = [start.board(game)]
    elif start.is_given:
        raise plyground.InputError(
            "give a file of positions, or --position, --moves or --load; not both"
        )
    else:
        boards = positions_in(file, plyground.new_game(game).state)

    megabytes = DEFAULT_HASH_MEGABYTES if megabytes is None else megabytes
    solver = Solver(threads=threads, hash=megabytes, memory=memory)
    nodes, seconds = 0, 0.0
    with (
        options.compiling(no_compile),
        progress("Solving", len(boards), lambda: f"{solver.nodes:,} nodes") as advance,
    ):
        for number, board in enumerate(boards, 1):
            try:
                solution = solver.solve(board, margin=not outcome_only, time=time)
            except SolverStoppedError:
                which = "" if file is None else f" of position {number}"
                raise plyground.InputError(
                    f"the value{which} was not found in {time:g} s"
                ) from None
            nodes, seconds = nodes + solution.nodes, seconds + solution.seconds
            if as_json:
                options.print_json(_record(solution))
            else:
                print(f"{number:3}. " * (file is not None) + _sentence(board, solution), flush=True)
            advance()
    if len(boards) > 1 and not as_json:
        print(f"{len(boards)} positions: {nodes:,} nodes in {seconds:.3f} s")


def _record(solution: "Solution") -> dict[str, object]:
    record = dataclasses.asdict(solution)
    return {key: value for key, value in record.items() if value is not None or key == "best"}


def _sentence(board: "Board", solution: "Solution") -> str:
    from plyground.game import CHANCE, traits
    from plyground.game.notation import player_name
    from plyground.play.wording import count

    value = f"value {solution.value:+.10g}" if solution.value else "value 0"
    if board.turn == CHANCE and traits(board.state).players > 1:
        value += f" for {player_name(board.state, 0)}"
    if not board.legal_actions:
        reason = board.draw_by_history
        return f"{value}; the game is over" + (f", since {reason}" if reason else "")
    text = f"{value}, " + (
        "chance moves next" if solution.best is None else f"best move {solution.best}"
    )
    if solution.plies is not None:
        text += f", ends in {count(solution.plies, 'ply', 'plies')}"
    if solution.cursed:
        text += f"; the table has a {solution.cursed}, but a draw by {_rules(board)} comes first"
    return f"{text} ({solution.nodes:,} nodes, {solution.seconds:.3f} s)"


def _rules(board: "Board") -> str:
    from plyground.game import traits

    rules = traits(board.state)
    names = {"repetition": rules.repetitions, f"{rules.quiet_plies} quiet plies": rules.quiet_plies}
    return " or ".join(name for name, is_in_force in names.items() if is_in_force)
