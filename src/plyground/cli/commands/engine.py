"""`plyground engine`."""

import contextlib
import functools
import sys
from collections.abc import Iterator
from typing import Annotated, Final

import typer

import plyground
from plyground.cli import options

_LONGEST_LINE: Final = 1 << 20


def engine(
    protocol: Annotated[str, typer.Option(metavar="NAME", help="nboard or gtp.")],
    player: Annotated[
        str, typer.Option(metavar="PLAYER", help='Who plays, such as "engine,threads=2".')
    ] = "engine",
    game: Annotated[
        str | None,
        typer.Option("--game", metavar="GAME", help="One that declares the protocol. [reversi]"),
    ] = None,
    no_compile: options.NoCompile = False,
) -> None:
    """Be the engine of a board program, on standard input and output."""
    from plyground.catalog.games import shipped_games
    from plyground.game.declaration import declaration_of
    from plyground.game.errors import listed, quoted
    from plyground.players import Human, close

    if game is None:
        homes = {name: each for each in shipped_games() for name in each.protocols}
        if protocol.lower() not in homes:
            raise plyground.InputError(
                f"unknown protocol {quoted(protocol)}; choose {listed(homes)}"
            )
        game = next(iter(homes[protocol.lower()].variants))
    send = functools.partial(print, file=sys.stdout, flush=True)
    # What a user's function prints must not pass for an answer.
    with contextlib.redirect_stdout(sys.stderr), options.compiling(no_compile):
        board = plyground.new_game(game)
        dialects = declaration_of(board.state).protocols
        if protocol.lower() not in dialects:
            choices = f"choose {listed(dialects)}" if dialects else "it declares none"
            raise plyground.InputError(f"{game} has no protocol {quoted(protocol)}; {choices}")
        chosen = plyground.player(player, board)
        if isinstance(chosen, Human):
            raise plyground.InputError(
                "a person cannot be the engine: the protocol takes the input"
            )
        try:
            dialects[protocol.lower()].serve(chosen, _commands(), send)
        finally:
            close(chosen)


def _commands() -> Iterator[str]:
    """Only a line feed ends a line, as GTP has it. What goes beyond the longest is dropped."""
    # Not `sys.stdin`, whose closing at exit would wait for the thread that is reading.
    with open(sys.stdin.fileno(), "rb", closefd=False) as stream:
        while line := stream.readline(_LONGEST_LINE):
            rest = line
            while rest and not rest.endswith(b"\n"):
                rest = stream.readline(_LONGEST_LINE)
            yield line.decode("utf-8-sig", "replace")
