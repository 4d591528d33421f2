"""`plyground match`."""

from pathlib import Path
from typing import Annotated

import typer

import plyground
from plyground.arena.terms import DEFAULT_MAX_PLIES
from plyground.cli import contest_options, game_options, job_options, options

_PLAYER = 'engine, level:3, random, "classic,depth=4", mine.py:choose…'


def match(
    game: options.Game,
    a: Annotated[str, typer.Argument(metavar="A", help=_PLAYER)],
    b: Annotated[str, typer.Argument(metavar="B", help="Likewise.")],
    games: Annotated[
        int | None, typer.Option(metavar="N", help="How many. [100, or 1,000,000 with --sprt]")
    ] = None,
    seed: job_options.Seed = None,
    random_plies: contest_options.RandomPlies = None,
    openings: contest_options.Openings = None,
    opening_plies: contest_options.OpeningPlies = None,
    position: options.Position = None,
    moves: options.Moves = "",
    sprt: Annotated[
        str | None,
        typer.Option(
            metavar="ELO0,ELO1[,ALPHA,BETA]",
            help="Stop once the games decide between these two leads for A, such as 0,10.",
        ),
    ] = None,
    clock: contest_options.Clock = None,
    increment: contest_options.Increment = 0,
    timeout: contest_options.Timeout = None,
    max_plies: contest_options.MaxPlies = DEFAULT_MAX_PLIES,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write each game, with its moves.")
    ] = None,
    save: contest_options.Save = None,
    force: game_options.Force = False,
    journal: job_options.JournalFile = None,
    workers: job_options.Workers = None,
    cluster: job_options.Cluster = None,
    as_json: options.Json = False,
    no_compile: options.NoCompile = False,
) -> None:
    """Play two players against each other, and measure A's lead.

    Sides swap after each game, and each pair of games shares its opening.
    """
    from plyground.catalog.contests import new_match
    from plyground.cli import contest_report, contest_run

    def report() -> None:
        result = contest.results()[0]
        if as_json:
            options.print_json(contest_report.match_record(result))
        else:
            print(*contest_report.match_lines(result), sep="\n")

    contest_run.check_outputs([csv, save], journal, force, openings)
    with options.compiling(no_compile):
        contest = new_match(
            plyground.new_game(game, position=position, moves=moves),
            a,
            b,
            games,
            sprt,
            seed=seed,
            random_plies=random_plies,
            openings=openings,
            opening_plies=opening_plies,
            clock=clock,
            increment=increment,
            timeout=timeout,
            max_plies=max_plies,
            workers=workers,
            cluster=cluster,
            journal=journal,
        )
        contest_run.play(contest, report, game, csv, save)
