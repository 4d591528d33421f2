"""`plyground train`."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Final

import typer

import plyground
from plyground.cli import options

if TYPE_CHECKING:
    from plyground.game import State
    from plyground.training import Learner, TrainingRun

_COLUMN: Final = 10


def train(
    game: Annotated[str, typer.Argument(metavar="GAME", help="Such as rules.py or morris.")],
    time: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="Learn this long in all. [600 for your own game]"),
    ] = None,
    rounds: Annotated[
        int | None,
        typer.Option(metavar="N", help="Or for so many rounds, which repeat exactly."),
    ] = None,
    book: Annotated[bool, typer.Option("--book", help="Build its opening book instead.")] = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write and resume here. [in your data folder]"),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="S", help="With --rounds, it fixes the weights. [0]")
    ] = None,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    as_json: options.Json = False,
) -> None:
    """Learn a game's evaluation by self-play, and write its weights and a learning curve.

    Each round is kept as it ends. Run the same command again to resume, or with more time to
    go on.
    """
    from plyground.catalog.learners import learner_for
    from plyground.cli.progress import progress
    from plyground.training import TrainingRun

    start = plyground.new_game(game).state
    learner = _book_builder(game, start) if book else learner_for(start)
    run = TrainingRun(learner, out, seed=seed, rounds=rounds, seconds=time)
    try:
        with progress("Training", _length(run)) as advance:
            advance(shown := _done(run))
            for count, row in enumerate(run.run(workers, cluster)):
                if as_json:
                    options.print_json(row)
                else:
                    _print_row(row, with_header=count == 0)
                advance(_done(run) - shown)
                shown = _done(run)
    finally:
        if run.curve and not as_json:
            done = f"{_done(run)} of {_length(run)} {'seconds' if run.seconds else 'rounds'}"
            print(f"{done} are done.{'' if run.is_finished else ' Run this again to resume.'}")
            print(f"Weights: {run.weights_file}\nCurve: {run.page_file}")


def _book_builder(game: str, start: "State") -> "Learner":
    from plyground.catalog.games import shipped_games
    from plyground.game import InputError
    from plyground.game.declaration import declaration_of
    from plyground.game.errors import listed, quoted

    if (builder := declaration_of(start).book_builder) is None:
        names = [next(iter(each.variants)) for each in shipped_games() if each.book_builder]
        raise InputError(f"{quoted(game)} has no book; choose {listed(names)}")
    learner: Learner = builder(start)
    return learner


def _length(run: "TrainingRun") -> int:
    return math.ceil(run.seconds) if run.seconds else run.rounds


def _done(run: "TrainingRun") -> int:
    return min(math.ceil(run.spent) if run.seconds else len(run.curve), _length(run))


def _print_row(row: dict[str, float], *, with_header: bool) -> None:
    if with_header:
        print(*(f"{name:>{_COLUMN}}" for name in row))
    print(*(f"{value:>{max(_COLUMN, len(name))},}" for name, value in row.items()), flush=True)
