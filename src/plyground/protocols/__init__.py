"""Engine protocols, both ways: our players for other programs, and other engines as players."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from plyground.players import Player


class Protocol(NamedTuple):
    """A language in which engines and board programs talk, line by line."""

    # An outside engine as a player, given its command line and any options after it.
    player: Callable[[str], Player]
    # Answers the lines for one of our players, through a function that sends one line.
    serve: Callable[[Player, Iterable[str], Callable[[str], None]], None]
