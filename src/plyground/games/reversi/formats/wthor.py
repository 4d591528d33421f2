"""WTHOR, the database of the Fédération Française d'Othello: games, players and tournaments."""

import logging
import struct
from collections.abc import Iterator
from typing import Final, NamedTuple

from plyground.records import Format, Record, RecordError, Source
from plyground.records.format import Reading, read_each
from plyground.records.replay import replay

from ..bitboards import SQUARES, WIDTH
from ..notation import MOVE_NAMES
from ..rules import USUAL_NAME, Reversi

_HEADER: Final = struct.Struct("<4BIHHBBBx")
_GAME: Final = struct.Struct("<3H2B60s")
_PLAYERS, _PLAYER_BYTES = "WTHOR.JOU", 20
_TOURNAMENTS, _TOURNAMENT_BYTES = "WTHOR.TRN", 26
_CENTURIES: Final = (19, 20, 21)
_DEPTH_IF_UNSTATED: Final = 22
_START: Final = Reversi()
# A move is ten times its row plus its column, both from 1.
_SQUARES: Final = {10 * (at // WIDTH + 1) + at % WIDTH + 1: at for at in range(SQUARES)}
_MOVES: Final = [MOVE_NAMES[_SQUARES[c]] if c in _SQUARES else f"code {c}" for c in range(256)]

log = logging.getLogger(__name__)


class _Header(NamedTuple):
    century: int
    year_made: int
    month: int
    day: int
    games: int
    names: int
    year: int
    size: int
    is_puzzles: int
    depth: int  # with this many empty squares, each game's theoretical score was worked out


class _Names(dict[int, str]):
    """The names of players or tournaments. A number stands in for one that is not listed."""

    def __missing__(self, number: int) -> str:
        return f"#{number}"


def _recognises(head: bytes, _: str) -> bool:
    return len(head) > 2 and head[0] in _CENTURIES and head[1] < 100 and head[2] <= 12


def _names(source: Source, file: str, width: int) -> _Names:
    content = source.beside(file)
    if content is None:
        log.warning("%s is not beside the games, so numbers stand in for its names.", file)
        return _Names()
    starts = range(_HEADER.size, len(content) - width + 1, width)
    fields = (content[at : at + width].partition(b"\0")[0] for at in starts)
    return _Names(enumerate(field.decode("latin-1").strip() for field in fields))


def _read_header(source: Source) -> _Header:
    content = source.stream.read(_HEADER.size)
    if len(content) < _HEADER.size:
        raise RecordError("it is truncated within its header")
    header = _Header(*_HEADER.unpack(content))
    if header.is_puzzles:
        raise RecordError("WTHOR's files of puzzles are not supported")
    if header.names and not header.games:
        raise RecordError("it lists names and no games; give the .wtb file beside it")
    if header.size not in (0, WIDTH):
        raise RecordError(f"a board of size {header.size} is not supported")
    return header


def _entries(source: Source, games: int) -> Iterator[bytes]:
    for done in range(games):
        entry = source.stream.read(_GAME.size)
        if len(entry) < _GAME.size:
            raise RecordError(f"it is truncated after {done:,} of its {games:,} games")
        yield entry
    if len(source.stream.read(_GAME.size)) == _GAME.size:
        raise RecordError(f"it holds more than the {games:,} games that its header counts")


def _read(source: Source) -> Reading:
    header = _read_header(source)
    players = _names(source, _PLAYERS, _PLAYER_BYTES)
    events = _names(source, _TOURNAMENTS, _TOURNAMENT_BYTES)
    year, depth = str(header.year), str(header.depth or _DEPTH_IF_UNSTATED)

    def parse(entry: bytes) -> Record:
        event, black, white, discs, perfect_discs, codes = _GAME.unpack(entry)
        codes = codes.rstrip(b"\0")
        moves, _ = replay(_START, [_MOVES[code] for code in codes])
        if (most := max(discs, perfect_discs)) > SQUARES:
            raise RecordError(f"its score of {most} discs is impossible")
        tags = {
            "Event": events[event],
            "Date": year,
            "TheoreticalResult": f"{perfect_discs}-{SQUARES - perfect_discs}",
            "TheoreticalDepth": depth,
        }
        names = (players[black], players[white])
        return Record(USUAL_NAME, _START, moves, None, names, 2 * discs - SQUARES, tags)

    return read_each(parse, _entries(source, header.games))


WTHOR: Final = Format(
    "wthor", (".wtb",), _recognises, _read, None, (Reversi,), keeps_players=True, is_binary=True
)
