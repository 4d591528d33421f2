"""Tic-tac-toe as text: cells such as b2, and positions such as X-O/-X-/---."""

import functools
import re
import string
from typing import Final, NamedTuple

from plyground.game.errors import InvalidMoveError, InvalidPositionError, quoted
from plyground.game.picture import Picture, Square

from .lines import cells_of

MAX_SIZE: Final = 20
SYMBOLS: Final = "XO"
_EMPTY: Final = "-"
_CELL: Final = re.compile(r"([a-z]) ?([0-9]{1,2})")
_SIDE: Final = re.compile(r"\s([XO])(?:\s+TO\s+(?:MOVE|PLAY)|'S\s+TURN)?[\s.]*\Z")
_NOT_A_ROW: Final = re.compile(r"\s*(?:A\s*B[A-Z\s]*|[-=]*\+[-=+]*)?\s*")
_ROW_LABEL: Final = re.compile(r"\s*\d+\s(?=[-XO._\s]*\Z)")
_ROW_END: Final = re.compile(r"[/\n]|\]\s*,\s*\[")
_AS_SYMBOLS: Final = str.maketrans("._123456789", _EMPTY * 11, "[]'\"")
_MOVE_NUMBER: Final = re.compile(r"(?<!\w)\d+[.)]")
_MOVE: Final = re.compile(r"[a-z]\d+|[^\s,;-]+", re.IGNORECASE)


def split_moves(text: str) -> list[str]:
    """The moves of a list, run together or not, with or without move numbers."""
    return _MOVE.findall(_MOVE_NUMBER.sub(" ", text))


@functools.cache
def cell_names(stride: int) -> tuple[str, ...]:
    """Each cell's name, such as "b2". No board has more rows than its stride."""
    letters = string.ascii_lowercase[:stride]
    return tuple(f"{letter}{row + 1}" for row in range(stride) for letter in letters)


class Grid(NamedTuple):
    """A board's size, and the bits that a row takes."""

    columns: int
    rows: int
    stride: int

    def normal_move(self, text: str) -> str:
        """A cell of this board, in lower case."""
        found = _CELL.fullmatch(text.lower())
        letters = string.ascii_lowercase[: self.columns]
        if found and found[1] in letters and 1 <= int(found[2]) <= self.rows:
            return f"{found[1]}{int(found[2])}"
        raise InvalidMoveError(f"{quoted(text)} is not a cell from a1 to {letters[-1]}{self.rows}")

    def read(self, text: str) -> tuple[int, int, int | None]:
        """X's bitboard, O's, and the side to move if the text ends with it."""
        text = text.partition(";")[0].upper().strip("\n")
        rows, turn = self._rows_of(text), None
        if (side := _SIDE.search(text)) and len("".join(rows)) != self.columns * self.rows:
            rows, turn = self._rows_of(text[: side.start()]), SYMBOLS.index(side[1])
        usage = f"write {self.rows} rows of {self.columns} cells as X, O or -, joined by /"
        stones = [0, 0]
        if len(rows) != self.rows:
            raise InvalidPositionError(f"the position has {len(rows)} rows; {usage}")
        for index, row in enumerate(rows):
            if len(row) != self.columns or row.strip(SYMBOLS + _EMPTY):
                raise InvalidPositionError(f"row {index + 1} is {quoted(row)}; {usage}")
            for cell, symbol in enumerate(row, index * self.stride):
                if symbol != _EMPTY:
                    stones[SYMBOLS.index(symbol)] |= 1 << cell
        return stones[0], stones[1], turn

    def _rows_of(self, text: str) -> list[str]:
        """A pasted board's rows: on lines, run together, ruled, labelled or in Python's lists."""
        rows = []
        for line in _ROW_END.split(text):
            if not _NOT_A_ROW.fullmatch(line):
                line = (
                    line[label.end() :]
                    if (label := _ROW_LABEL.match(line)) and len(line.split()) > self.columns
                    else line
                )
                cells = re.split("[|,]", line.translate(_AS_SYMBOLS))
                is_ruled = len(cells) in (self.columns, self.columns * self.rows) and len(cells) > 1
                rows.append("".join("".join(cell.split()) or _EMPTY * is_ruled for cell in cells))
        if len(rows) > self.rows:
            rows = [row for row in rows if len(row) <= self.columns or row.strip(_EMPTY)]
        if len(rows) == 1 and len(rows[0]) == self.columns * self.rows:
            return [rows[0][at : at + self.columns] for at in range(0, len(rows[0]), self.columns)]
        return rows

    def write(self, crosses: int, noughts: int) -> str:
        """The position as `read` takes it."""
        symbols = [_EMPTY] * (self.rows * self.stride)
        for symbol, stones in zip(SYMBOLS, (crosses, noughts), strict=True):
            for cell in cells_of(stones):
                symbols[cell] = symbol
        starts = range(0, len(symbols), self.stride)
        return "/".join("".join(symbols[start : start + self.columns]) for start in starts)

    def picture(self, crosses: int, noughts: int) -> Picture:
        """The board with row 1 on top."""

        def square(cell: int) -> Square:
            owner = 0 if crosses >> cell & 1 else 1 if noughts >> cell & 1 else None
            return Square(cell_names(self.stride)[cell], owner)

        starts = range(0, self.rows * self.stride, self.stride)
        return Picture(
            rows=[[square(start + column) for column in range(self.columns)] for start in starts],
            row_labels=[str(row + 1) for row in range(self.rows)],
            column_labels=list(string.ascii_lowercase[: self.columns]),
        )
