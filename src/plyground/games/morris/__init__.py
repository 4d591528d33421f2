"""Morris: Nine Men's, Twelve Men's and Lasker's."""

__numba__ = True

from collections.abc import Callable
from pathlib import Path
from typing import Any, Final

from plyground import Declaration, Evaluator, PgnDialect, Tables, Vocabulary

from . import formats
from .presentation import MorrisPresentation
from .rules import Lasker, Morris, TwelveMens

__all__ = ["Lasker", "Morris", "MorrisDeclaration", "TwelveMens"]

_VARIANTS: Final = {"morris": Morris(), "morris:twelve": TwelveMens(), "morris:lasker": Lasker()}
_ALIASES: Final = {"morris:nine": Morris(), "morris:9": Morris(), "morris:12": TwelveMens()}
_STARTS: Final = _VARIANTS | _ALIASES | formats.STARTS_BY_VARIANT


class MorrisDeclaration(Declaration):
    """Morris has a network for each variant, endgame tables, and Sanmill's and PlayOK's PGN."""

    rules = Morris
    variants = _VARIANTS
    guesses = {"morris": 0}
    presentation = MorrisPresentation

    def start(self, name: str) -> Morris | None:
        return _STARTS.get(name)

    def evaluator(self, state: Morris) -> Evaluator:
        from .network import WEIGHTS, shipped_file

        return WEIGHTS.shipped(shipped_file(state))

    def read_evaluator(self, state: Morris, path: Path) -> Evaluator:
        from .network import WEIGHTS

        return WEIGHTS.read(path)

    def tables(self, state: Morris) -> Tables:
        from .tables import tables_of

        return tables_of(state)

    def key_function(self, state: Morris) -> Callable[[Morris], int]:
        from .numbering import symmetric_key

        return symmetric_key

    def pgn_dialect(self, start: Morris) -> PgnDialect:
        return formats.pgn_dialect(start)

    def vocabulary(self, state: Morris) -> Vocabulary:
        return formats.vocabulary()

    def model(self, start: Morris) -> Any:
        from .model import MorrisModel

        return MorrisModel(start)
