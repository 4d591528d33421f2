"""The grammar of one line of a move list: `[position] [name] moves [name] [result]`."""

import itertools
import re
from typing import Final, NamedTuple

from plyground.game import InvalidPositionError, State
from plyground.game.notation import read_position, split_moves
from plyground.records.format import Wanted
from plyground.records.guessing import SQUARE, legal_prefix, names_squares

END: Final = "*"
AFTER_POSITION: Final = "|"

_PLAIN: Final = re.compile(r"(?:[a-zA-Z]\d++ ?+|pass )++")
_WORD: Final = re.compile(r"(?<![a-z])(?!pass|[xo]+\b)(?:[a-z]{3}|[^\W\d_a-z]|(?:\w\.){2})", re.I)
_NAME: Final = re.compile(rf"(?!.*(?:[a-z]\d|{{)).*?{_WORD.pattern}", re.IGNORECASE)
_LABEL: Final = re.compile(r"(?i)\A(moves?|transcript|game|line|position|black|white|x|o)\b[\w ]*:")
_REMARK: Final = re.compile(r"\s(?:#(?![#.])|%|//(?!\d+/)).*")
_RESULT: Final = re.compile(r"(?:\A|[\s,;])\(?(\d\d?[-:]\d\d?|1/2-1/2|[-+]\d\d?|\*)\)?\Z")
_MOVE_NUMBER: Final = re.compile(r"\([^()]*\)|(?<![\w.])(\d{1,9})(?:\.+|\))(?=\s|[^\W\d]|\Z)")
_BARE_NUMBER: Final = re.compile(r"(?<![^\s,;])[0-9]{1,4}(?![^\s,;])")
_DECORATION: Final = re.compile(r"\{[^{}]*\}|[][!?+/|:'\"]")
_PADDING: Final = " \t,;\"'"
# Rows of a board, or Morris's hands. Such a line is never taken for a title.
_BOARD: Final = re.compile(r"(?=[-._]{0,5}[xo*#])[-._xo*#]{6}|[-._xo]{3}/|/\d+/\d+/|0,0;", re.I)
_FIRST_MOVE: Final = re.compile(r"\s+(?:moves\s+)?(?=(?:\d+\.+\s*)?[a-z]\d)", re.IGNORECASE)
_SCORES_OR_WORDS: Final = re.compile(rf"\d\s*:|{_WORD.pattern}|\A[^a-z]*\Z", re.IGNORECASE)


class ListLine(NamedTuple):
    """What a line says."""

    moves: list[str]
    is_run_together: bool = False
    position: State | None = None
    name: str = ""  # of an opening
    result: str = ""  # `END` for a line that ends its game with no result
    numbers: tuple[int, ...] = ()  # of its moves
    may_be_title: bool = False


def parse_line(start: State, text: str, wanted: Wanted = "games") -> ListLine:
    """The parts of a line. A damaged position raises `InvalidPositionError`."""
    has_squares = names_squares(start)
    if has_squares and _PLAIN.fullmatch(text):
        return ListLine(split_moves(start, text), " " not in text)
    text = _LABEL.sub("", _REMARK.sub("", text).strip(_PADDING)).strip(_PADDING)
    line, has_bar = parse_moves(start, text), text.count(AFTER_POSITION) == 1
    is_board = has_bar or _BOARD.search(text)
    may_be_board = is_board or wanted == "openings" or (has_squares and not SQUARE.search(text))
    # In a game with no notation of its own, the same numbers may be moves and a position.
    is_moves = not (has_squares or has_bar) and legal_prefix(start, line.moves) == len(line.moves)
    if wanted == "positions" or (may_be_board and not is_moves):
        try:
            position, rest = split_position(start, text)
            return parse_moves(start, rest)._replace(position=position, may_be_title=False)
        except InvalidPositionError:
            is_other = line.may_be_title or legal_prefix(start, line.moves[:1])
            if is_board or (wanted == "positions" and not is_other):
                raise
    return line


def split_position(start: State, text: str) -> tuple[State, str]:
    """The position with which the text starts, and the moves after it."""
    position, _, rest = text.partition(";")
    cuts = [text.rpartition(AFTER_POSITION)[::2]] * (text.count(AFTER_POSITION) == 1)
    cuts += [(position, "" if _SCORES_OR_WORDS.search(rest) else rest), (text, "")]
    if move := _FIRST_MOVE.search(position):
        cuts.append((text[: move.start()], text[move.end() :]))
    errors = []
    for position, rest in cuts:
        try:
            return read_position(start, position.strip()), rest.strip(_PADDING)
        except InvalidPositionError as error:
            errors.append(error)
    raise errors[0]


def parse_moves(start: State, text: str) -> ListLine:
    """Moves, without the numbers, marks, name and result that stand around them."""
    has_squares, result, name = names_squares(start), "", ""
    if (end := _RESULT.search(text)) and (has_squares or end[1] == END):
        text, result = text[: end.start()], end[1]
    numbers = list(filter(None, _MOVE_NUMBER.findall(text)))
    text = _MOVE_NUMBER.sub(lambda found: " " if found[1] else found[0], text)
    text = _DECORATION.sub(" ", text) if has_squares else text
    marks = list(SQUARE.finditer(text) if has_squares else re.finditer(r"\d\S*", text))
    head, tail = (text[: marks[0].start()], text[marks[-1].end() :]) if marks else (text, "")
    has_moves = has_squares and len(marks) > 1
    if has_moves and _WORD.search(head) and not head[-1].isdigit() and "startpos" not in head:
        text, name = text[len(head) :], head
    may_be_title = not has_moves and (bool(_WORD.search(head)) or not any(map(str.isalnum, text)))
    if not may_be_title and _NAME.match(tail) and (has_squares or _is_no_move(start, text, tail)):
        text, name, result = text[: -len(tail)], tail, result or END
    text = text.strip(_PADDING)
    bare = _BARE_NUMBER.findall(text) if has_squares and marks and text[0].isdigit() else []
    # Numbers that do not count up from the start of the line are likelier damaged moves.
    if bare and all(0 < int(b) - int(a) <= 2 for a, b in itertools.pairwise(bare)):
        text, numbers = _BARE_NUMBER.sub(" ", text), bare
    moves, name = split_moves(start, text), name.strip(f"{_PADDING}-=")
    is_run_together = len(moves) > 1 and text.isalnum()
    return ListLine(moves, is_run_together, None, name, result, (*map(int, numbers),), may_be_title)


def _is_no_move(start: State, text: str, tail: str) -> bool:
    moves = len(split_moves(start, text[: -len(tail)]))
    return tail.strip()[0].isupper() and legal_prefix(start, split_moves(start, text)) == moves
