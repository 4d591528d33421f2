"""The files in which Reversi players keep games and positions."""

from typing import Final

from plyground.games.reversi.formats import pgn as pgn  # It registers itself.
from plyground.games.reversi.formats.boards import OBF
from plyground.games.reversi.formats.ggf import GGF
from plyground.games.reversi.formats.transcript import TRANSCRIPT
from plyground.games.reversi.formats.wthor import WTHOR

FORMATS: Final = (WTHOR, GGF, OBF, TRANSCRIPT)
