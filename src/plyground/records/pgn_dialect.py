"""How one game's players have adapted chess's PGN, and results such as 1-0 or 40-24."""

import re
from collections.abc import Callable
from typing import Final, NamedTuple

from plyground.game import Move, State
from plyground.game.declaration import declaration_of
from plyground.game.notation import position_text

UNFINISHED: Final = "*"
_DRAW: Final = "1/2-1/2"
_DRAWS: Final = (_DRAW, "½-½", "0.5-0.5")
_SCORE: Final = re.compile(r"(\d{1,2})\s*[-:]\s*(\d{1,2})")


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


def read_result(text: str, start: State) -> int | None:
    """The first player's lead, with any points left over. 1-0 and 0-1 say only who won."""
    score = _SCORE.fullmatch(text)
    if score is None:
        return 0 if text in _DRAWS else None
    first, second, points = int(score[1]), int(score[2]), dialect_of(start).points
    if not points or first + second <= 1 or first == second:
        # 0-0 is a placeholder, or a game that both sides lost.
        return (first > second) - (first < second) if first + second else None
    return points - 2 * second if first > second else 2 * first - points


def write_result(margin: float | None, start: State) -> str:
    """The result as PGN writes it: a score where the game's results are scores, or else 1-0."""
    if margin is None:
        return UNFINISHED
    points = dialect_of(start).points
    if points and margin % 2 == 0 and abs(margin) <= points:
        return f"{(points + margin) / 2:.0f}-{(points - margin) / 2:.0f}"
    return "1-0" if margin > 0 else "0-1" if margin < 0 else _DRAW
