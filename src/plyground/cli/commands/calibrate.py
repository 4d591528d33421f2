"""`plyground calibrate`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from plyground.cli import game_options, options

if TYPE_CHECKING:
    from plyground import MatchResult
    from plyground.players.levels.ladder import Ladder


def calibrate(
    game: options.Game,
    check: Annotated[
        bool, typer.Option("--check", help="Fit nothing: play each level against the one below.")
    ] = False,
    games: Annotated[int, typer.Option(metavar="N", help="How many for each pairing.")] = 200,
    nodes: Annotated[
        int, typer.Option(metavar="N", help="The most nodes a move, for level 6 or a rating.")
    ] = 16_384,
    first: Annotated[
        float, typer.Option(metavar="ELO", help="The rating of level 1. Random play has 0.")
    ] = 50,
    step: Annotated[
        float | None, typer.Option(metavar="ELO", help="The most between two levels.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the ladder, as .png, .svg or .pdf.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write it here, not in your data folder.")
    ] = None,
    seed: options.Seed = None,
    force: game_options.Force = False,
    *,
    job: options.Job,
    as_json: options.Json = False,
    no_compile: options.NoCompile = False,
) -> None:
    """Fit a game's levels by matches, so that they are evenly spaced."""
    from plyground.api.studies import Calibration
    from plyground.arena import plots
    from plyground.catalog import ladders
    from plyground.cli import contest_run
    from plyground.drawing.markup import text_table
    from plyground.game import InputError

    contest_run.check_outputs([plot, out], job.journal, force)
    if check and out:
        raise InputError("--check fits no ladder, so there is none for --out")
    if plot:
        plots.check_plot(plot)
    if not (check or out):
        ladders.check_folder()
    with options.compiling(no_compile):
        work = Calibration(game, nodes, first, step)
        contest = work.contest(games, check=check, seed=seed, **job._asdict())
        contest_run.play(contest, lambda: None, game)
    results = contest.results()
    ladder, path = (work.current, None) if check else work.fit(results, out)
    if plot:
        plots.plot_ladder(ladder, plot, game)
    rows = list(_levels(ladder, results if check else []))
    if as_json:
        for row in rows:
            options.print_json(row)
    else:
        cells = [list(rows[0]), *([_cell(*item) for item in row.items()] for row in rows)]
        print(*text_table(cells, "<<>"), sep="\n")
        print(f"\n{contest.played:,} games, seed {contest.plan.seed}.", _footnote(ladder, path))


def _levels(ladder: "Ladder", checks: "list[MatchResult]") -> Iterator[dict[str, object]]:
    from plyground.players.levels.ladder import LEVEL_NAMES

    for level, effort in enumerate(ladder.levels, 1):
        row: dict[str, object] = {"level": level, "name": LEVEL_NAMES[level - 1]}
        row |= {"nodes": round(2**effort), "rating": round(ladder.rating_of(level))}
        for result in checks[level - 1 : level]:
            row |= {"against": result.players[1], "wins": result.wins, "losses": result.losses}
            row |= {"draws": result.draws, "score": result.score, "elo": round(result.elo)}
            row |= {"ms_per_move": round(1000 * result.seconds_per_move[0], 3)}
        yield row


def _cell(column: str, value: object) -> str:
    return format(value, ".1%" if column == "score" else "," if isinstance(value, int) else "")


def _footnote(ladder: "Ladder", path: Path | None) -> str:
    if path is not None:
        return f"Saved in {path}.\nRun it again with --check to test the levels on fresh games."
    return "" if ladder.is_measured else "These ratings are a guess until the game is calibrated."
