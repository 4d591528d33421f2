"""A learning curve as a page, with a plot for each of its columns."""

from typing import Final

from plyground.drawing import plots
from plyground.drawing.markup import element, report, side_by_side

_TITLES: Final = {
    "error": "The error of the evaluation, on positions that it had not yet learned",
    "order": "The probability that the move order gives to the best of up to 8 moves",
    "score": "The score against the best earlier weights, or with one player the mean utility",
}
_NOT_DRAWN: Final = ("round", "positions", "games", "kept")


def curve_page(name: str, curve: list[dict[str, float]]) -> str:
    """A whole page of HTML. Its plots start at 0, so a column with negative values is left out."""
    drawn = [
        plots.lines(_TITLES.get(column, column), "round", column, [points], highest=highest)
        for column in curve[-1]
        if column not in _NOT_DRAWN
        for points in [[(row["round"], row[column]) for row in curve]]
        if min(y for _, y in points) >= 0 and (highest := max(y for _, y in points))
    ]
    title = f"Training {name}"
    head = element("head", element("meta", charset="utf-8"), element("title", title))
    body = element("body", report(title, side_by_side(drawn, plots.WIDTH)))
    return f"<!DOCTYPE html>\n{element('html', head, body, lang='en')}\n"
