"""`plyground engine`."""

from pathlib import Path
from typing import Annotated

import typer

import plyground
from plyground.cli import options
from plyground.cli.text_files import open_text


def engine(
    protocol: Annotated[str, typer.Option(metavar="NAME", help="nboard or gtp.")],
    player: Annotated[
        str, typer.Option(metavar="PLAYER", help='Who plays, such as "engine,threads=2".')
    ] = "engine",
    no_compile: options.NoCompile = False,
) -> None:
    """Be the engine of a board program, on standard input and output."""
    from plyground.catalog.games import families
    from plyground.game.errors import listed, quoted
    from plyground.players.human import Human

    homes = {name: family for family in families() for name in family.protocols}
    family = homes.get(protocol.lower())
    if family is None:
        raise plyground.InputError(f"unknown protocol {quoted(protocol)}; choose {listed(homes)}")
    chosen = plyground.player(player, plyground.new_game(family.names[0]))
    if isinstance(chosen, Human):
        raise plyground.InputError("a person cannot be the engine: the protocol takes the input")
    # The file is left open: closing it would wait for the thread that is reading it.
    lines = open_text(Path("-"))
    with options.compiling(no_compile):
        family.protocols[protocol.lower()].serve(
            chosen, lines, lambda line: print(line, flush=True)
        )
