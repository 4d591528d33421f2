"""PGN as Reversi players use it: moves in capitals, and results such as 40-24."""

from plyground.games.reversi.rules import Reversi
from plyground.records.pgn_dialect import Dialect, dialect_of


@dialect_of.register
def _dialect(start: Reversi) -> Dialect:
    variant = "" if start.SIZE == Reversi.SIZE else None
    return Dialect(variant, points=start.MAX_UTILITY, spell=lambda move: str(move).upper())
