"""Positions: OBF with one on each line, and boards that are pasted row by row."""

import re
from collections.abc import Iterable, Iterator
from typing import Final

from plyground.games.reversi.rules import Reversi
from plyground.games.reversi.variants import NAMES, STARTS
from plyground.records import Format, Record, RecordError
from plyground.records.format import COMMENT, plain_spelling, read_each
from plyground.records.replay import checked_record

_SYMBOL: Final = "[-.XO*BW]"
# Terminals mark the legal moves and the last move, and some draw the discs.
_PLAIN: Final = str.maketrans("●○+·_0", "XO---O", "()[]|")
# A line with this share of such symbols is a position, even if it is damaged.
_MOSTLY: Final = 0.75
_ROW: Final = re.compile(
    rf"(?:[1-8]\s*)?((?:{_SYMBOL} {{0,3}}){{3,7}}{_SYMBOL})(?:\s*[1-8]\b|\s\s|\s*$)", re.IGNORECASE
)
_SIDE: Final = re.compile(
    r"\b(black|white|[xo])\b.{0,6}?(?:to (?:move|play)|turn)|\*(?=.{0,6}to (?:move|play))"
    r"|(?:move|turn|play)\W+(black|white|[xo])\b|^(black|white|[xo*])\W*$",
    re.IGNORECASE,
)
_RULE: Final = re.compile(r"\+[-+]*\+|-{9,}")


def _bare(line: str) -> str:
    return plain_spelling(line).replace("\t", " ").strip(' ",;')


def _row(line: str) -> str | None:
    row = None if _RULE.fullmatch(line) else _ROW.match(line.translate(_PLAIN).strip())
    return row[1].replace(" ", "") if row else None


def _one_line(line: str) -> str | None:
    """The symbols of a whole position on one line, without the comment after its semicolon."""
    symbols = re.sub(r"[\s/,]", "", line.partition(";")[0]).upper()
    count = len(re.findall(_SYMBOL, symbols))
    is_position = count >= max(min(STARTS) ** 2, _MOSTLY * len(symbols)) and "|" not in symbols
    return symbols if is_position and re.search("[XOW]", symbols) else None


def _side(line: str) -> str | None:
    side = _SIDE.search(line)
    return side and (side[1] or side[2] or side[3] or "X")[0]


def _positions(lines: Iterable[str]) -> Iterator[tuple[str, str | None]]:
    """The squares of each board, and the side to move. Any other line is a title or a label."""
    rows: list[str] = []
    side: str | None = None
    for line in map(_bare, lines):
        if COMMENT.match(line):
            continue
        row, whole = _row(line), _one_line(line)
        is_full = bool(rows) and len(rows) == len(rows[0])
        if rows and (whole or (row and is_full)):
            yield "".join(rows), side
            rows, side = [], None
        if whole:
            yield whole, ""
            continue
        if row:
            rows.append(row)
        side = side or _side(line)
        if side and rows and len(rows) == len(rows[0]):
            yield "".join(rows), side
            rows, side = [], None
    if rows:
        yield "".join(rows), side


def _parse(position: tuple[str, str | None]) -> Record:
    squares, side = position
    size = min(STARTS, key=lambda size: abs(size * size - len(squares)))
    if side is None and len(squares) == size * size:
        raise RecordError('it does not say whose turn it is; add a line such as "Black to move"')
    usual = STARTS[size]
    return checked_record(NAMES[size], usual, usual.from_text(f"{squares} {side or ''}"), [])


def _recognises(_: bytes, text: str) -> bool:
    lines = list(map(_bare, text.splitlines()))
    rows = [row for row in map(_row, lines) if row]
    has_grid = len(rows) >= min(STARTS) and bool("".join(rows).strip("-."))
    return has_grid or any(map(_one_line, lines))


OBF: Final = Format(
    "obf",
    (".obf",),
    _recognises,
    lambda source: read_each(_parse, _positions(source.lines())),
    lambda records: (f"{record.board().position()};\n" for record in records),
    (Reversi,),
)
