"""Reversi, also sold as Othello."""

from typing import Final

from plyground.games.family import Family, on_use
from plyground.games.reversi import openings  # noqa: F401 - it registers itself
from plyground.games.reversi.evaluation import Positional
from plyground.games.reversi.formats import FORMATS
from plyground.games.reversi.house import HOUSE_PLAYERS
from plyground.games.reversi.look import ReversiLook
from plyground.games.reversi.protocols import PROTOCOLS
from plyground.games.reversi.rules import Reversi, Reversi6
from plyground.games.reversi.variants import NAMES, STARTS_BY_NAME
from plyground.search.book import book_scores
from plyground.search.evaluator import best_evaluator, evaluator_in

__all__ = ["FAMILY", "Reversi", "Reversi6"]

_POSITIONAL: Final = Positional()
_WEIGHTS: Final = f"{__name__}.weights"

FAMILY: Final = Family(
    (Reversi,),
    tuple(NAMES.values()),
    STARTS_BY_NAME.get,
    HOUSE_PLAYERS,
    FORMATS,
    PROTOCOLS,
    learner=on_use(f"{__name__}.training", "ReversiLearner"),
    look=ReversiLook,
    book_builder=on_use(f"{__name__}.book_building", "BookBuilder"),
    guesses={"reversi": 1},
)

best_evaluator.register(Reversi, on_use(_WEIGHTS, "shipped_network"))
evaluator_in.register(Reversi, on_use(_WEIGHTS, "read_network"))
book_scores.register(Reversi, on_use(f"{__name__}.book", "shipped_scores"))
# The smaller boards have neither weights nor a book.
best_evaluator.register(Reversi6, lambda state: _POSITIONAL)
evaluator_in.register(Reversi6, evaluator_in.dispatch(object))
book_scores.register(Reversi6, book_scores.dispatch(object))
