"""`plyground bench`."""

from pathlib import Path
from typing import Annotated

import typer

from plyground.cli import options


def bench(
    edax: Annotated[
        Path | None, typer.Option(metavar="PROGRAM", help="Compare perft with this Edax.")
    ] = None,
    openspiel: Annotated[
        Path | None,
        typer.Option(metavar="PYTHON", help="Compare `classic` with this Python's OpenSpiel."),
    ] = None,
    easyai: Annotated[
        Path | None,
        typer.Option(metavar="PYTHON", help="Compare `classic` with this Python's easyAI."),
    ] = None,
    endgames: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Solve these Reversi positions on one thread and two."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Print the search's node signature and speeds, beside a peer's."""
    from plyground.bench import reversi

    for figure in reversi.figures(edax, openspiel, easyai, endgames):
        if as_json:
            options.print_json(figure._asdict())
        else:
            print(figure, flush=True)
