"""The arguments that several commands share."""

import contextlib
import json
from typing import Annotated

import typer

from plyground.native import plain_python

Game = Annotated[
    str,
    typer.Argument(
        metavar="GAME",
        help="reversi, tictactoe, gomoku, morris, tetris, a variant such as tictactoe:5,5,4, "
        "or a file of rules such as nim.py or nim.py,stones=30.",
    ),
]
Position = Annotated[
    str | None, typer.Option(metavar="TEXT", help="Start here, in the game's notation.")
]
Moves = Annotated[str, typer.Option(metavar="TEXT", help='Play these first, such as "f5 d6".')]
Threads = Annotated[int | None, typer.Option(metavar="N", help="How many threads search.")]
Json = Annotated[bool, typer.Option("--json", help="Write one JSON object a line.")]
NoCompile = Annotated[
    bool, typer.Option("--no-compile", help="Run as plain Python, as for a debugger.")
]


def compiling(no_compile: bool) -> contextlib.AbstractContextManager[None]:
    """The block in which a command does its work."""
    return plain_python() if no_compile else contextlib.nullcontext()


def print_json(record: object) -> None:
    """One line of JSON, sent at once to whoever reads the pipe."""
    print(json.dumps(record), flush=True)
