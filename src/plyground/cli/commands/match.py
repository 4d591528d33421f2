"""`plyground match`."""

from typing import Annotated

import typer

import plyground
from plyground.cli import game_options, options

_PLAYER = 'engine, level:3, random, "classic,depth=4", mine.py:choose…'


def match(
    game: options.Game,
    a: Annotated[str, typer.Argument(metavar="A", help=_PLAYER)],
    b: Annotated[str, typer.Argument(metavar="B", help="Likewise.")],
    games: Annotated[
        int | None, typer.Option(metavar="N", help="How many. [100, or 1,000,000 with --sprt]")
    ] = None,
    *,
    terms: options.ContestOptions,
    position: options.Position = None,
    moves: options.Moves = "",
    sprt: Annotated[
        str | None,
        typer.Option(
            metavar="ELO0,ELO1[,ALPHA,BETA]",
            help="Stop once the games decide between these two leads for A, such as 0,10.",
        ),
    ] = None,
    csv: options.GamesCsv = None,
    save: options.Save = None,
    force: game_options.Force = False,
    job: options.Job,
    as_json: options.Json = False,
    no_compile: options.NoCompile = False,
) -> None:
    """Play two players against each other, and measure A's lead.

    Sides swap after each game, and each pair of games shares its opening.
    """
    from plyground.api.contests import new_match
    from plyground.arena.results import match_json, match_lines
    from plyground.cli import contest_run

    def report() -> None:
        result = contest.results()[0]
        if as_json:
            options.print_json(match_json(result))
        else:
            print(*match_lines(result), sep="\n")

    contest_run.check_outputs([csv, save], job.journal, force, terms.openings)
    with options.compiling(no_compile):
        board = plyground.new_game(game, position=position, moves=moves)
        contest = new_match(board, a, b, games, sprt, **terms._asdict(), **job._asdict())
        contest_run.play(contest, report, game, csv, save)
