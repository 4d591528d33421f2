"""Results as PGN and move lists write them: 1-0, 1/2-1/2, or a score such as 40-24."""

import re
from typing import Final

from plyground.game import State
from plyground.records.pgn_dialect import dialect_of

UNFINISHED: Final = "*"
_DRAW: Final = "1/2-1/2"
_DRAWS: Final = (_DRAW, "½-½", "0.5-0.5")
_SCORE: Final = re.compile(r"(\d{1,2})\s*[-:]\s*(\d{1,2})")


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
    """As a score, where the game's results are scores."""
    if margin is None:
        return UNFINISHED
    points = dialect_of(start).points
    if points and margin % 2 == 0 and abs(margin) <= points:
        return f"{(points + margin) / 2:.0f}-{(points - margin) / 2:.0f}"
    return "1-0" if margin > 0 else "0-1" if margin < 0 else _DRAW
