"""The optional method `picture`: a plain grid of two sides' pieces, drawn as a diagram is."""

from typing import Any, NamedTuple

from plyground.game.contract import Action, State, optional_method
from plyground.game.diagram import Diagram, Layout, Place
from plyground.game.notation import action_name, is_integer


class Square(NamedTuple):
    """One cell of a grid."""

    name: str | Action  # the name of the move that plays there, or its action if that is a tuple
    owner: int | None

    @property
    def symbol(self) -> str:
        """X for the first player, O for the second, and - for nobody."""
        return "-" if self.owner is None else "XO"[self.owner]


class Picture(NamedTuple):
    """A grid from its top row down, with a label for each row and column."""

    rows: list[list[Square]]
    row_labels: list[str]
    column_labels: list[str]
    points: tuple[int, int] | None = None  # the running score, where the game has one

    def as_text(self) -> str:
        """The grid with its labels, in plain text."""
        width = max(map(len, self.row_labels))
        rows = (
            " ".join([label.rjust(width), *(square.symbol for square in row)])
            for label, row in zip(self.row_labels, self.rows, strict=True)
        )
        return "\n".join([" ".join([" " * width, *self.column_labels]), *rows])


@optional_method
def picture(state: State) -> Picture | None:
    """The board as a plain grid, for rules that have no `diagram`."""
    return None


def as_diagram(state: Any, layout: Layout | None = None) -> Diagram | None:
    """The state's `picture`, if it has one. `layout` is that of another state of its game."""
    if (grid := picture(state)) is None:
        return None
    squares = [square for row in grid.rows for square in row]
    names = [_name(state, square.name) for square in squares]

    def touches(action: Action) -> int | None:
        """The square with the move's name, or of several the one that the move changes."""
        name = str(action_name(state, action))
        named = [number for number, each in enumerate(names) if each == name]
        if len(named) > 1:
            after = [square for row in state.result(action).picture().rows for square in row]
            named = [number for number in named if after[number].owner != squares[number].owner]
        return named[0] if named else None

    layout, owners = layout or _layout(grid, names), [square.owner for square in squares]
    if grid.points is None:
        return Diagram(layout, {"pieces": owners, "touches": touches})
    return Diagram(layout, {"pieces": owners, "touches": touches, "scores": grid.points})


def _name(state: Any, name: str | Action) -> str:
    return str(name if isinstance(name, str) or is_integer(name) else action_name(state, name))


def _layout(picture: Picture, names: list[str]) -> Layout:
    cells = tuple((y, x) for y, row in enumerate(picture.rows) for x in range(len(row)))
    if len(set(names)) < len(names):
        names = [f"{x + 1}:{y + 1}" for y, x in cells]
    places = tuple(Place(name, x, y) for name, (y, x) in zip(names, cells, strict=True))
    labels = tuple(picture.column_labels), tuple(picture.row_labels)
    return Layout(places, max(map(len, picture.rows)), len(picture.rows), (), *labels, (), cells)
