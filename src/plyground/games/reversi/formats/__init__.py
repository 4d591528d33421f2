"""The files in which Reversi players keep games and positions."""

from typing import Final

from plyground.games.reversi.formats.boards import OBF
from plyground.games.reversi.formats.ggf import GGF
from plyground.games.reversi.formats.pgn import PGN
from plyground.games.reversi.formats.transcript import TRANSCRIPT
from plyground.games.reversi.formats.wthor import WTHOR

FORMATS: Final = (WTHOR, PGN, GGF, OBF, TRANSCRIPT)
