"""Morris in files: Sanmill's PGN with its variants and FEN, and PlayOK's numbered points."""

import functools
import re
from typing import Final

from plyground import PgnDialect, Vocabulary
from plyground.game import State

from .notation import COLOURS, OFF_BOARD, POINT_NAMES, write_fen
from .rules import Lasker, Morris, TwelveMens, step_of

_ACTION_BITS: Final = 15
_VARIANTS: Final[dict[type[Morris], str]] = {
    Morris: "Nine Men's Morris",
    TwelveMens: "Twelve Men's Morris",
    Lasker: "Lasker Morris",
}
STARTS_BY_VARIANT: Final = {name.lower(): rules() for rules, name in _VARIANTS.items()}

# PlayOK numbers the points as a page is read: 1 is a7, and 24 is g1.
_READING_ORDER: Final = sorted(POINT_NAMES, key=lambda name: (-int(name[1]), name[0]))
_NUMBERED: Final = {str(number): name for number, name in enumerate(_READING_ORDER, 1)}
_NUMBERED_MOVE: Final = re.compile(r"(?<![^\s.])(?:[1-9]\d?-)?[1-9]\d?(?:x\d+)?(?!\S)")


def _with_named_points(text: str) -> str:
    def named(move: re.Match[str]) -> str:
        return re.sub(r"\d+", lambda point: _NUMBERED.get(point[0], f"point{point[0]}"), move[0])

    is_numbered = "." in text and not re.search(r"[a-gA-G]\d", text)
    return _NUMBERED_MOVE.sub(named, text) if is_numbered else text


def _write_fen(state: State) -> str:
    assert isinstance(state, Morris)
    return write_fen(state.setup)


def pgn_dialect(start: Morris) -> PgnDialect:
    """PGN as Sanmill and PlayOK write it."""
    variant = _VARIANTS.get(type(start))
    return PgnDialect(variant, COLOURS, respell=_with_named_points, write_fen=_write_fen)


@functools.cache
def vocabulary() -> Vocabulary:
    """Every move of every variant."""
    steps = ((action, step_of(action)) for action in range(1 << _ACTION_BITS))
    actions = (action for action, step in steps if step.target < OFF_BOARD >= max(step))
    return Vocabulary.of(Morris(), actions)
