"""What only Edax's `save` writes: the binary `.edx`, and diagrams in EPS and SVG."""

import functools
import re
import struct
from collections.abc import Iterable
from typing import Final

from plyground.records import Format, Record, RecordError, Source
from plyground.records.format import Reading, check_size, read_each
from plyground.records.replay import checked_record

from ..bitboards import SQUARES, WIDTH, bit
from ..notation import BLACK, MOVE_NAMES, WHITE
from ..rules import USUAL_NAME, Reversi

# The mover's discs and the other's, a date, two names, the moves, the side to move, and a hash.
_GAME: Final = struct.Struct("<2q8x32s32s60sB11x")
_NO_MOVE: Final = SQUARES + 1
_NO_NAME: Final = "?"
_DIAGRAM: Final = re.compile(r"%%Creator: Edax|<desc>Othello Game</desc>")
_EPS_DISC: Final = re.compile(r"\s*(\(\d+\) )?([A-H][1-8]) (?:disc|move)_(black|white)\s*")
_SVG_DISC: Final = re.compile(r'\s*<circle cx="(\d{2,3})" cy="(\d{2,3})" ( ?)r="17" fill="(\w+)"')
_SVG_FIRST_CENTRE, _SVG_SQUARE = 80, 40
_LAST_WORDS: Final = ("grestore", "</svg>")


def _is_binary_game(head: bytes, _: str) -> bool:
    if len(head) < _GAME.size or b"\0" not in head:
        return False
    mine, theirs, _, _, squares, turn = _GAME.unpack_from(head)
    return (
        bool(mine | theirs)
        and not mine & theirs
        and turn <= WHITE
        and max(squares) <= _NO_MOVE
        and len(set(played := squares.rstrip(bytes([_NO_MOVE])))) == len(played)
    )


def _parse_binary(entry: bytes) -> Record:
    if len(entry) < _GAME.size or not _is_binary_game(entry, ""):
        raise RecordError("it is truncated or damaged")
    mine, theirs, *fields, squares, turn = _GAME.unpack(entry)
    moves = [MOVE_NAMES[square] for square in squares if square != _NO_MOVE]
    record = checked_record(USUAL_NAME, Reversi(), Reversi(mine, theirs, turn), moves)
    names = tuple(field.partition(b"\0")[0].decode(errors="replace") for field in fields)
    record.players = () if set(names) == {_NO_NAME} else names
    return record


def _read_binary(source: Source) -> Reading:
    return read_each(_parse_binary, iter(functools.partial(source.stream.read, _GAME.size), b""))


def _parse_diagram(lines: Iterable[str]) -> Record:
    """The game in a diagram, which has the first discs and a numbered disc for each move."""
    discs, moves, colours, size, last = [0, 0], [], [], 0, ""
    for line in lines:
        check_size(size := size + len(line))
        last = line.strip() or last
        if eps := _EPS_DISC.fullmatch(line):
            is_move, square, colour = bool(eps[1]), MOVE_NAMES.index(eps[2].lower()), eps[3]
        elif svg := _SVG_DISC.match(line):
            column, row = (
                (int(at) - _SVG_FIRST_CENTRE) // _SVG_SQUARE % WIDTH for at in svg.group(1, 2)
            )
            # Nothing but a second space tells a first disc from a move.
            is_move, square, colour = not svg[3], WIDTH * row + column, svg[4]
        else:
            continue
        side = BLACK if colour == "black" else WHITE
        if is_move:
            moves.append(MOVE_NAMES[square])
            colours.append(side)
        else:
            discs[side] |= bit(square)
    if last not in _LAST_WORDS or discs[BLACK] & discs[WHITE]:
        raise RecordError("it is truncated or damaged")
    start = Reversi.from_discs(discs[BLACK], discs[WHITE], colours[0] if colours else BLACK)
    if not moves and start != Reversi():
        raise RecordError("a diagram with no moves does not say whose turn it is")
    return checked_record(USUAL_NAME, Reversi(), start, moves)


EDX: Final = Format(
    "edx", (), _is_binary_game, _read_binary, None, (Reversi,), keeps_players=True, is_binary=True
)
DIAGRAM: Final = Format(
    "diagram",
    (),
    lambda _, text: _DIAGRAM.search(text) is not None and text.lstrip().startswith(("%!", "<")),
    lambda source: read_each(_parse_diagram, [source.lines()]),
    None,
    (Reversi,),
)
