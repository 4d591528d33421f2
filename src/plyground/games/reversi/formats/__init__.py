"""The files in which Reversi players keep games and positions."""

from typing import Final

# These two register themselves.
from plyground.games.reversi.formats import pgn, vocabulary  # noqa: F401
from plyground.games.reversi.formats.boards import OBF
from plyground.games.reversi.formats.edax import DIAGRAM, EDX
from plyground.games.reversi.formats.ggf import GGF
from plyground.games.reversi.formats.quest import QUEST
from plyground.games.reversi.formats.transcript import TRANSCRIPT
from plyground.games.reversi.formats.wthor import WTHOR

FORMATS: Final = (WTHOR, EDX, QUEST, DIAGRAM, GGF, OBF, TRANSCRIPT)
