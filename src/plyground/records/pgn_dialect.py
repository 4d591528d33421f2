"""How one game's players have adapted chess's PGN."""

from collections.abc import Callable
from typing import NamedTuple

from plyground.game import Move, State
from plyground.game.declaration import declaration_of
from plyground.game.notation import position_text


class PgnDialect(NamedTuple):
    """What differs from game to game."""

    variant: str | None = None  # for the tag, if not the game's own name; empty for no tag
    sides: tuple[str, str] = ("Black", "White")  # the tags of the first player and the second
    points: int = 0  # what a result such as 40-24 shares out, where results are scores
    spell: Callable[[Move], str] = str
    respell: Callable[[str], str] = str  # moves as a site writes them, in the game's own notation
    write_fen: Callable[[State], str] = position_text


def dialect_of(start: State) -> PgnDialect:
    """The dialect that the game declares, or else plain PGN."""
    return declaration_of(start).pgn_dialect(start) or PgnDialect()
