"""Reversi, also sold as Othello."""

from typing import Final

from plyground.games.family import Family
from plyground.games.reversi.evaluation import Positional
from plyground.games.reversi.formats import FORMATS
from plyground.games.reversi.house import HOUSE_PLAYERS
from plyground.games.reversi.look import ReversiLook
from plyground.games.reversi.protocols import PROTOCOLS
from plyground.games.reversi.rules import Reversi, Reversi6
from plyground.games.reversi.variants import NAMES, STARTS_BY_NAME
from plyground.search.evaluator import best_evaluator

__all__ = ["FAMILY", "Reversi", "Reversi6"]

_POSITIONAL: Final = Positional()

FAMILY: Final = Family(
    (Reversi,),
    tuple(NAMES.values()),
    STARTS_BY_NAME.get,
    HOUSE_PLAYERS,
    FORMATS,
    PROTOCOLS,
    look=ReversiLook,
)

best_evaluator.register(Reversi, lambda state: _POSITIONAL)
