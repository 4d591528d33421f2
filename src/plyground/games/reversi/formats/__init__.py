"""The files in which Reversi players keep games and positions."""

from typing import Final

from plyground import Format, PgnDialect, Record, Vocabulary
from plyground.records.move_lists import read_lists, write_lists

from ..notation import PASS
from ..rules import USUAL_NAME, Reversi
from .boards import OBF
from .edax import DIAGRAM, EDX
from .ggf import GGF
from .quest import QUEST
from .wthor import WTHOR


def _transcript(record: Record) -> str:
    """Such as f5d6c3: the squares run together, with the passes left out."""
    # Nothing after a last pass would imply it.
    squares = [move for move in record.moves[:-1] if move != "pass"]
    return "".join(map(str, squares + record.moves[-1:]))


TRANSCRIPT: Final = Format(
    "transcript",
    (".txt",),
    lambda *_: False,  # any list of moves is read in the same way
    read_lists,
    lambda records: write_lists(records, _transcript, USUAL_NAME),
    (Reversi,),
)
FORMATS: Final = (WTHOR, EDX, QUEST, DIAGRAM, GGF, OBF, TRANSCRIPT)

_USUAL: Final = Vocabulary.of(Reversi(), range(PASS + 1), PASS)
VOCABULARY: Final = _USUAL._replace(actions={**_USUAL.actions, "pa": PASS, "PA": PASS})


def pgn_dialect(start: Reversi) -> PgnDialect:
    """PGN as Reversi players write it: moves in capitals, and results such as 40-24."""
    variant = "" if start.SIZE == Reversi.SIZE else None
    return PgnDialect(variant, points=start.MAX_UTILITY, spell=lambda move: str(move).upper())
