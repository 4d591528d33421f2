"""`plyground review`."""

import contextlib
import itertools
import json
import sys
from collections.abc import Generator, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import plyground
from plyground.cli import game_options, job_options, options

if TYPE_CHECKING:
    from plyground.catalog.game_files import Entry
    from plyground.review import Note, Review, Reviewer


def review(
    file: game_options.File,
    pick: game_options.Pick = None,
    time: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Spend about this on each game. [10]")
    ] = None,
    depth: Annotated[
        int | None, typer.Option(metavar="PLIES", help="Or search every move this deep.")
    ] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a page with a graph and a board.")
    ] = None,
    brief: Annotated[
        bool, typer.Option("--brief", help="Only the turning points and the accuracy.")
    ] = False,
    game: game_options.GameOfFile = None,
    encoding: game_options.Encoding = "utf-8-sig",
    force: game_options.Force = False,
    *,
    job: job_options.JobOptions,
    as_json: options.Json = False,
    no_compile: options.NoCompile = False,
) -> None:
    """Show where a game was won and lost, or each game of a file.

    A bad game is named and left out, and the exit status is then 1.
    """
    from plyground import jobs
    from plyground.catalog.games import look_of
    from plyground.catalog.saved_games import entries_in, label
    from plyground.cli.review_table import print_review
    from plyground.review import Reviewer
    from plyground.review.page import write_page

    if as_json and str(html) == "-":
        raise plyground.InputError("standard output can take the page or JSON, not both")
    bad = game_options.BadGames()
    entries = list(bad.skipped_in(entries_in(file, game=game, pick=pick, encoding=encoding)))
    if not any(record.moves for _, record in entries):
        raise plyground.InputError(f"{label(file)} has no move to review; try `plyground analyse`")
    is_a_job = len(entries) > 1 or job.cluster is not None or job.journal is not None
    reviewer = Reviewer(time=time, depth=depth, threads=1 if is_a_job else None)

    def shown(reviews: Iterable["Review"]) -> Iterator["Review"]:
        for (number, record), each in zip(entries, reviews, strict=True):
            if as_json:
                options.print_json({"number": number} | each.to_json())
            elif str(html) != "-":
                heading = f"Game {number}: {record.title}".removesuffix(": ")
                print_review(each, heading, sys.stdout, every_move=not (brief or html))
            yield each

    with options.compiling(no_compile), contextlib.ExitStack() as stack:
        page = html and stack.enter_context(game_options.output_to(html, force))
        for record in {record.game: record for _, record in entries}.values():
            reviewer.prepare(record)
        if is_a_job:
            settings = {"games": _digest(entries), "time": time, "depth": depth}
            written = stack.enter_context(jobs.open_journal(job.journal, settings))
            records = (record for _, record in entries)
            notes = jobs.run(
                reviewer.annotate,
                records,
                workers=job.workers,
                cluster=job.cluster,
                journal=written,
            )
            reviews = _of_many(entries, stack.enter_context(contextlib.closing(notes)))
        else:
            reviews = _of_one(entries[0], reviewer)
        stack.enter_context(contextlib.closing(reviews))
        if page:
            page.writelines(write_page(shown(reviews), f"Review of {file.name}", look_of))
        else:
            for _ in shown(reviews):
                pass
    bad.set_status()


def _digest(entries: list["Entry"]) -> str:
    import hashlib

    games = [(record.game, record.position, record.moves) for _, record in entries]
    return hashlib.sha256(json.dumps(games).encode()).hexdigest()


def _of_one(entry: "Entry", reviewer: "Reviewer") -> Generator["Review", None, None]:
    from plyground.cli.progress import progress
    from plyground.review import Review

    notes, left = [], len(entry.record.moves)
    with progress("Reviewing", left) as advance:
        for note in reviewer.notes_from_the_end(entry.record):
            notes.append(note)
            advance(left - (left := note.ply - 1))
    yield Review(entry.record, notes[::-1])


def _of_many(
    entries: list["Entry"], results: Iterable[list["Note"]]
) -> Generator["Review", None, None]:
    from plyground.cli.progress import progress
    from plyground.review import Note, Review

    with progress("Reviewing", len(entries)) as advance:
        for (_, record), rows in zip(entries, results, strict=True):
            # A journal gives each note back as a list.
            yield Review(record, list(itertools.starmap(Note, rows)))
            advance()
