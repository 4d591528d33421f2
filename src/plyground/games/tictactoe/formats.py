"""Gomoku's own files: Piskvork's `.psq`, in which Gomocup publishes its games, and PlayOK's PGN."""

import re
import string
from collections.abc import Iterable, Iterator
from typing import Final

from plyground import PgnDialect
from plyground.game.errors import quoted
from plyground.records import Format, Record, RecordError, Source
from plyground.records.format import COMMENT, check_size, plain_spelling, read_each
from plyground.records.guessing import named_or_asked
from plyground.records.record import printable
from plyground.records.replay import checked_record

from .rules import GOMOKU_LENGTH, TicTacToe

_HEADER: Final = re.compile(
    r'^"?Piskvorky\s+(\d{1,3})x(\d{1,3})(?:\W+\d+:\d+\W+([01]))?', re.IGNORECASE | re.MULTILINE
)
_MOVE: Final = re.compile(r"(\d{1,3})\s*[,;\t]\s*(\d{1,3})(?:\s*[,;\t]\s*-?\d+)?")
_ERROR_CODE: Final = re.compile(r"-?\d")
# Gomocup adds the winner, of the two names, and the league.
_LEAGUE: Final = re.compile(r"([012]),\s*([^\W\d].*)")
_WINNERS: Final = {"0": 0, "1": 1, "2": -1}
_OTHER_RULES: Final = {"standard": "gomoku:standard", "renju": "renju", "caro": "caro"}
_OWN_LEAGUE: Final = "Freestyle"
_NO_ERROR: Final = "-1"
_NO_NAME: Final = "?"
# Under PlayOK's swap rule a player chooses a colour, and the other's turn is left blank.
_SWAP_WORDS: Final = re.compile(r"\b(?:white|black|swap2?)\b|--", re.IGNORECASE)

PLAYOK_PGN: Final = PgnDialect(respell=lambda text: _SWAP_WORDS.sub(" ", text))


def _games(lines: Iterable[str]) -> Iterator[list[str]]:
    held: list[str] = []
    size = 0
    for line in (plain_spelling(line).strip(',;"') for line in lines):
        if (opens := _HEADER.match(line)) and held:
            yield held
            held, size = [], 0
        if line and (opens or held) and not COMMENT.match(line):
            held.append(line)
            check_size(size := size + len(line))
    if held:
        yield held


def _cell(move: re.Match[str]) -> str:
    column, letters = int(move[1]), string.ascii_lowercase
    return f"{letters[column - 1]}{move[2]}" if 0 < column <= len(letters) else move[0]


def _parse(lines: list[str], source: Source) -> Record:
    header, *rest = lines
    moves: list[str] = []
    footer: list[str] = []
    for line in rest:
        if (move := _MOVE.fullmatch(line)) and footer:
            raise RecordError(f"move {len(moves) + 1}: {quoted(footer[0])} is not column,row,time")
        moves.append(_cell(move)) if move else footer.append(line)
    league = _LEAGUE.fullmatch(footer[-1]) if footer else None
    names = [
        line for line in footer[: len(footer) - bool(league)] if not _ERROR_CODE.fullmatch(line)
    ]
    if names and re.match(r"\d+,", names[0]):
        raise RecordError(f"move {len(moves) + 1}: {quoted(names[0])} is not column,row,time")
    size = _HEADER.match(header)
    assert size is not None
    name = f"gomoku:{size[1]}" if size[1] == size[2] else f"gomoku:{size[1]},{size[2]}"
    for word, rules in _OTHER_RULES.items():
        name = rules if league and league[2].lower().startswith(word) else name
    game, usual = named_or_asked(source, name)
    record = checked_record(game, usual, usual, moves)
    # The header's last number says which of the two names began.
    order = -1 if size[3] == "1" else 1
    if len(names) > 1 and set(names[:2]) != {_NO_NAME}:
        record.players = tuple(names[:2][::order])
    if league and record.result is None:
        record.result = order * _WINNERS[league[1]]
    return record


def _write(record: Record) -> str:
    start = record.start
    assert isinstance(start, TicTacToe)
    lines = [f"Piskvorky {start.columns}x{start.rows}, 0:0, 0"]
    for move in map(str, record.moves):
        lines.append(f"{string.ascii_lowercase.index(move[0]) + 1},{move[1:]},0")
    for name in record.players:
        # A name must not be taken for a move, a comment or a header.
        name = printable(name).strip() or _NO_NAME
        lines.append(f"'{name}'" if re.match(r"[-\d#%/]", name) or _HEADER.match(name) else name)
    lines.append(_NO_ERROR)
    if record.result is not None:
        lines.append(f"{1 if record.result > 0 else 2 if record.result else 0},{_OWN_LEAGUE}")
    return "".join(f"{line}\n" for line in lines)


def _objection(record: Record) -> str | None:
    if isinstance(record.start, TicTacToe) and record.start.length != GOMOKU_LENGTH:
        return f"a game of {record.game}"
    return "a game that starts from a position" if record.position else None


PSQ: Final = Format(
    "psq",
    (".psq",),
    lambda _, text: _HEADER.search(text) is not None,
    lambda source: read_each(lambda lines: _parse(lines, source), _games(source.lines())),
    lambda records: map(_write, records),
    (TicTacToe,),
    keeps_players=True,
    objection=_objection,
)
