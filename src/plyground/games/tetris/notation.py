"""Tetris as text.

A move is `T2c`: the piece, its clockwise turns, and its leftmost column. The dealer's is `T`.
A position is `##......../#####.#### T I`: the rows that hold anything, from the top down, then
the current piece and the next. `?` is a piece that the dealer has yet to pick.
"""

import re
from typing import Final

from plyground.game import InvalidMoveError, InvalidPositionError
from plyground.game.errors import listed, quoted

from .grid import Grid, Stack
from .pieces import NAMES, NO_PIECE, column_name

FULL: Final = "#"
EMPTY: Final = "."

_EMPTY_MARKS: Final = ".-_0"
_FULL_MARKS: Final = f"#X*123456789{NAMES}"
_PIECE_MARKS: Final = f"{NAMES}?"  # in the order of the pieces, and then NO_PIECE
_OVER: Final = "over"
_LINES: Final = re.compile(r"LINES=([0-9]{1,15})")
_MOVE: Final = re.compile(r"([A-Z])(?:([0-9])([A-Z]))?")
# What a drawing has under its rows.
_CAPTION: Final = re.compile(r"\bABCD[A-Z]*\s+PIECE (.), NEXT (.), LINES ([0-9,]+)")
_CELLS_APART: Final = re.compile(r"(?<![\w#.=])\d(?:(?:, ?| )\d(?![\w#.])){3,}")
_PIECES_SHOWN: Final = 2


def read_piece(mark: str, error: type[ValueError] = InvalidPositionError) -> int:
    """The number of the piece with this capital letter."""
    if mark not in _PIECE_MARKS:
        raise error(f"unknown piece {quoted(mark)} (the pieces are {listed(sorted(NAMES))})")
    return _PIECE_MARKS.index(mark)


def normal_move(text: str) -> str:
    """The usual spelling of a move in either case."""
    if not (parts := _MOVE.fullmatch(text.upper())):
        raise InvalidMoveError(
            f"{quoted(text)} is not a move: write the piece, its turns and its column, as in T2c"
        )
    read_piece(parts[1], InvalidMoveError)
    return parts[1] + parts[0][1:].lower()


def rows_of(grid: Grid, stack: Stack) -> list[str]:
    """Every row, from the top down."""
    columns = [grid.column(stack, column) for column in range(grid.WIDTH)]
    return [
        "".join(FULL if cells >> row & 1 else EMPTY for cells in columns)
        for row in reversed(range(grid.HEIGHT))
    ]


def drawing(grid: Grid, stack: Stack, piece: int, upcoming: int, lines: int) -> str:
    """The board with its column letters, and what is known of the pieces."""
    letters = "".join(map(column_name, range(grid.WIDTH)))
    status = f"piece {_PIECE_MARKS[piece]}, next {_PIECE_MARKS[upcoming]}, lines {lines:,}"
    return "\n".join([*(f"|{row}|" for row in rows_of(grid, stack)), f" {letters}", status])


def position_text(
    grid: Grid, stack: Stack, piece: int, upcoming: int, lines: int, over: int, preview: int
) -> str:
    """The position on one line. The next piece is left out where the game shows none."""
    rows = rows_of(grid, stack)
    while rows and FULL not in rows[0]:
        del rows[0]
    shown = _PIECE_MARKS[upcoming] if preview else ""
    parts = ["/".join(rows), _PIECE_MARKS[piece], shown, f"lines={lines}" if lines else ""]
    return " ".join(filter(None, [*parts, _OVER if over else ""]))


def read_position(grid: Grid, text: str) -> tuple[Stack, int, int, int, int, int]:
    """The fields of the position. Rows may also stand on lines of their own."""
    text = _CAPTION.sub(_caption_as_text, text.upper())
    text = _CELLS_APART.sub(lambda row: re.sub(r"[, ]", "", row[0]), text)
    words = re.sub(r"[][/,|;\ufeff]", " ", text).split()
    over = words[-1:] == [_OVER.upper()]
    del words[len(words) - over :]
    lines = _LINES.fullmatch(words[-1]) if words else None
    del words[len(words) - bool(lines) :]
    rows = len(words)
    while rows and len(words[rows - 1]) <= _PIECES_SHOWN:
        rows -= 1
    stack, marks = _read_rows(grid, words[:rows]), "".join(words[rows:])
    if not 0 < len(marks) <= _PIECES_SHOWN:
        raise InvalidPositionError(
            "a position ends with the current piece, and the next if it is known, "
            f'as in "{FULL * (grid.WIDTH - 1)}{EMPTY} T I"'
        )
    piece, upcoming = map(read_piece, marks.ljust(_PIECES_SHOWN, "?"))
    if piece == NO_PIECE != upcoming:
        raise InvalidPositionError("the next piece cannot be known before the current one")
    return stack, piece, upcoming, int(lines[1]) if lines else 0, int(over), len(marks) - 1


def _caption_as_text(caption: re.Match[str]) -> str:
    return f"{caption[1]} {caption[2]} LINES={caption[3].replace(',', '')}"


def _read_rows(grid: Grid, rows: list[str]) -> Stack:
    size = f"tetris:{grid.WIDTH}x{grid.HEIGHT}"
    if len(rows) > grid.HEIGHT:
        raise InvalidPositionError(f"the position has {len(rows)} rows, too many for {size}")
    for number, row in enumerate(rows, 1):
        place = f"row {number} from the top, {quoted(row)},"
        if strange := [mark for mark in row if mark not in _EMPTY_MARKS + _FULL_MARKS]:
            raise InvalidPositionError(
                f"{place} has {quoted(strange[0])}; write {FULL} for full and {EMPTY} for empty"
            )
        if len(row) != grid.WIDTH:
            raise InvalidPositionError(f"{place} has {len(row)} cells, but the game is {size}")
        if all(mark in _FULL_MARKS for mark in row):
            raise InvalidPositionError(f"{place} is full, so it would have been cleared")
    return grid.stack_of(
        (x, y)
        for y, row in enumerate(reversed(rows))
        for x, mark in enumerate(row)
        if mark in _FULL_MARKS
    )
