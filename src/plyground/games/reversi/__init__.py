"""Reversi, also sold as Othello."""

from typing import Final

from plyground.games.family import Family
from plyground.games.reversi.evaluation import Positional
from plyground.games.reversi.house import HOUSE_PLAYERS
from plyground.games.reversi.rules import Reversi, Reversi6
from plyground.search.evaluator import best_evaluator

__all__ = ["FAMILY", "Reversi", "Reversi6"]

_STARTS: Final = {
    name + variant: rules()
    for name in ("reversi", "othello")
    for variant, rules in (("", Reversi), (":8", Reversi), (":6", Reversi6))
}
_POSITIONAL: Final = Positional()

FAMILY: Final = Family((Reversi,), ("reversi", "reversi:6"), _STARTS.get, HOUSE_PLAYERS)

best_evaluator.register(Reversi, lambda state: _POSITIONAL)
