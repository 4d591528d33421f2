"""Reversi, also sold as Othello."""

__numba__ = True

from collections.abc import Callable, Mapping
from operator import attrgetter
from pathlib import Path
from typing import Any, Final

from plyground import Declaration, Evaluator, GtpDialect, NamedOpenings, PgnDialect, Vocabulary

from .evaluation import Positional
from .formats import FORMATS, VOCABULARY, pgn_dialect
from .house import HOUSE_PLAYERS
from .nboard import NBoardDialect
from .openings import OPENINGS, symmetric_key
from .presentation import ReversiPresentation
from .rules import NAMES, STARTS, STARTS_BY_NAME, Reversi, Reversi6

__all__ = ["Reversi", "Reversi6", "ReversiDeclaration"]

_POSITIONAL: Final = Positional()


def _is_full_size(state: Reversi) -> bool:
    return state.SIZE == Reversi.SIZE


def _with_turn(state: Reversi, turn: int) -> Reversi:
    return state.from_discs(*state.discs, turn)


class ReversiDeclaration(Declaration):
    """Only the full board has a network, a book and named openings."""

    rules = Reversi
    variants = {NAMES[size]: start for size, start in STARTS.items()}
    guesses = {"reversi": 1}
    presentation = ReversiPresentation
    formats = FORMATS
    protocols = {
        "nboard": NBoardDialect(),
        "gtp": GtpDialect(("Othello", "Reversi"), STARTS, attrgetter("SIZE"), _with_turn),
    }
    players = HOUSE_PLAYERS

    def start(self, name: str) -> Reversi | None:
        return STARTS_BY_NAME.get(name)

    def evaluator(self, state: Reversi) -> Evaluator:
        if not _is_full_size(state):
            return _POSITIONAL
        from .network import SHIPPED_FILE, WEIGHTS

        return WEIGHTS.shipped(SHIPPED_FILE)

    def read_evaluator(self, state: Reversi, path: Path) -> Evaluator:
        if not _is_full_size(state):
            return super().read_evaluator(state, path)
        from .network import WEIGHTS

        return WEIGHTS.read(path)

    def book(self, state: Reversi) -> Mapping[int, float]:
        if not _is_full_size(state):
            return {}
        from .book import shipped_scores

        return shipped_scores(state)

    def openings(self, state: Reversi) -> NamedOpenings | None:
        return OPENINGS if _is_full_size(state) else None

    def key_function(self, state: Reversi) -> Callable[[Reversi], int]:
        return symmetric_key

    def pgn_dialect(self, start: Reversi) -> PgnDialect:
        return pgn_dialect(start)

    def vocabulary(self, state: Reversi) -> Vocabulary:
        return VOCABULARY

    def model(self, start: Reversi) -> Any:
        from .model import ReversiModel

        return ReversiModel(start)

    def book_builder(self, start: Reversi) -> Any:
        from .book_building import BookBuilder

        return BookBuilder(start)
