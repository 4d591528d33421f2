"""`plyground perft`."""

from typing import Annotated

import typer

import plyground
from plyground.cli import game_options, options


def perft(
    game: options.Game,
    depth: Annotated[int, typer.Argument(metavar="DEPTH", help="How many plies.")],
    *,
    start: game_options.Start,
    as_json: options.Json = False,
    no_compile: options.NoCompile = False,
) -> None:
    """Count the lines of play to a depth, to check and time rules."""
    with options.compiling(no_compile):
        leaves, seconds = plyground.perft(start.board(game), depth)
    if as_json:
        options.print_json({"depth": depth, "leaves": leaves, "seconds": seconds})
    else:
        print(f"{leaves:,} leaves in {seconds:.3f} s ({leaves / seconds / 1e6:,.1f} M a second)")


# A negative depth should reach the check that explains it, and not be taken for an option.
vars(perft)["context_settings"] = {"ignore_unknown_options": True}
