"""The games of one task, in a form that is cheap to send, to count and to write as JSON."""

import base64
import contextlib
from array import array
from collections.abc import Iterator, Sequence
from typing import Any, Final, NamedTuple

LOSS, DRAW, WIN = range(3)
# Short enough for JSON readers that know only floating point.
DIGEST_MASK: Final = (1 << 53) - 1


class Batch(NamedTuple):
    """Consecutive games from the start of a pair on. A has side 0 in the first of each pair."""

    points: str  # a digit for each game: A's `LOSS`, `DRAW` or `WIN`
    digests: list[int]  # equal for equal games
    utilities: list[float]  # for A
    lengths: list[int]
    actions: str  # of all the games, after the given opening, from `pack_actions`
    seconds: list[float]  # spent by A and by B
    moves: list[int]  # made by A and by B
    endings: list[tuple[int, int | None, str]]  # if unusual: the game, who forfeited, and why

    def actions_of_games(self) -> Iterator[list[int]]:
        """The codes of each game's actions."""
        actions, start = _unpack_actions(self.actions), 0
        for length in self.lengths:
            yield actions[start : (start := start + length)]


def pack_actions(actions: Sequence[int]) -> str:
    """The code of the narrowest type of `array` that holds them, then their bytes in Base64."""
    for code in "Bhi":
        with contextlib.suppress(OverflowError):
            return code + base64.b64encode(array(code, actions)).decode()
    return "q" + base64.b64encode(array("q", actions)).decode()


def _unpack_actions(text: str) -> list[Any]:
    code, content = text[0], text[1:]
    # Older journals have actions that are wider than a word so.
    if code == " ":
        return list(map(int, content.split()))
    return array(code, base64.b64decode(content)).tolist()
