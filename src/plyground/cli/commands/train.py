"""`plyground train`."""

from pathlib import Path
from typing import Annotated, Final

import typer

import plyground
from plyground.cli import options

_COLUMN: Final = 12


def train(
    game: Annotated[str, typer.Argument(metavar="GAME", help="Such as tetris:10x10.")],
    book: Annotated[bool, typer.Option("--book", help="Build its opening book instead.")] = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write and resume here. [in your data folder]"),
    ] = None,
    rounds: Annotated[
        int | None, typer.Option(metavar="N", help="Learn this long. [as for the shipped weights]")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="S", help="The same seed gives the same weights. [0]")
    ] = None,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    as_json: options.Json = False,
) -> None:
    """Learn a game's evaluation, and write its weights and a learning curve.

    Each round is kept as it ends. Run the same command again to resume.
    """
    from plyground.catalog.games import shipped_games
    from plyground.cli.progress import progress
    from plyground.game import InputError
    from plyground.game.declaration import declaration_of
    from plyground.game.errors import listed, quoted
    from plyground.training import Course

    start = plyground.new_game(game).state
    part, lack = ("book_builder", "no book") if book else ("learner", "nothing to train")
    if (learner := getattr(declaration_of(start), part)) is None:
        names = [next(iter(each.variants)) for each in shipped_games() if getattr(each, part)]
        raise InputError(f"{quoted(game)} has {lack}; choose {listed(names)}")
    course = Course(learner(start), out, seed=seed, rounds=rounds)
    try:
        with progress("Training", course.rounds) as advance:
            advance(len(course.curve))
            for count, row in enumerate(course.run(workers, cluster)):
                if as_json:
                    options.print_json(row)
                else:
                    _print_row(row, with_header=count == 0)
                advance()
    finally:
        if course.curve and not as_json:
            done = f"{len(course.curve)} of {course.rounds} rounds are done"
            again = "" if len(course.curve) == course.rounds else " Run this again to resume."
            print(f"{done}.{again}\nWeights: {course.weights_file}\nCurve: {course.curve_file}")


def _print_row(row: dict[str, float], *, with_header: bool) -> None:
    if with_header:
        print(*(f"{name:>{_COLUMN}}" for name in row))
    print(*(f"{value:>{max(_COLUMN, len(name))},}" for name, value in row.items()), flush=True)
