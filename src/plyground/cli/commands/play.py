"""`plyground play`."""

import contextlib
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import plyground
from plyground.cli import game_options, options

if TYPE_CHECKING:
    from plyground.play.session import Session
    from plyground.records import Record

_PLAYERS = 'human, adaptive, level:3, engine, "engine,time=0.5", mine.py:choose, gtp:COMMAND…'


def play(
    game: options.Game,
    first: Annotated[str | None, typer.Argument(metavar="[FIRST]", help=_PLAYERS)] = None,
    second: Annotated[
        str | None,
        typer.Argument(metavar="[SECOND]", help="Likewise. [you, or adaptive against you]"),
    ] = None,
    *,
    start: game_options.Start,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on with the last unfinished game.")
    ] = False,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep the game here, after every move.")
    ] = None,
    force: game_options.Force = False,
    dealer: Annotated[
        str | None, typer.Option(metavar="NAME", help="For Tetris: uniform, bag or hostile.")
    ] = None,
    pieces: Annotated[
        int | None, typer.Option(metavar="N", help="For Tetris in plain text: stop after so many.")
    ] = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
    no_compile: options.NoCompile = False,
) -> None:
    """Play in the terminal: you against an opponent that adapts, or any two players."""
    from plyground.cli.game_saver import GameSaver
    from plyground.cli.terminal_game import TerminalGame
    from plyground.files import game_files, history
    from plyground.game import traits
    from plyground.games.tetris import Tetris
    from plyground.play.session import Session

    named = [player for player in (first, second) if player is not None]
    place = None
    if resume:
        if start.is_given:
            raise plyground.InputError("--resume takes the position from the game that was left")
        place, kept = history.last_unfinished(game)
        record, board, named = kept, kept.board(), named or _saved_players(kept)
    else:
        loaded, board = start.read(game, seed)
        record = loaded or game_files.record_of(board, game)
        game = game_files.game_for(record, game) if loaded else game
    if str(start.load) == "-" and sys.stdout.isatty():
        # The game has used up standard input, and the person is still at the terminal.
        with contextlib.suppress(OSError), Path("/dev/tty").open() as keyboard:
            os.dup2(keyboard.fileno(), sys.stdin.fileno())
    is_tetris = isinstance(board.state, Tetris)
    if not is_tetris and (dealer or pieces is not None):
        raise plyground.InputError(f"--dealer and --pieces are for Tetris, and not for {game}")
    saver = GameSaver(game, record, place, save, force=force)

    with options.compiling(no_compile):
        if is_tetris:
            from plyground.cli import tetris

            try:
                first, second, *_ = (*named, None, None)
                tetris.run(
                    board,
                    first,
                    second,
                    seed=seed,
                    as_json=as_json,
                    dealer=dealer,
                    pieces=pieces,
                    is_saved=save is not None,
                )
            finally:
                played = game_files.record_of(board, game)
                played.players = tuple(named)
                saver.autosave(played, in_history="human" in named)
            raise typer.Exit(int(saver.is_behind))
        # Whoever names one computer wants to play it.
        second_seat = "adaptive" if not named or named[0].strip().lower() == "human" else "human"
        seats = (*named, *("human", second_seat)[len(named) : traits(board.state).players])
        with contextlib.closing(Session(board, seats, seed=seed, record=record)) as session:
            _keep_ratings_for_people(session)
            TerminalGame(session, saver, game, as_json=as_json).run()
    raise typer.Exit(int(saver.is_behind))


def _keep_ratings_for_people(session: "Session") -> None:
    """Keep `adaptive` from changing the person's rating in a game between two programs."""
    from plyground.players.levels.adaptive import Adaptive

    if not any(seat.is_human for seat in session.seats):
        for side, seat in enumerate(session.seats):
            if isinstance(seat.player, Adaptive):
                session.seats[side] = seat._replace(player=seat.player.for_match())


def _saved_players(record: "Record") -> list[str]:
    from plyground.files.history import is_built_in

    if not all(map(is_built_in, record.players)):
        raise plyground.InputError(
            f"the game was {record.title}; name the players to go on, "
            "since a saved game never starts a program or runs a file"
        )
    return list(record.players)
