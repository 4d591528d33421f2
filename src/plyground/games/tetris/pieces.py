"""The seven pieces, and every way to place one."""

from collections.abc import Iterator
from typing import Final, NamedTuple

# Each as it appears, from its top row down. A search for the worst piece tries them in this
# order: those with few placements first, since they refute a move most cheaply.
_DRAWINGS: Final = {
    "O": "## ##",
    "S": ".## ##.",
    "Z": "##. .##",
    "I": "####",
    "T": ".#. ###",
    "L": "..# ###",
    "J": "#.. ###",
}

NAMES: Final = "".join(_DRAWINGS)
PIECES: Final = len(NAMES)
NO_PIECE: Final = PIECES
PIECE_CELLS: Final = 4

Cells = frozenset[tuple[int, int]]  # columns from the left and rows from the bottom, from 0


class Placement(NamedTuple):
    """A piece, turned clockwise so many times, with its left edge in a column."""

    piece: int
    turns: int
    column: int

    @property
    def cells(self) -> Cells:
        """What it covers when it stands on the floor."""
        return frozenset((self.column + x, y) for x, y in ROTATIONS[self.piece][self.turns])

    def __str__(self) -> str:
        return f"{NAMES[self.piece]}{self.turns}{column_name(self.column)}"


def column_name(column: int) -> str:
    """A letter, from `a` at the left."""
    return chr(ord("a") + column)


def span(cells: Cells) -> int:
    """The first column to the right of the cells."""
    return max(x for x, _ in cells) + 1


def _rotations(drawing: str) -> tuple[Cells, ...]:
    rows = enumerate(reversed(drawing.split()))
    cells = frozenset((x, y) for y, row in rows for x, mark in enumerate(row) if mark == "#")
    found: list[Cells] = []
    while cells not in found:
        found.append(cells)
        cells = frozenset((y, span(cells) - 1 - x) for x, y in cells)
    return tuple(found)


ROTATIONS: Final = tuple(map(_rotations, _DRAWINGS.values()))


def placements(width: int) -> Iterator[Placement]:
    """All the placements on a board of this width, piece by piece."""
    for piece, rotations in enumerate(ROTATIONS):
        for turns, cells in enumerate(rotations):
            for column in range(width - span(cells) + 1):
                yield Placement(piece, turns, column)
