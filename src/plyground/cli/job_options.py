"""The options of every command that runs a job."""

from pathlib import Path
from typing import Annotated, NamedTuple

import typer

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


class JobOptions(NamedTuple):
    """Where a job runs and is written down. The fields are in the order of `Venue`'s."""

    workers: Workers = None
    cluster: Cluster = None
    journal: JournalFile = None
