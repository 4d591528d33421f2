"""How Morris is shown: its diagram, its title and its rules in words."""

import functools
import itertools
from collections.abc import Sequence
from typing import Any, Final

from plyground.game.diagram import Diagram, Graph, MovePath, Piece
from plyground.game.presentation import Presentation

from . import notation
from .bitboards import BOARD, POINTS, in_mills, neighbours
from .notation import OFF_BOARD, POINT_NAMES, Setup, names_of

_COLUMNS: Final = "abcdefg"
_ROWS: Final = "7654321"
_PLACES: Final = {name: (_COLUMNS.index(name[0]), _ROWS.index(name[1])) for name in POINT_NAMES}
# The title and the special rule, by the number of men.
_VARIANTS: Final = {
    9: ("Nine Men's Morris", ""),
    12: (
        "Twelve Men's Morris",
        " The diagonals are lines too, and a full board is a draw.",
    ),
    10: ("Lasker Morris", " You may slide a man while others are still in your hand."),
}


def diagram(state: Any) -> Diagram:
    """Men on the points where lines meet."""
    men, hands, _ = state.setup
    white, black = men
    return Graph(
        _PLACES,
        _links(state.SPOKES),
        labels=(_COLUMNS, _ROWS),
        pieces=[0 if white >> at & 1 else 1 if black >> at & 1 else None for at in range(POINTS)],
        touches=lambda action: _points(state.action_name(action)),
        scores=[own.bit_count() + hand for own, hand in zip(men, hands, strict=True)],
        hands=hands,
        lines=_mills(state.theirs, state.SPOKES),
        symmetries=("mirror", "quarter turn"),
    )


@functools.cache
def _points(move: str) -> tuple[int, ...]:
    return tuple(point for point in notation.read_move(move) if point != OFF_BOARD)


@functools.cache
def _links(spokes: int) -> list[tuple[str, str]]:
    return [
        (name, other)
        for point, name in enumerate(POINT_NAMES)
        for other in names_of(neighbours(1 << point, spokes) & BOARD)
        if name < other
    ]


def _mills(men: int, spokes: int) -> list[list[str]]:
    milled = in_mills(men, spokes)
    triples = map(
        sum, itertools.combinations([1 << at for at in range(POINTS) if milled >> at & 1], 3)
    )
    return [names_of(triple) for triple in triples if in_mills(triple, spokes)]


class MorrisPresentation(Presentation):
    """Morris's title, rules and set-up by hand."""

    can_set_up = True

    @property
    def title(self) -> str:
        return _VARIANTS[self.start.MEN][0]

    @property
    def rules(self) -> str:
        return (
            f"Take turns to place your {self.start.MEN} men, and then to slide one along a line to "
            "the next empty point. Three in a line make a mill, which removes an enemy man: one "
            "outside a mill, if there is any. With three men left you may fly to any point. With "
            "two, or with no move, you lose. A third repetition, or 50 moves each without a "
            f"removal, is a draw. White starts.{_VARIANTS[self.start.MEN][1]}"
        )

    def lines(self, diagram: Diagram, last: MovePath) -> list[list[str]]:
        """The mills that the last move closed."""
        return [mill for mill in diagram.lines if last.target in mill]

    def position(self, pieces: Sequence[Piece | None], turn: int, hands: Sequence[int]) -> str:
        men = [sum(1 << at for at, it in enumerate(pieces) if it == Piece(side)) for side in (0, 1)]
        return notation.write_position(Setup(men, hands, turn))
