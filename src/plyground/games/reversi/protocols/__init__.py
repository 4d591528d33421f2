"""NBoard and GTP, both ways: our players for other programs, and other engines as players."""

from typing import Final

from plyground.games.family import Protocol
from plyground.games.reversi.protocols.gtp_player import GtpPlayer
from plyground.games.reversi.protocols.gtp_server import GtpServer
from plyground.games.reversi.protocols.nboard_player import NBoardPlayer
from plyground.games.reversi.protocols.nboard_server import NBoardServer

PROTOCOLS: Final = {
    "nboard": Protocol(NBoardPlayer, NBoardServer.serve),
    "gtp": Protocol(GtpPlayer, GtpServer.serve),
}
