"""The files in which Reversi players keep games and positions."""

from typing import Final

from plyground import PgnDialect, Vocabulary

from ..notation import PASS
from ..rules import Reversi
from .boards import OBF
from .edax import DIAGRAM, EDX
from .ggf import GGF
from .quest import QUEST
from .transcript import TRANSCRIPT
from .wthor import WTHOR

FORMATS: Final = (WTHOR, EDX, QUEST, DIAGRAM, GGF, OBF, TRANSCRIPT)

_USUAL: Final = Vocabulary.of(Reversi(), range(PASS + 1), PASS)
VOCABULARY: Final = _USUAL._replace(actions={**_USUAL.actions, "pa": PASS, "PA": PASS})


def pgn_dialect(start: Reversi) -> PgnDialect:
    """PGN as Reversi players write it: moves in capitals, and results such as 40-24."""
    variant = "" if start.SIZE == Reversi.SIZE else None
    return PgnDialect(variant, points=start.MAX_UTILITY, spell=lambda move: str(move).upper())
