"""`plyground tournament`."""

from pathlib import Path
from typing import Annotated

import typer

from plyground.cli import game_options, options


def tournament(
    game: options.Game,
    players: Annotated[list[str], typer.Argument(metavar="PLAYER...", help="Two or more.")],
    games: Annotated[int, typer.Option(metavar="N", help="How many for each pairing.")] = 100,
    gauntlet: Annotated[
        bool, typer.Option("--gauntlet", help="The first player meets the rest, who do not meet.")
    ] = False,
    anchor: Annotated[
        str | None, typer.Option(metavar="PLAYER", help="Rate this player 0. [the mean is 0]")
    ] = None,
    *,
    terms: options.ContestOptions,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the ratings and the cross table.")
    ] = None,
    games_csv: options.GamesCsv = None,
    save: options.Save = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the ratings, as .png, .svg or .pdf.")
    ] = None,
    force: game_options.Force = False,
    job: options.Job,
    as_json: options.Json = False,
    no_compile: options.NoCompile = False,
) -> None:
    """Play a round robin or a gauntlet, and fit a rating to each player.

    With --json there is a line for each match, and then one with the standings.
    """
    from plyground.api.contests import new_tournament
    from plyground.arena import plots, ratings, spreadsheets
    from plyground.arena.results import match_json
    from plyground.cli import contest_run
    from plyground.writing import new_file

    def report() -> None:
        result = ratings.rate(contest.results(), anchor)
        if as_json:
            for match in result.matches:
                options.print_json(match_json(match))
            options.print_json({"standings": [each._asdict() for each in result.standings]})
        else:
            print(*ratings.tournament_lines(result), sep="\n")

    def write_results() -> None:
        result = ratings.rate(contest.results(), anchor)
        if csv:
            with new_file(csv, overwrite=True) as file:
                spreadsheets.write_standings(file, result)
        if plot:
            plots.plot_ratings(result, plot, game)

    contest_run.check_outputs([csv, games_csv, save, plot], job.journal, force, terms.openings)
    if plot:
        plots.check_plot(plot)
    with options.compiling(no_compile):
        settings = terms._asdict() | job._asdict()
        contest = new_tournament(game, players, games, gauntlet, anchor, **settings)
        contest_run.play(contest, report, game, games_csv, save, write_results)
