"""Morris on a page."""

import itertools
from collections.abc import Sequence
from typing import Final

from plyground.game.look import EMPTY, Layout, Look, Step
from plyground.games.morris import notation
from plyground.games.morris.bitboards import BOARD, POINTS, in_mills, neighbours
from plyground.games.morris.notation import OFF_BOARD, POINT_NAMES, Setup, names_of
from plyground.games.morris.rules import Lasker, Morris, TwelveMens

_COLUMNS: Final = "abcdefg"
_ROWS: Final = "7654321"
_VARIANTS: Final = {
    Morris: ("Nine Men's Morris", ""),
    TwelveMens: (
        "Twelve Men's Morris",
        " The diagonals are lines too, and a full board is a draw.",
    ),
    Lasker: ("Lasker Morris", " You may slide a man while others are still in your hand."),
}


class MorrisLook(Look):
    """Men on the points where lines meet."""

    can_set_up = True

    def _lay_out(self) -> Layout:
        squares = [(name, _COLUMNS.index(name[0]), _ROWS.index(name[1])) for name in POINT_NAMES]
        links = [
            (name, other)
            for point, name in enumerate(POINT_NAMES)
            for other in names_of(neighbours(1 << point, self.start.SPOKES) & BOARD)
            if name < other
        ]
        return Layout("men", list(_COLUMNS), list(_ROWS), squares, links, ("white", "black"))

    @property
    def title(self) -> str:
        return _VARIANTS[type(self.start)][0]

    @property
    def rules(self) -> str:
        return (
            f"Take turns to place your {self.start.MEN} men, and then to slide one along a line to "
            "the next empty point. Three in a line make a mill, which removes an enemy man: one "
            "outside a mill, if there is any. With three men left you may fly to any point. With "
            "two, or with no move, you lose. A third repetition, or 50 moves each without a "
            f"removal, is a draw. White starts.{_VARIANTS[type(self.start)][1]}"
        )

    def owners(self, state: Morris) -> str:
        white, black = state.setup.men
        return "".join(
            "0" if white >> point & 1 else "1" if black >> point & 1 else EMPTY
            for point in range(POINTS)
        )

    def score(self, state: Morris) -> Sequence[int]:
        men, hands, _ = state.setup
        return [board.bit_count() + hand for board, hand in zip(men, hands, strict=True)]

    def hands(self, state: Morris) -> Sequence[int]:
        return state.setup.hands

    def step(self, move: str) -> Step:
        points = notation.read_move(move)
        return Step(*(None if point == OFF_BOARD else POINT_NAMES[point] for point in points))

    def lines(self, state: Morris, last: Step) -> list[list[str]]:
        """The mills that the last move closed."""
        if last.target is None:
            return []
        target = 1 << POINT_NAMES.index(last.target)
        others = in_mills(state.theirs, state.SPOKES) & ~target
        men = [1 << point for point in range(POINTS) if others >> point & 1]
        triples = (target | one | other for one, other in itertools.combinations(men, 2))
        return [names_of(triple) for triple in triples if in_mills(triple, state.SPOKES)]

    def position(self, owners: str, turn: int, hands: Sequence[int]) -> str:
        men = [sum(1 << at for at, owner in enumerate(owners) if owner == side) for side in "01"]
        return notation.write_position(Setup(men, hands, turn))
