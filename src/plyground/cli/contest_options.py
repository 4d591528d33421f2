"""The options that `match` and `tournament` share."""

from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from plyground.arena.terms import DEFAULT_MAX_PLIES
from plyground.cli.job_options import Seed

GamesCsv = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write each game, with its moves.")
]
Save = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Keep the games, for `review` or `play --load`."),
]


class ContestOptions(NamedTuple):
    """Which games are played, and under what terms. The library has the same keywords."""

    seed: Seed = None
    random_plies: Annotated[
        int | None,
        typer.Option(metavar="K", help="Start each pair of games with this many random plies."),
    ] = None
    openings: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Move lists, positions or games: one for each pair."),
    ] = None
    opening: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A named opening, or a `balanced` one for each pair."),
    ] = None
    opening_plies: Annotated[
        int | None, typer.Option(metavar="N", help="Take only this many moves of each opening.")
    ] = None
    shuffle: Annotated[
        bool, typer.Option("--shuffle", help="Take the openings in an order that the seed decides.")
    ] = False
    clock: Annotated[
        str | None,
        typer.Option(
            metavar="SECONDS[+INCREMENT]", help="Each player's time for the whole game: 10+0.1."
        ),
    ] = None
    increment: Annotated[
        float, typer.Option(metavar="SECONDS", help="What each move adds to it.")
    ] = 0
    time_margin: Annotated[
        float, typer.Option(metavar="SECONDS", help="By how much a move may overstep the clock.")
    ] = 0
    timeout: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="A slower move forfeits. [20 for your own functions]"),
    ] = None
    max_plies: Annotated[int, typer.Option(metavar="N", help="A longer game is a draw.")] = (
        DEFAULT_MAX_PLIES
    )
