"""Reviews games on the command line, with progress: one on all cores, or many as a job."""

import contextlib
import hashlib
import itertools
import json
import logging
from collections.abc import Generator, Sequence
from typing import Final

from plyground import jobs
from plyground.cli.job_options import JobOptions
from plyground.cli.progress import progress
from plyground.records import Record
from plyground.review import Note, Review, Reviewer
from plyground.review.annotation import DEFAULT_SECONDS

# Whoever starts on an archive may have meant one game of it.
_MANY_GAMES: Final = 20

log = logging.getLogger(__name__)


def reviews_of(
    records: Sequence[Record], time: float | None, depth: int | None, job: JobOptions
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
    with jobs.open_journal(job.journal, settings) as journal:
        results = jobs.run(
            reviewer.annotate, records, workers=job.workers, cluster=job.cluster, journal=journal
        )
        with contextlib.closing(results), progress("Reviewing", len(records)) as advance:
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
