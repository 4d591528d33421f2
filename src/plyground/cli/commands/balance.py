"""`plyground balance`."""

import contextlib
import math
from pathlib import Path
from typing import Annotated

import typer

from plyground.arena import DEFAULT_MAX_PLIES
from plyground.cli import game_options, options


def balance(
    subjects: Annotated[
        list[str],
        typer.Argument(metavar="GAME...", help="A game of two players, or several to compare."),
    ],
    vary: Annotated[
        str | None,
        typer.Option(metavar="NAME=A,B…", help="Compare these values of a parameter: goal=20,50."),
    ] = None,
    player: Annotated[
        str | None,
        typer.Option(
            metavar="P", help="Who plays both sides. [level:5, or mcts if there is no evaluation]"
        ),
    ] = None,
    games: Annotated[
        int | None, typer.Option(metavar="N", help="How many of each. [up to 4,000, in the time]")
    ] = None,
    time: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="Stop after this long. [60, unless --games is given]"),
    ] = None,
    seed: options.Seed = None,
    random_plies: Annotated[
        int | None,
        typer.Option(metavar="K", help="Open with this many. [none, if the player varies]"),
    ] = None,
    max_plies: Annotated[
        int, typer.Option(metavar="N", help="A longer game is a draw.")
    ] = DEFAULT_MAX_PLIES,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a page with plots.")
    ] = None,
    force: game_options.Force = False,
    *,
    job: options.Job,
    as_json: options.Json = False,
    no_compile: options.NoCompile = False,
) -> None:
    """Tell from self-play who is favoured, how long a game lasts, and more.

    Ctrl-C reports the games so far.
    """
    from plyground.api.studies import new_study, varied
    from plyground.arena.balance import page, rows_of, to_json
    from plyground.cli import contest_run
    from plyground.cli.progress import progress
    from plyground.drawing.markup import text_table
    from plyground.jobs import JobOptions
    from plyground.writing import new_file

    def report() -> None:
        try:
            if html:
                with new_file(html, overwrite=True) as file:
                    file.write(page(results))
        finally:
            if as_json:
                for result in results:
                    options.print_json(to_json(result))
            else:
                print(*text_table(rows_of(results), "<"), sep="\n")
                print(f"\nSeed {results[0].seed}. The intervals of scores are at 95%.")

    contest_run.check_outputs([html], job.journal, force)
    if vary is not None:
        subjects = [name for game in subjects for name in varied(game, vary)]
    with options.compiling(no_compile):
        study = new_study(
            subjects, player, games, time, seed, random_plies, max_plies, JobOptions(*job)
        )
        ending = f"for up to {study.seconds:g} s" if study.seconds < math.inf else ""
        try:
            with (
                contest_run.ending_as_on_ctrl_c(),
                progress("Playing", study.total, lambda: ending) as advance,
                contextlib.closing(study.play()) as steps,
            ):
                for count in steps:
                    advance(count)
        finally:
            if results := study.results():
                report()
