"""A review's rows and sentences, for the terminal and for a notebook."""

from typing import Final

from plyground.review.annotation import Note
from plyground.review.report import BLUNDER, INACCURACY, MISTAKE, Review, signed, verdict

HEADINGS: Final = ("#", "side", "move", "value", "loss", "depth", "best line")
ALIGNMENTS: Final = "><<>>><"
PLURALS: Final = {INACCURACY: "inaccuracies", MISTAKE: "mistakes", BLUNDER: "blunders"}

_MARKS: Final = {None: "", INACCURACY: "?!", MISTAKE: "?", BLUNDER: "??"}
_LINE_CHARACTERS: Final = 30


def _marked(note: Note) -> str:
    return f"{note.move}{_MARKS[verdict(note)]}"


def cells(review: Review, note: Note) -> tuple[str, ...]:
    """One move's row, under `HEADINGS`."""
    line = " ".join(map(str, note.line))
    if len(line) > _LINE_CHARACTERS:
        line = line[: _LINE_CHARACTERS + 1].rpartition(" ")[0]
    loss = "" if note.best == note.move else f"{round(note.loss, 2):g}"
    depth = "exact" if note.exact else str(note.depth)
    side = review.sides[note.side]
    return str(note.ply), side, _marked(note), signed(note.value), loss, depth, line


def turning_point(review: Review, note: Note) -> str:
    """What was played, and what was best."""
    return (
        f"Turning point: move {note.ply}, {review.sides[note.side]}'s {_marked(note)} "
        f"({signed(note.value)}); best was {note.best} ({signed(note.best_value)})."
    )
