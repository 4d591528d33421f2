"""Runs and prints the reviews of `plyground review`: one on all cores, or many as a job."""

import hashlib
import itertools
import json
import logging
from collections.abc import Generator, Sequence
from typing import Final, TextIO

from rich.console import Console

from plyground.cli.options import Job
from plyground.cli.progress import progress
from plyground.drawing.markup import text_table
from plyground.jobs import JobOptions
from plyground.play.wording import count, describe_outcome
from plyground.records import Record
from plyground.records.record import TERMINATION, printable
from plyground.review import Note, Review, Reviewer, report
from plyground.review.annotation import DEFAULT_SECONDS
from plyground.review.report import BLUNDER, INACCURACY, MISTAKE, verdict
from plyground.search.trained import checksum_for

# Whoever starts on an archive may have meant one game of it.
_MANY_GAMES: Final = 20

log = logging.getLogger(__name__)
_STYLES: Final = {None: "", INACCURACY: "yellow", MISTAKE: "dark_orange", BLUNDER: "bold red"}


def reviews_of(
    records: Sequence[Record], time: float | None, depth: int | None, job: Job
) -> Generator[Review, None, None]:
    """Each game's review, in order."""
    is_a_job = len(records) > 1 or job.cluster is not None or job.journal is not None
    reviewer = Reviewer(time=time, depth=depth, threads=1 if is_a_job else None)
    for record in {record.game: record for record in records}.values():
        reviewer.prepare(record)
    if not is_a_job:
        yield _of_one(records[0], reviewer)
        return
    if len(records) > _MANY_GAMES:
        cost = f"to depth {depth}" if depth else f"for {time or DEFAULT_SECONDS:g} s each"
        log.warning("Reviewing %s games %s. --pick chooses among them.", f"{len(records):,}", cost)
    settings = {"games": _digest(records), "time": time, "depth": depth}
    starts = {record.game: record.start for record in records}.values()
    settings["weights"] = " ".join(filter(None, map(checksum_for, starts))) or None
    rules = {type(record.start) for record in records}
    with (
        JobOptions(*job).running(reviewer.annotate, records, settings.copy, rules) as results,
        progress("Reviewing", len(records)) as advance,
    ):
        for record, rows in zip(records, results, strict=True):
            # A journal gives each note back as a list.
            yield Review(record, list(itertools.starmap(Note, rows)))
            advance()


def _digest(records: Sequence[Record]) -> str:
    games = [(record.game, record.position, record.moves) for record in records]
    return hashlib.sha256(json.dumps(games).encode()).hexdigest()


def _of_one(record: Record, reviewer: Reviewer) -> Review:
    notes, left = [], len(record.moves)
    with progress("Reviewing", left) as advance:
        for note in reviewer.notes_from_the_end(record):
            notes.append(note)
            advance(left - (left := note.ply - 1))
    return Review(record, notes[::-1])


def _result(review: Review) -> str:
    result, outcome = review.record.result, review.record.board().outcome()
    if result is None:
        return "The game is unfinished."
    if outcome and outcome.utility == result:
        return describe_outcome(review.record.board())
    reason = printable(review.record.tags.get(TERMINATION, "as recorded"))
    return f"{review.sides[result < 0]} wins ({reason})." if result else f"A draw ({reason})."


def print_review(review: Review, heading: str, file: TextIO, *, every_move: bool) -> None:
    """Print the turning points and the accuracy, and on request a row for each move."""
    console = Console(file=file, markup=False, highlight=False, emoji=False, soft_wrap=True)
    console.print(heading, style="bold")
    if opening := review.opening:
        console.print(f"Opening: {opening}")
    if every_move:
        rows = [report.HEADINGS, *(report.cells(review, note) for note in review.notes)]
        styles = ["dim", *(_STYLES[verdict(note)] for note in review.notes)]
        for line, style in zip(text_table(rows, report.ALIGNMENTS), styles, strict=True):
            console.print(line, style=style)
        console.print("\nValues are for the side that moved.")
    console.print(_result(review))
    for note in review.turning_points:
        console.print(report.turning_point(review, note))
    names = (*review.record.players, "", "")
    for side, accuracy in enumerate(review.accuracy):
        who = review.sides[side] + (f" ({printable(names[side])})" if names[side] else "")
        tally = (count(n, name, report.PLURALS[name]) for name, n in review.tally(side).items())
        unrated = "no fault found, but not solved" if review.choices(side) else "no choice to make"
        summary = unrated if accuracy is None else f"accuracy {accuracy}%"
        console.print(f"{who}: {summary}; {', '.join(tally)}.")
    console.print()
