"""A review in the terminal."""

from typing import Final, TextIO

from rich.console import Console

from plyground.play.wording import count, describe_outcome
from plyground.records.record import TERMINATION, printable
from plyground.review import Review, tables
from plyground.review.report import BLUNDER, INACCURACY, MISTAKE, verdict

_STYLES: Final = {None: "", INACCURACY: "yellow", MISTAKE: "dark_orange", BLUNDER: "bold red"}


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
        rows = [tables.HEADINGS, *(tables.cells(review, note) for note in review.notes)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        styles = ["dim", *(_STYLES[verdict(note)] for note in review.notes)]
        for row, style in zip(rows, styles, strict=True):
            cells = zip(row, tables.ALIGNMENTS, widths, strict=True)
            text = "  ".join(f"{cell:{align}{width}}" for cell, align, width in cells)
            console.print(text.rstrip(), style=style)
        console.print("\nValues are for the side that moved.")
    console.print(_result(review))
    for note in review.turning_points:
        console.print(tables.turning_point(review, note))
    names = (*review.record.players, "", "")
    for side, accuracy in enumerate(review.accuracy):
        who = review.sides[side] + (f" ({printable(names[side])})" if names[side] else "")
        tally = (count(n, name, tables.PLURALS[name]) for name, n in review.tally(side).items())
        summary = "no choice to make" if accuracy is None else f"accuracy {accuracy}%"
        console.print(f"{who}: {summary}; {', '.join(tally)}.")
    console.print()
