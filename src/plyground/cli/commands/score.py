"""`plyground score`."""

import contextlib
from typing import TYPE_CHECKING, Annotated

import typer

import plyground
from plyground.cli import options

if TYPE_CHECKING:
    from plyground.arena.solo import Score, Series


def score(
    game: Annotated[
        str, typer.Argument(metavar="GAME", help="tetris:10x10, or any game of one player.")
    ],
    player: Annotated[
        str, typer.Argument(metavar="PLAYER", help='dt10, "engine,preview=0", mine.py:choose…')
    ],
    games: Annotated[int, typer.Option(metavar="N", help="How many.")] = 100,
    seed: options.Seed = None,
    dealer: Annotated[
        str | None, typer.Option(metavar="NAME", help="For Tetris: uniform, bag or hostile.")
    ] = None,
    max_moves: Annotated[
        int | None,
        typer.Option(
            "--max-moves",
            "--pieces",
            metavar="N",
            help="Stop a game here, and report it as capped. [no cap]",
        ),
    ] = None,
    position: options.Position = None,
    moves: options.Moves = "",
    *,
    job: options.Job,
    as_json: options.Json = False,
    no_compile: options.NoCompile = False,
) -> None:
    """Play a game of one player many times, and measure the mean score.

    Ctrl-C reports the games so far.
    """
    from plyground.api.contests import new_series
    from plyground.cli.progress import progress
    from plyground.jobs import JobOptions

    board = plyground.new_game(game, position=position, moves=moves)
    series = new_series(
        board, player, games, JobOptions(*job), seed=seed, dealer=dealer, max_moves=max_moves
    )
    report = _print_json if as_json else _print_text
    try:
        with (
            options.compiling(no_compile),
            progress("Playing", games, lambda: _standing(series)) as advance,
            contextlib.closing(series.play()) as results,
        ):
            for _ in results:
                advance()
    except KeyboardInterrupt:
        if series.score.games:
            report(series.score)
        else:
            typer.echo(
                f"No game had ended after {series.moves_so_far:,} moves; --max-moves caps them.",
                err=True,
            )
        raise
    report(series.score)


def _standing(series: "Series") -> str:
    mean = f"mean {_mean(series.score)}, " if series.score.games else ""
    return f"{mean}{series.moves_so_far:,} moves"


def _mean(result: "Score") -> str:
    error = result.standard_error
    return f"{result.mean:,.2f}" + ("" if error is None else f" ± {error:,.2f}")


def _print_json(result: "Score") -> None:
    names = "games mean standard_error least most capped max_moves moves seconds seed"
    options.print_json({name: getattr(result, name) for name in names.split()})


def _print_text(result: "Score") -> None:
    capped = f", with {result.capped:,} capped" if result.capped else ""
    games = f"{result.games:,} game{'s' * (result.games != 1)}"
    print(f"Mean score {_mean(result)} over {games}{capped} (seed {result.seed})")
    print(f"Least {result.least:,.10g}, most {result.most:,.10g}")
    speed = result.moves / result.seconds
    print(f"{result.moves:,} moves in {result.seconds:,.2f} s of play, {speed:,.0f} a second")
    if result.capped:
        print(
            f"A capped game was stopped after {result.max_moves:,} moves and counts as it stood, "
            "so this is not the mean of whole games."
        )
