"""Files with one position on each line, such as Reversi's OBF."""

import re
from collections.abc import Iterable
from typing import Final

from plyground.catalog import saved_games
from plyground.game import Board, InvalidPositionError, State
from plyground.game.notation import read_position
from plyground.records.format import COMMENT, plain_spelling, text_lines

MAX_POSITIONS: Final = 1_000_000

# A title has a word in it, and no row of a board or list of points.
# A damaged position must never be skipped as one.
_WORD: Final = re.compile(r"[^\W\d_xo]{2}", re.IGNORECASE)
_ROW: Final = re.compile(r"(?=[-.]{0,5}[xo*])[-.xo*]{6}|\d[,/][a-z]?\d*/\w*/", re.IGNORECASE)


def positions_in(path: saved_games.PathName, start: State) -> list[Board]:
    """The positions of a file, or of standard input for `-`."""
    with saved_games.opened(path) as stream:
        return read_positions(start, text_lines(stream), saved_games.label(path))


def read_positions(start: State, lines: Iterable[str], source: str) -> list[Board]:
    """A board for each line. Blank lines, comments and titles above the first are skipped."""
    boards: list[Board] = []
    for number, line in enumerate(map(plain_spelling, lines), 1):
        if not line.strip(",;") or COMMENT.match(line):
            continue
        if len(boards) == MAX_POSITIONS:
            raise InvalidPositionError(f"{source} has more than {MAX_POSITIONS:,} positions")
        try:
            boards.append(Board(read_position(start, line)))
        except InvalidPositionError as error:
            if boards or _ROW.search(line) or not _WORD.search(line):
                raise InvalidPositionError(f"{source} line {number}: {error}") from None
    if not boards:
        raise InvalidPositionError(f"{source} has no position in it")
    return boards
