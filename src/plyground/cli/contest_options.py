"""The options that `match` and `tournament` share."""

from pathlib import Path
from typing import Annotated

import typer

RandomPlies = Annotated[
    int | None,
    typer.Option(metavar="K", help="Start each pair of games with this many random plies."),
]
Openings = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Move lists, positions or games: one for each pair."),
]
OpeningPlies = Annotated[
    int | None, typer.Option(metavar="N", help="Take only this many moves of each opening.")
]
Clock = Annotated[
    float | None, typer.Option(metavar="SECONDS", help="Each player's time for the whole game.")
]
Increment = Annotated[float, typer.Option(metavar="SECONDS", help="What each move adds to it.")]
Timeout = Annotated[
    float | None,
    typer.Option(metavar="SECONDS", help="A slower move forfeits. [20 for your own functions]"),
]
Save = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Keep the games, for `review` or `play --load`."),
]
MaxPlies = Annotated[int, typer.Option(metavar="N", help="A longer game is a draw.")]
