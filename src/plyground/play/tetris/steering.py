"""A piece in a person's hands: it shifts and turns above the stack, and no gravity pulls it."""

from typing import NamedTuple

from plyground.games.tetris.pieces import ROTATIONS, Placement, span


class Steering(NamedTuple):
    """Where the piece would be placed. It stays within the walls."""

    placement: Placement
    width: int

    @classmethod
    def centred(cls, piece: int, width: int) -> "Steering":
        """The piece as it appears."""
        return cls(Placement(piece, 0, (width - span(ROTATIONS[piece][0])) // 2), width)

    def shifted(self, columns: int) -> "Steering":
        """So many columns to the right, or as far as the wall."""
        piece, turns, column = self.placement
        rightmost = self.width - span(ROTATIONS[piece][turns])
        moved = Placement(piece, turns, max(0, min(column + columns, rightmost)))
        return Steering(moved, self.width)

    def turned(self, quarters: int) -> "Steering":
        """Turned clockwise about its middle."""
        piece, turns, column = self.placement
        shapes = ROTATIONS[piece]
        after = (turns + quarters) % len(shapes)
        # Towards zero, so that turning back undoes it.
        inset = int((span(shapes[turns]) - span(shapes[after])) / 2)
        return Steering(Placement(piece, after, column), self.width).shifted(inset)
