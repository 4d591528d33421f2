"""Morris: Nine Men's, Twelve Men's and Lasker's."""

from typing import Final

from plyground.explorer.keys import key_function
from plyground.games.family import Family, on_use
from plyground.games.morris import vocabulary  # noqa: F401 - it registers itself
from plyground.games.morris.look import MorrisLook
from plyground.games.morris.pgn import STARTS_BY_VARIANT
from plyground.games.morris.rules import Lasker, Morris, TwelveMens
from plyground.search.evaluator import best_evaluator, evaluator_in, solving_evaluator
from plyground.search.retrograde import endings_of

__all__ = ["FAMILY", "Lasker", "Morris", "TwelveMens"]

_NAMED: Final = {"morris": Morris(), "morris:twelve": TwelveMens(), "morris:lasker": Lasker()}
_ALIASES: Final = {"morris:nine": Morris(), "morris:9": Morris(), "morris:12": TwelveMens()}
_STARTS: Final = _NAMED | _ALIASES | STARTS_BY_VARIANT
_EVALUATION: Final = f"{__name__}.evaluation"

FAMILY: Final = Family(
    (Morris,),
    tuple(_NAMED),
    _STARTS.get,
    {},
    learner=on_use(f"{__name__}.training", "MorrisLearner"),
    look=MorrisLook,
    guesses={"morris": 0},
)

key_function.register(Morris, on_use(f"{__name__}.openings", "key_for"))
best_evaluator.register(Morris, on_use(_EVALUATION, "playing_evaluator"))
solving_evaluator.register(Morris, on_use(_EVALUATION, "proving_evaluator"))
endings_of.register(Morris, on_use(_EVALUATION, "morris_endings"))
evaluator_in.register(Morris, on_use(f"{__name__}.weights", "read_network"))
