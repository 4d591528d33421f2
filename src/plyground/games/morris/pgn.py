"""PGN as Sanmill saves it: its names for the variants, and its FEN."""

import re
from typing import Final

from plyground.game import InvalidPositionError, State
from plyground.game.errors import quoted
from plyground.game.notation import read_position
from plyground.games.morris.notation import COLOURS, POINT_NAMES, Setup, write_position
from plyground.games.morris.rules import Lasker, Morris, TwelveMens
from plyground.native import popcount
from plyground.records.pgn_dialect import Dialect, dialect_of

_VARIANTS: Final[dict[type[Morris], str]] = {
    Morris: "Nine Men's Morris",
    TwelveMens: "Twelve Men's Morris",
    Lasker: "Lasker Morris",
}
STARTS_BY_VARIANT: Final = {name.lower(): rules() for rules, name in _VARIANTS.items()}

_RING: Final = 8
# It lists the rings from the inside out, each in the same order as we do.
_POINTS: Final = [ring + place for ring in (2 * _RING, _RING, 0) for place in range(_RING)]
_MEN: Final = "O@"
_SIDES: Final = "wb"
_FEN: Final = re.compile(
    r"(?P<rings>[O@*]{8}/[O@*]{8}/[O@*]{8}) (?P<side>[wb]) \w (?P<action>\w) "
    r"\d+ (?P<white>\d{1,2}) \d+ (?P<black>\d{1,2})\b"
)
_REMOVING: Final = "r"
# No removal is due, there is no last mill and no quiet ply, and it is move 1.
_NO_HISTORY: Final = "0 0 0 0 0 0 0 0 1"


def _read_fen(usual: State, text: str) -> State:
    found = _FEN.match(text.strip())
    if found is None:
        return read_position(usual, text)
    if found["action"] == _REMOVING:
        raise InvalidPositionError(f"{quoted(text)} stands between a mill and its removal")
    symbols = dict(zip(_POINTS, found["rings"].replace("/", ""), strict=True))
    men = [sum(1 << point for point in _POINTS if symbols[point] == man) for man in _MEN]
    hands = [int(found["white"]), int(found["black"])]
    return read_position(usual, write_position(Setup(men, hands, _SIDES.index(found["side"]))))


def _write_fen(state: State) -> str:
    assert isinstance(state, Morris)
    men, hands, turn = state.setup
    symbols = "".join(
        next((man for man, points in zip(_MEN, men, strict=True) if points >> point & 1), "*")
        for point in _POINTS
    )
    rings = "/".join(symbols[at : at + _RING] for at in range(0, len(POINT_NAMES), _RING))
    counts = " ".join(f"{popcount(points)} {hand}" for points, hand in zip(men, hands, strict=True))
    return f"{rings} {_SIDES[turn]} {'p p' if any(hands) else 'm s'} {counts} {_NO_HISTORY}"


@dialect_of.register
def _dialect(start: Morris) -> Dialect:
    return Dialect(_VARIANTS.get(type(start)), COLOURS, read_fen=_read_fen, write_fen=_write_fen)
