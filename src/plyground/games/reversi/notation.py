"""Reversi as text: squares, transcripts, and positions in OBF."""

import re
import string
from typing import Final

from plyground.game.errors import InvalidMoveError, InvalidPositionError, quoted
from plyground.game.picture import Picture, Square
from plyground.native import popcount

from .bitboards import SQUARES, WIDTH, bit

BLACK, WHITE = 0, 1
COLOURS: Final = ("Black", "White")
PASS: Final = SQUARES
_COLUMNS: Final = string.ascii_lowercase[:WIDTH]
MOVE_NAMES: Final = (*(f"{x}{y}" for y in range(1, WIDTH + 1) for x in _COLUMNS), "pass")

_SYMBOLS: Final[dict[int | None, str]] = {BLACK: "X", WHITE: "O", None: "-"}
# Other programs also write Black as * or B, White as W, and an empty square as a dot.
_OWNERS: Final = dict.fromkeys("X*B", BLACK) | dict.fromkeys("OW", WHITE) | dict.fromkeys("-.")
_SEPARATORS: Final = re.compile(r'[\s/,"]')
_GGS_BOARD: Final = re.compile(r"\s*(?:BO)?\[?[468]\s([^\]/]*)\]?\s*", re.IGNORECASE)
_FEN: Final = re.compile(r"\s*((?:[pP1-8]{1,8}/){7}[pP1-8]{1,8}) ([bw])(?: - - \d+ \d+)?\s*")
_PASSES: Final = ("pass", "pa", "ps", "--")
_MOVE_NUMBER: Final = re.compile(r"(?<!\w)\d+[.)]")
_MOVE: Final = re.compile(rf"[a-z]\d+|{'|'.join(_PASSES)}|[^\s,;-]+", re.IGNORECASE)


def squares(names: str) -> int:
    """The bitboard of squares such as "a1 h8"."""
    return sum(bit(MOVE_NAMES.index(name)) for name in names.split())


def _squares_of(size: int) -> list[int]:
    return [WIDTH * row + column for row in range(size) for column in range(size)]


def normal_move(text: str, size: int) -> str:
    """A square in lower case, or "pass"."""
    name = text.lower()
    if name in _PASSES:
        return MOVE_NAMES[PASS]
    if len(name) == 2 and name[0] in _COLUMNS[:size] and "1" <= name[1] <= str(size):
        return name
    last = f"{_COLUMNS[size - 1]}{size}"
    raise InvalidMoveError(f"{quoted(text)} is neither a square from a1 to {last} nor pass")


def split_moves(text: str) -> list[str]:
    """The moves of a transcript, run together or not, with or without move numbers."""
    return _MOVE.findall(_MOVE_NUMBER.sub(" ", text) if "." in text or ")" in text else text)


def _as_obf(text: str) -> str:
    """A board as GGS writes it, or in Edax's FEN, which has row 8 first and Black as `p`."""
    if fen := _FEN.fullmatch(text):
        rows = re.sub(r"\d", lambda count: "-" * int(count[0]), fen[1]).split("/")
        return "".join(reversed(rows)).translate(str.maketrans("pP", "XO")) + fen[2]
    return board[1] if (board := _GGS_BOARD.fullmatch(text)) else text


def read_position(text: str, size: int) -> tuple[int, int, int]:
    """Black's discs, White's and the side to move. What follows a semicolon is a comment."""
    symbols = _SEPARATORS.sub("", _as_obf(text.partition(";")[0])).upper()
    symbols = re.sub("(B)LACK$|(W)HITE$", r"\1\2", symbols)
    usage = f"write {size * size} squares from a1 as X, O or -, a space, and X or O to move"
    for symbol in symbols:
        if symbol not in _OWNERS:
            raise InvalidPositionError(f"the position has {quoted(symbol)} in it; {usage}")
    if len(symbols) not in (size * size, size * size + 1):
        raise InvalidPositionError(f"the position has {len(symbols)} symbols; {usage}")
    turn = _OWNERS[symbols[-1]]
    if len(symbols) == size * size or turn is None:
        raise InvalidPositionError(
            f"the position lacks a square, or the side to move that says whose turn it is; {usage}"
        )
    placed = list(zip(_squares_of(size), symbols, strict=False))
    black, white = (
        sum(bit(square) for square, symbol in placed if _OWNERS[symbol] == colour)
        for colour in (BLACK, WHITE)
    )
    return black, white, turn


def _owner(black: int, white: int, square: int) -> int | None:
    return BLACK if black >> square & 1 else WHITE if white >> square & 1 else None


def write_position(black: int, white: int, turn: int, size: int) -> str:
    """The position in OBF."""
    board = "".join(_SYMBOLS[_owner(black, white, square)] for square in _squares_of(size))
    return f"{board} {_SYMBOLS[turn]}"


def picture(black: int, white: int, size: int) -> Picture:
    """The board with row 1 on top, as Reversi players draw it."""
    cells = [Square(MOVE_NAMES[at], _owner(black, white, at)) for at in _squares_of(size)]
    return Picture(
        rows=[cells[row * size : (row + 1) * size] for row in range(size)],
        row_labels=[str(row + 1) for row in range(size)],
        column_labels=list(_COLUMNS[:size]),
        points=(popcount(black), popcount(white)),
    )
