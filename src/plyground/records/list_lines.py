"""One line of a list of moves, with the numbers, marks and titles that people put around them."""

import itertools
import re
from typing import Final, NamedTuple

from plyground.game import InputError, State
from plyground.game.notation import split_moves
from plyground.native import defines
from plyground.records.guessing import legal_prefix

END: Final = "*"
AFTER_POSITION: Final = "|"
_LABEL: Final = re.compile(r"[^\W\d_]{3}[\w ]*:\s")
_RESULT: Final = re.compile(r"\(?(\d+ ?[-:] ?\d+|1/2-1/2|\*)\)?")
_MOVE_NUMBER: Final = re.compile(r"(?<![\w.])\d+(?:\.+|\))(?=\s|[^\W\d])")
_WORD: Final = re.compile(r"(?!pass\b)\b[^\W\d_]{3,}\b", re.IGNORECASE)
_COORDINATE: Final = re.compile(r"(?<![^\W\d_]{2})[a-z]\d", re.IGNORECASE)
_TABLE_ROW: Final = re.compile(r"(?=.*[a-zA-Z]\d)(\s*+[^|]{0,12}\s*+\|)++\s*+[^|]{0,12}")
_DECORATION: Final = re.compile(r"\{[^{}]*\}|[][!?+/|:'\"]")
_BARE_NUMBER: Final = re.compile(r"(?<![^\s,;])[0-9]{1,4}(?![^\s,;])")
_NOT_IN_MOVES: Final = re.compile(r"\A[0-9]|[][{!?+/|:'\"]")


class ListLine(NamedTuple):
    """What a line says. Its position may be empty, and so may its moves."""

    position: str
    moves: str
    ends_a_game: bool


def parse_line(text: str) -> ListLine:
    """The position and the moves, without a label, move numbers or a result."""
    is_a_table = text.count(AFTER_POSITION) > 1 and _TABLE_ROW.fullmatch(text)
    position, _, moves = ("", "", text) if is_a_table else text.rpartition(AFTER_POSITION)
    moves = moves.strip(" \t\n,;\"'")
    if label := _LABEL.match(moves):
        moves = moves[label.end() :]
    rest, _, last = moves.replace("\t", " ").rpartition(" ")
    # A game's own moves may look like a score, so only a star is taken from a line of numbers.
    has_result = last == END or bool(_RESULT.fullmatch(last) and _COORDINATE.search(rest))
    moves = rest if has_result else moves
    if "." in moves or ")" in moves:
        moves = _MOVE_NUMBER.sub(" ", moves)
    return ListLine(position.strip(), moves, has_result)


def moves_of(start: State, line: ListLine) -> list[str]:
    """A game with no notation of its own might mean something by a number or a mark."""
    if not (_NOT_IN_MOVES.search(line.moves) and defines(start, "split_moves")):
        return split_moves(start, line.moves)
    text = _DECORATION.sub(" ", line.moves).lstrip(" ,;")
    numbers = list(map(int, _BARE_NUMBER.findall(text)))
    # Numbers that do not count up from the start of the line are likelier damaged moves.
    if _BARE_NUMBER.match(text) and all(0 < b - a <= 2 for a, b in itertools.pairwise(numbers)):
        text = _BARE_NUMBER.sub(" ", text) if any(map(str.isalpha, text)) else text
    return split_moves(start, text)


def is_title(start: State, line: ListLine) -> bool:
    """A title has more words than squares. A damaged game must never be skipped as one."""
    if _RESULT.fullmatch(line.moves):
        return True
    words = len(_WORD.findall(line.moves))
    if line.position or words <= len(_COORDINATE.findall(line.moves)):
        return not any(map(str.isalnum, line.position + line.moves)) and not line.ends_a_game
    try:
        return not legal_prefix(start, moves_of(start, line))
    except InputError:
        return True
