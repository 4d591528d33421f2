"""What a board looks like, said in a way that any interface can draw."""

from typing import NamedTuple


class Square(NamedTuple):
    """One cell of a grid."""

    name: str  # the name of the move that plays there
    owner: int | None


class Picture(NamedTuple):
    """A grid from its top row down, with a label for each row and column."""

    rows: list[list[Square]]
    row_labels: list[str]
    column_labels: list[str]
    points: tuple[int, int] | None = None  # the running score, where the game has one
