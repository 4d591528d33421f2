"""Morris: Nine Men's, Twelve Men's and Lasker's."""

import importlib
from collections.abc import Callable
from typing import Any, Final

from plyground.games.family import Family
from plyground.games.morris import vocabulary  # noqa: F401 - it registers itself
from plyground.games.morris.look import MorrisLook
from plyground.games.morris.pgn import STARTS_BY_VARIANT
from plyground.games.morris.rules import Lasker, Morris, TwelveMens
from plyground.search.evaluator import best_evaluator, solving_evaluator
from plyground.search.retrograde import endings_of

__all__ = ["FAMILY", "Lasker", "Morris", "TwelveMens"]

_NAMED: Final = {"morris": Morris(), "morris:twelve": TwelveMens(), "morris:lasker": Lasker()}
_ALIASES: Final = {"morris:nine": Morris(), "morris:9": Morris(), "morris:12": TwelveMens()}
_STARTS: Final = _NAMED | _ALIASES | STARTS_BY_VARIANT


def _on_use(module: str, name: str) -> Callable[[Morris], Any]:
    """Every command loads every game, so what needs NumPy is imported only when it is called."""
    return lambda state: getattr(importlib.import_module(f"{__name__}.{module}"), name)(state)


FAMILY: Final = Family(
    (Morris,),
    tuple(_NAMED),
    _STARTS.get,
    {},
    learner=_on_use("training", "MorrisLearner"),
    look=MorrisLook,
)

best_evaluator.register(Morris, _on_use("evaluation", "playing_evaluator"))
solving_evaluator.register(Morris, _on_use("evaluation", "proving_evaluator"))
endings_of.register(Morris, _on_use("evaluation", "morris_endings"))
