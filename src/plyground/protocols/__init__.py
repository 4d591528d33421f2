"""Engine protocols, both ways: our players for other programs, and other engines as players.

A protocol is a subclass of `OutsidePlayer` and one of `Server`. A game declares a dialect of it,
which holds what differs from game to game.
"""

from collections.abc import Callable, Iterable
from typing import Protocol

from plyground.players import Player


class ProtocolDialect(Protocol):
    """A protocol as one game speaks it, such as a `GtpDialect`."""

    def player(self, command: str) -> Player:
        """An outside engine as a player, given its command line and any options after it."""

    def serve(self, player: Player, lines: Iterable[str], send: Callable[[str], None]) -> None:
        """Answer another program's lines for one of our players. `send` writes one line."""
