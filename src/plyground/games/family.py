"""What a game's folder tells the catalog."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from plyground.game import State
from plyground.players import Player


class Family(NamedTuple):
    """A game with its variants and its house players."""

    rules: tuple[type, ...]  # the classes of its states
    names: tuple[str, ...]  # as shown to users, such as "reversi" and "reversi:6"
    start: Callable[[str], State | None]  # the first state for a name in lower case, if it is ours
    players: Mapping[str, Callable[..., Player]]  # each takes its options as keywords
