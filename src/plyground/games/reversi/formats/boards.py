"""Positions: OBF with one on each line, and boards that are pasted row by row."""

import math
import re
from collections.abc import Iterable, Iterator
from typing import Final

from plyground.records import Format
from plyground.records.format import plain_spelling
from plyground.records.guessing import SQUARE
from plyground.records.list_lines import AFTER_POSITION
from plyground.records.move_lists import read_lists

from ..rules import NAMES, STARTS, Reversi

_SYMBOL: Final = "[-.XO*BW]"
# Terminals mark the legal moves and the last move, and some draw the discs.
_PLAIN: Final = str.maketrans("●○+·_0", "XO---O", "()[]|")
_ROW: Final = re.compile(
    rf"(?:[1-8]\s*)?((?:{_SYMBOL} {{0,3}}){{3,7}}{_SYMBOL})(?:\s*[1-8]\b|\s\s|\s*$)", re.IGNORECASE
)
_ONE_LINE: Final = re.compile(
    rf"(?:BO)?\[?(?:[468] )?(?=.*[XOW])((?:{_SYMBOL}[\s/,]*){{16,70}}+)(?![-.#])", re.IGNORECASE
)
_SIDE: Final = re.compile(
    r"\b(black|white|[xo])\b.{0,6}?(?:to (?:move|play)|turn)|\*(?=.{0,6}to (?:move|play))"
    r"|(?:move|turn|play)\W+(black|white|[xo])\b|^(black|white|[xo*])\W*$",
    re.IGNORECASE,
)
_RULE: Final = re.compile(r"\+[-+]*\+|-{9,}")
_CAPTION: Final = re.compile(
    r"\W*a\W*b\W*c\W*d|.*\b(last|legal|valid|possible|available|best) moves?\b", re.IGNORECASE
)


def _bare(line: str) -> str:
    return plain_spelling(line).replace("\t", " ").strip(' ",;')


def _row(line: str) -> str | None:
    row = None if _RULE.fullmatch(line) else _ROW.match(line.translate(_PLAIN).strip())
    return row[1].replace(" ", "") if row else None


def _one_line(line: str) -> str | None:
    """The symbols of a position on one line."""
    found = _ONE_LINE.match(line)
    return found and re.sub(r"[\s/,]", "", found[1])


def _side(line: str) -> str | None:
    side = _SIDE.search(line)
    return side and (side[1] or side[2] or side[3] or "X")[0]


def _boards_on_one_line(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The numbered lines as a move list, with each board on one line under its game's name."""
    rows: list[str] = []
    side: str | None = None
    first = size = 0

    def named(number: int, squares: str, text: str) -> Iterator[tuple[int, str]]:
        nonlocal size
        if size != (size := min(STARTS, key=lambda each: abs(each * each - len(squares)))):
            yield number, f"# game: {NAMES[size]}"
        yield number, text

    def drawn() -> Iterator[tuple[int, str]]:
        nonlocal rows, side
        squares, text = "".join(rows), f"{''.join(rows)} {side or ''} {AFTER_POSITION}"
        rows, side = [], None
        return named(first, squares, text)

    for number, line in enumerate(map(_bare, lines), 1):
        row, whole = _row(line), _one_line(line)
        is_full = bool(rows) and len(rows) == len(rows[0])
        has_moves = SQUARE.search(line) and not (row or _side(line) or _CAPTION.match(line))
        if rows and (whole or has_moves or (row and is_full)):
            yield from drawn()
        first = first if rows else number
        if whole == line and (width := math.isqrt(len(line))) ** 2 == len(line):
            # FFO's files have the side to move on the next line.
            rows = [line[at : at + width] for at in range(0, len(line), width)]
        elif whole:
            yield from named(number, whole, line)
        elif row or _side(line):
            rows, side = [*rows, *filter(None, [row])], side or _side(line)
        elif not (_CAPTION.match(line) or _RULE.fullmatch(line)):
            yield number, line
        if side and rows and len(rows) == len(rows[0]):
            yield from drawn()
    if rows:
        yield from drawn()


def _recognises(_: bytes, text: str) -> bool:
    lines = list(map(_bare, text.splitlines()))
    rows = [row for row in map(_row, lines) if row]
    has_grid = len(rows) >= min(STARTS) and bool("".join(rows).strip("-."))
    return "# game:" not in text and (has_grid or any(map(_one_line, lines)))


OBF: Final = Format(
    "obf",
    (".obf",),
    _recognises,
    lambda source: read_lists(source, _boards_on_one_line(source.lines())),
    lambda records: (f"{record.board().position()};\n" for record in records),
    (Reversi,),
    has_signature=False,
)
