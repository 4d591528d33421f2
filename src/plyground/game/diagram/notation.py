"""Names for moves and text for positions, as far as a diagram gives them."""

import collections
import re
from collections.abc import Sequence
from typing import Any, Final

from plyground.game.diagram.boards import Diagram, Piece, declared_diagram
from plyground.game.diagram.layout import Layout
from plyground.game.errors import InputError, InvalidPositionError, quoted

MAX_COUNT: Final = 9_999

_SIDES: Final = (0, 1, None)
_ENTRY: Final = re.compile(r"(?P<place>[^=]+)(?:=(?!\d+$)(?P<kind>[^=]+))?(?:=(?P<count>\d{1,4}))?")
_ENDING: Final = re.compile(r"(?P<turn>[12])(?:/(\d{1,4}),(\d{1,4}))?")
_USAGE: Final = "write the first side's places/the second's/nobody's/1 or 2 to move, as a1,b2/c3//1"

_latest: tuple[object, dict[Any, str]] = None, {}


def move_names(state: Any) -> dict[Any, str]:
    """For each action that alone touches its places, their names, as in `c3-d4`."""
    global _latest
    if (latest := _latest)[0] is not state:
        latest = _latest = state, _move_names(state)
    return latest[1]


def _move_names(state: Any) -> dict[Any, str]:
    if (diagram := declared_diagram(state)) is None:
        return {}
    places = diagram.layout.names
    names = {
        action: "-".join(places[number] for number in diagram.path(action))
        for action in state.actions()
    }
    # An integer that touches no place is named by its number, and a place may be too.
    uses = collections.Counter(name or str(action) for action, name in names.items())
    return {action: name for action, name in names.items() if name and uses[name] == 1}


def write_position(
    layout: Layout, pieces: Sequence[Piece | None], turn: int, hands: Sequence[float] | None
) -> str:
    """A position's text, such as `a1,b2=king/c3//1`, and then the hands if there are any."""
    lists = [
        ",".join(
            "=".join(str(part) for part in (name, *piece[1:]) if part not in ("", None))
            for name, piece in zip(layout.names, pieces, strict=True)
            if piece and piece.side == side
        )
        for side in _SIDES
    ]
    return "/".join([*lists, str(turn + 1), *([",".join(map(str, hands))] if hands else [])])


def position_of(state: Any) -> str | None:
    """The state's text, if its diagram's `setup` makes this very state from it."""
    diagram = declared_diagram(state)
    if diagram is None or not diagram.can_set_up or state.player() not in (0, 1):
        return None
    try:
        made = diagram.set_up(diagram.pieces, state.player(), diagram.hands or ())
    except InputError:
        return None
    text = write_position(diagram.layout, diagram.pieces, int(state.player()), diagram.hands)
    return text if made == state else None


def read_position(diagram: Diagram, text: str) -> Any:
    """The state that the diagram's `setup` makes of the text."""
    *lists, rest = "".join(text.split()).split("/", len(_SIDES))
    ending = _ENDING.fullmatch(rest)
    if len(lists) != len(_SIDES) or not ending or bool(ending[2]) != bool(diagram.hands):
        hands = ", and then both hands, as /3,4" if diagram.hands else ""
        raise InvalidPositionError(f"{quoted(text)} is not a position: {_USAGE}{hands}")
    pieces: list[Piece | None] = [None] * len(diagram.layout.places)
    for side, entries in zip(_SIDES, lists, strict=True):
        for entry in filter(None, entries.split(",")):
            found = _ENTRY.fullmatch(entry)
            if not found or found["place"] not in diagram.layout.names:
                raise InvalidPositionError(f"{quoted(entry)} is not a place of the board")
            if pieces[number := diagram.layout.number(found["place"])]:
                raise InvalidPositionError(f"{found['place']} is listed twice")
            count = int(found["count"]) if found["count"] else None
            pieces[number] = Piece(side, found["kind"] or "", count)
    counts = [int(hand) for hand in ending.groups()[1:] if hand]
    return diagram.set_up(pieces, int(ending["turn"]) - 1, counts)
