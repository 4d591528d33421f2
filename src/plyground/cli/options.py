"""The arguments and options that several commands share."""

import contextlib
import functools
import inspect
import json
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

from plyground.arena import DEFAULT_MAX_PLIES
from plyground.native import plain_python

Game = Annotated[
    str,
    typer.Argument(
        metavar="GAME",
        help="reversi, tictactoe, gomoku, morris, tetris, a variant such as tictactoe:5,5,4, "
        "or your own game such as nim.py, nim.py,stones=30 or ./folder.",
    ),
]
Position = Annotated[
    str | None, typer.Option(metavar="TEXT", help="Start here, in the game's notation.")
]
Moves = Annotated[str, typer.Option(metavar="TEXT", help='Play these first, such as "f5 d6".')]
Threads = Annotated[int | None, typer.Option(metavar="N", help="How many threads search.")]
Json = Annotated[bool, typer.Option("--json", help="Write one JSON object a line.")]
NoCompile = Annotated[
    bool, typer.Option("--no-compile", help="Run as plain Python, as for a debugger.")
]
Seed = Annotated[
    int | None, typer.Option(metavar="S", help="The same seed gives the same games. [a fresh one]")
]
Workers = Annotated[
    int | None,
    typer.Option(metavar="N", help="How many processes work, or 0 for this one. [one a core]"),
]
Cluster = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Work on this Dask scheduler, such as tcp://host:8786."),
]
JournalFile = Annotated[
    Path | None,
    typer.Option(
        "--journal", metavar="FILE", help="Write results here as they come, and resume from it."
    ),
]
GamesCsv = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write each game, with its moves.")
]
Save = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Keep the games, for `review` or `play --load`."),
]


def compiling(no_compile: bool) -> contextlib.AbstractContextManager[None]:
    """A block that runs as plain Python if --no-compile is given."""
    return plain_python() if no_compile else contextlib.nullcontext()


def print_json(record: object) -> None:
    """One line of JSON, sent at once to whoever reads the pipe."""
    print(json.dumps(record), flush=True)


class Job(NamedTuple):
    """The options of a job. The fields are in the order of `jobs.JobOptions`."""

    workers: Workers = None
    cluster: Cluster = None
    journal: JournalFile = None


class ContestOptions(NamedTuple):
    """The options of `match` and `tournament`. The library has the same keywords."""

    seed: Seed = None
    random_plies: Annotated[
        int | None,
        typer.Option(metavar="K", help="Start each pair of games with this many random plies."),
    ] = None
    openings: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Move lists, positions or games: one for each pair."),
    ] = None
    opening: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A named opening, or a `balanced` one for each pair."),
    ] = None
    opening_plies: Annotated[
        int | None, typer.Option(metavar="N", help="Take only this many moves of each opening.")
    ] = None
    shuffle: Annotated[
        bool, typer.Option("--shuffle", help="Take the openings in an order that the seed decides.")
    ] = False
    clock: Annotated[
        str | None,
        typer.Option(
            metavar="SECONDS[+INCREMENT]", help="Each player's time for the whole game: 10+0.1."
        ),
    ] = None
    increment: Annotated[
        float, typer.Option(metavar="SECONDS", help="What each move adds to it.")
    ] = 0
    time_margin: Annotated[
        float, typer.Option(metavar="SECONDS", help="By how much a move may overstep the clock.")
    ] = 0
    timeout: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="A slower move forfeits. [20 for your own functions]"),
    ] = None
    max_plies: Annotated[int, typer.Option(metavar="N", help="A longer game is a draw.")] = (
        DEFAULT_MAX_PLIES
    )


def flattened(command: Callable[..., None]) -> Callable[..., None]:
    """The command with an option for each field of a parameter that is a NamedTuple.

    This lets it take several options as one parameter, which Typer has no way to do.
    """
    signature = inspect.signature(command)
    groups: dict[str, Any] = {
        name: parameter.annotation
        for name, parameter in signature.parameters.items()
        if hasattr(parameter.annotation, "_fields")
    }

    @functools.wraps(command)
    def run(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group._make(map(given.pop, group._fields))
        command(**given)

    parameters = [
        each.replace(kind=each.KEYWORD_ONLY)
        for name, own in signature.parameters.items()
        for each in (
            inspect.signature(groups[name]).parameters.values() if name in groups else [own]
        )
    ]
    vars(run)["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run
