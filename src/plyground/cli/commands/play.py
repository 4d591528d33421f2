"""`plyground play`."""

from typing import Annotated

import typer

import plyground
from plyground.cli import options

_PLAYERS = 'human, engine, random, classic, greedy, mine.py:choose, "engine,time=0.5"…'


def play(
    game: options.Game,
    first: Annotated[str, typer.Argument(metavar="[FIRST]", help=_PLAYERS)] = "human",
    second: Annotated[str, typer.Argument(metavar="[SECOND]", help="Likewise.")] = "engine",
    position: options.Position = None,
    moves: options.Moves = "",
    as_json: options.Json = False,
    no_compile: options.NoCompile = False,
) -> None:
    """Play in the terminal: you against the engine, or any two players."""
    from plyground.cli.terminal_game import TerminalGame
    from plyground.play.session import Session

    session = Session(plyground.new_game(game, position=position, moves=moves), (first, second))
    command = ["plyground", "play", game, first, second]
    if position is not None:
        command += ["--position", position]
    with options.compiling(no_compile):
        TerminalGame(session, command, as_json=as_json).run()
