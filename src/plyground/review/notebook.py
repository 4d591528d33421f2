"""A review as a notebook shows it."""

from typing import Final

from plyground.drawing import plots
from plyground.drawing.markup import Markup, element, figure, report, side_by_side, table
from plyground.game import Board
from plyground.game.board_svg import board_svg
from plyground.review import tables
from plyground.review.report import Review

_BOARD_WIDTH: Final = 220


def review_html(review: Review) -> Markup:
    """Accuracy, the course of the game, the board at each turning point, and every move."""
    record, names = review.record, (*review.record.players, "", "")
    sides = [
        (
            review.sides[side] + (f" ({names[side]})" if names[side] else ""),
            "-" if accuracy is None else f"{accuracy}%",
            *(review.tally(side)[name] for name in tables.PLURALS),
        )
        for side, accuracy in enumerate(review.accuracy)
    ]
    prospects: plots.Points = [
        (note.ply, plots.PERCENT * (1 - note.chance if note.side else note.chance))
        for note in review.notes
    ]
    course = plots.lines(
        f"{review.sides[0]}'s prospects", "Move", "%", [prospects], highest=plots.PERCENT
    )
    boards = (
        figure(
            tables.turning_point(review, note),
            board_svg(Board(record.start, record.moves[: note.ply]), _BOARD_WIDTH),
        )
        for note in review.turning_points
    )
    rows = [tables.HEADINGS, *(tables.cells(review, note) for note in review.notes)]
    return report(
        ": ".join(filter(None, [f"Review of {record.title or record.game}", review.opening])),
        table([("side", "accuracy", *tables.PLURALS.values()), *sides], "<>"),
        side_by_side([course], plots.WIDTH),
        side_by_side(boards, _BOARD_WIDTH),
        element(
            "details",
            element("summary", "Every move, with values for the side that made it"),
            table(rows, tables.ALIGNMENTS),
        ),
    )
