"""NBoard and GTP, both ways: our players for other programs, and other engines as players."""

from typing import Final

from plyground.protocols import Protocol

from .gtp_player import GtpPlayer
from .gtp_server import GtpServer
from .nboard_player import NBoardPlayer
from .nboard_server import NBoardServer

PROTOCOLS: Final = {
    "nboard": Protocol(NBoardPlayer, NBoardServer.serve),
    "gtp": Protocol(GtpPlayer, GtpServer.serve),
}
