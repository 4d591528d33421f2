"""How a game is presented: its title, its rules in words, and its board as a page is sent it."""

import inspect
import operator
import re
from collections.abc import Sequence
from typing import Any, Final

from plyground.game.contract import CHANCE, Action, traits
from plyground.game.diagram import Diagram, Layout, MovePath, Piece, declared_diagram
from plyground.game.diagram.boards import COLOURS
from plyground.game.diagram.notation import write_position
from plyground.game.errors import InputError
from plyground.game.notation import Move, is_integer, player_name, position_text
from plyground.game.parameters import parameters_of, written
from plyground.game.picture import as_diagram

EMPTY: Final = "."
NOBODYS: Final = "*"

_OWNERS: Final = {0: "0", 1: "1", None: NOBODYS}
_WORD_START: Final = re.compile(r"(?<=[a-z])(?=[A-Z0-9])")
_BRIGHT: Final = ("red", "blue")
_USUAL_COLOURS: Final = {"rack": ("red", "yellow")} | dict.fromkeys(
    ("hexagons", "marks", "pits", "table", "dots", "text"), _BRIGHT
)


def diagram_of(state: Any, layout: Layout | None = None) -> Diagram | None:
    """The state's `diagram`, or else its `picture`. Rules with neither have only their text."""
    return declared_diagram(state) or as_diagram(state, layout)


def colours_of(state: Any, diagram: Diagram | None) -> Sequence[str]:
    """The declared colours, or those that the sides are named for, or the style's."""
    if diagram and diagram.colours:
        return diagram.colours
    names = [str(player_name(state, side)).lower() for side in (0, 1)[: traits(state).players]]
    if diagram and len(set(names).intersection(COLOURS)) == 2:
        return names
    return _USUAL_COLOURS.get(diagram.style if diagram else "text", COLOURS[:2])


def step_of(diagram: Diagram | None, state: Any, action: Action, move: Move) -> MovePath:
    """The places of a move from the state. A throw of the dice has none."""
    mover = state.player()
    return diagram.step(action, str(move), mover) if diagram and mover != CHANCE else MovePath()


def last_throw(states: Sequence[Any], actions: Sequence[Action]) -> int | None:
    """What chance chose last on the way to the final state, for a die that has no count."""
    if not traits(states[-1]).chance or states[-1].player() == CHANCE:
        return None
    earlier = zip(states[-2::-1], actions[::-1], strict=True)
    throw = next((action for state, action in earlier if state.player() == CHANCE), None)
    return operator.index(throw) if throw is not None and is_integer(throw) else None


def owners_of(diagram: Diagram | None) -> str:
    """For each place: 0 or 1 for a side's piece, a star for nobody's, and a dot for none."""
    pieces = diagram.pieces if diagram else ()
    return "".join([_OWNERS[piece.side] if piece else EMPTY for piece in pieces])


class Presentation:
    """A game's title, rules in words and board, for the app. A declaration may name a subclass."""

    sizes: tuple[str, int] | None = None  # how a name for any size starts, and the largest size

    def __init__(self, start: Any) -> None:
        self.start = start
        self._parameters = written(parameters_of(start))
        self._first = diagram_of(start)
        self.layout = self._first.layout if self._first else Layout()
        self.style = self._first.style if self._first else "text"
        self.colours = colours_of(start, self._first)

    @property
    def title(self) -> str:
        """The game's name for people."""
        name = _WORD_START.sub(" ", type(self.start).__name__)
        return f"{name} ({self._parameters})" if self._parameters else name

    @property
    def sides(self) -> list[str]:
        """What the page calls each side."""
        return [player_name(self.start, side) for side in range(traits(self.start).players)]

    @property
    def rules(self) -> str:
        """How to play, in a paragraph."""
        text = inspect.cleandoc(type(self.start).__doc__ or "")
        # A NamedTuple that has no docstring is given its signature.
        is_signature = text.startswith(f"{type(self.start).__name__}(")
        return "" if is_signature else " ".join(text.split())

    @property
    def can_set_up(self) -> bool:
        """Whether a position can be set up by hand."""
        return bool(self._first and self._first.can_set_up)

    def diagram(self, state: Any) -> Diagram | None:
        """The board in a state of this game."""
        return diagram_of(state, self.layout) if self._first else None

    def layout_json(self) -> dict[str, Any]:
        """The board's places, style and colours, which stay the same throughout a game."""
        layout, first = self.layout, self._first
        names, usual = layout.names, {"width": 1, "height": 1, "between": None}
        return {
            "style": self.style,
            "width": layout.width,
            "height": layout.height,
            "columns": layout.columns,
            "rows": layout.rows,
            "squares": [
                {
                    key: value
                    for key, value in place._asdict().items()
                    if usual.get(key, ()) != value
                }
                for place in layout.places
            ],
            "links": [(names[one], names[other]) for one, other in layout.links]
            if self.style == "men"
            else [],
            "captions": [caption._asdict() for caption in layout.captions],
            "colours": self.colours,
            "blocks": first.blocks if first else 0,
            "edges": first.edges if first else [],
            "brushes": [{"side": each.side, "kind": each.kind} for each in first.brushes]
            if first and self.can_set_up
            else [],
        }

    def position_json(
        self, states: Sequence[Any], actions: Sequence[Action], diagram: Diagram | None
    ) -> dict[str, Any]:
        """What stands on the board and beside it, in the last of the states."""
        placed = zip(self.layout.names, diagram.pieces, strict=True) if diagram else ()
        rich = [(name, it) for name, it in placed if it and (it.kind or it.count is not None)]
        claimed = diagram.claimed if diagram else ()
        return {
            "owners": owners_of(diagram),
            "kinds": {name: piece.kind for name, piece in rich if piece.kind},
            "counts": {name: piece.count for name, piece in rich if piece.count is not None},
            "claimed": "".join(EMPTY if side is None else str(side) for side in claimed),
            "text": None if diagram else str(states[-1]),
            "score": diagram and diagram.scores and tuple(diagram.scores),
            "hands": diagram and diagram.hands,
            "dice": diagram and diagram.dice,
            "throw": last_throw(states, actions),
        }

    def lines(self, diagram: Diagram, last: MovePath) -> list[list[str]]:
        """Rows of places to point out after a move."""
        return diagram.lines

    def position(self, pieces: Sequence[Piece | None], turn: int, hands: Sequence[int]) -> str:
        """The text of a position that was set up by hand, not yet checked against the rules."""
        if not (self._first and self.can_set_up):
            raise InputError(f"a position of {self.title} cannot be set up by hand")
        if hasattr(self.start, "from_text"):
            return position_text(self._first.set_up(pieces, turn, hands))
        return write_position(self.layout, pieces, turn, hands if self._first.hands else None)
