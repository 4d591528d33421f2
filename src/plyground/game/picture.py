"""What a board looks like, said in a way that any interface can draw."""

from typing import Any, NamedTuple

from plyground.game.actions import is_integer
from plyground.game.contract import Action
from plyground.game.notation import action_name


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


def picture_of(state: Any) -> Picture:
    """The state's `picture`, with the name of each square as text."""

    def named(square: Square) -> Square:
        if isinstance(name := square.name, str):
            return square
        return Square(str(name if is_integer(name) else action_name(state, name)), square.owner)

    picture: Picture = state.picture()
    return picture._replace(rows=[list(map(named, row)) for row in picture.rows])
