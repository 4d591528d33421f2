"""What one person can ask of the other: a change that needs the consent of both."""

import enum
from typing import NamedTuple

from plyground.records.record import Line


class Kind(enum.StrEnum):
    """The values are those that the API gives."""

    GO_TO = "goto"  # put another position in play
    RESET = "reset"  # start again
    REOPEN = "reopen"  # take back a result that the rules did not force
    DRAW = "draw"


class Proposal(NamedTuple):
    """A request or an offer."""

    kind: Kind
    asker: str  # a visitor
    line: Line = ()  # with `ply`, the position that would then be in play
    ply: int = 0
    number: int = 0  # tells it from every other proposal in its game
