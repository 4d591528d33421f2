"""A review in the terminal."""

from typing import Final, TextIO

from rich.console import Console

from plyground.play.wording import count, describe_outcome
from plyground.records.record import TERMINATION, printable
from plyground.review import Note, Review
from plyground.review.report import BLUNDER, INACCURACY, MISTAKE, signed, verdict

_MARKS: Final = {None: "", INACCURACY: "?!", MISTAKE: "?", BLUNDER: "??"}
_STYLES: Final = {None: "", INACCURACY: "yellow", MISTAKE: "dark_orange", BLUNDER: "bold red"}
_PLURALS: Final = {INACCURACY: "inaccuracies", MISTAKE: "mistakes", BLUNDER: "blunders"}
_HEADINGS: Final = ("#", "side", "move", "value", "loss", "depth", "best line")
_ALIGNMENTS: Final = "><<>>><"
_LINE_CHARACTERS: Final = 30


def _marked(note: Note) -> str:
    return f"{note.move}{_MARKS[verdict(note)]}"


def _cells(review: Review, note: Note) -> tuple[str, ...]:
    line = " ".join(map(str, note.line))
    if len(line) > _LINE_CHARACTERS:
        line = line[: _LINE_CHARACTERS + 1].rpartition(" ")[0]
    loss = "" if note.best == note.move else f"{round(note.loss, 2):g}"
    depth = "exact" if note.exact else str(note.depth)
    side = review.sides[note.side]
    return str(note.ply), side, _marked(note), signed(note.value), loss, depth, line


def _result(review: Review) -> str:
    result, outcome = review.record.result, review.record.board().outcome()
    if result is None:
        return "The game is unfinished."
    if outcome and outcome.utility == result:
        return describe_outcome(review.record.board())
    reason = printable(review.record.tags.get(TERMINATION, "as recorded"))
    return f"{review.sides[result < 0]} wins ({reason})." if result else f"A draw ({reason})."


def print_review(review: Review, heading: str, file: TextIO, *, every_move: bool) -> None:
    """The turning points and the accuracy, under a row for each move if that is asked for."""
    console = Console(file=file, markup=False, highlight=False, emoji=False, soft_wrap=True)
    console.print(heading, style="bold")
    if opening := review.opening:
        console.print(f"Opening: {opening}")
    if every_move:
        rows = [_HEADINGS, *(_cells(review, note) for note in review.notes)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        styles = ["dim", *(_STYLES[verdict(note)] for note in review.notes)]
        for row, style in zip(rows, styles, strict=True):
            cells = zip(row, _ALIGNMENTS, widths, strict=True)
            text = "  ".join(f"{cell:{align}{width}}" for cell, align, width in cells)
            console.print(text.rstrip(), style=style)
        console.print("\nValues are for the side that moved.")
    console.print(_result(review))
    for note in review.turning_points:
        console.print(
            f"Turning point: move {note.ply}, {review.sides[note.side]}'s {_marked(note)} "
            f"({signed(note.value)}); best was {note.best} ({signed(note.best_value)})."
        )
    names = (*review.record.players, "", "")
    for side, accuracy in enumerate(review.accuracy):
        who = review.sides[side] + (f" ({printable(names[side])})" if names[side] else "")
        tally = (count(n, name, _PLURALS[name]) for name, n in review.tally(side).items())
        summary = "no choice to make" if accuracy is None else f"accuracy {accuracy}%"
        console.print(f"{who}: {summary}; {', '.join(tally)}.")
    console.print()
