"""PGN as Reversi players use it: chess's tags, comments and variations around Reversi's moves."""

import re
from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple

from plyground.game.errors import quoted
from plyground.games.reversi.formats.pgn_moves import read_moves, write_moves
from plyground.games.reversi.rules import Reversi
from plyground.games.reversi.variants import NAMES, STARTS_BY_NAME, USUAL_NAME
from plyground.records import Format, Record, RecordError, Source
from plyground.records.format import Reading, check_size, read_each
from plyground.records.record import printable

_TAG_LINE: Final = re.compile(r'^[ \t]*\[\s*\w+\s+["“]', re.MULTILINE)
# A bare quotation mark within a value is common enough to allow.
_TAG: Final = re.compile(r'\s*\[\s*(\w+)\s+["“]((?:\\.|[^\\])*?)["”]\s*\]')
_ESCAPED: Final = re.compile(r'\\(["”\\])')
_SCORE: Final = re.compile(r"(\d{1,2})\s*[-:]\s*(\d{1,2})")
_UNKNOWN: Final = "?"
_DRAW: Final = "1/2-1/2"
_OWN_TAGS: Final = ("Black", "White", "Result", "Variant", "SetUp", "FEN")
_USUAL_SPELLING: Final = {tag.lower(): tag for tag in (*_OWN_TAGS, "Event", "Site", "Date")}


class _Game(NamedTuple):
    tags: dict[str, str]
    text: str
    is_last: bool = False


def _games(lines: Iterable[str]) -> Iterator[_Game]:
    """What stands above the first tag is a title."""
    tags: dict[str, str] = {}
    text: list[str] = []
    size = 0
    for line in lines:
        size += len(line)
        if "[" in line and (tag := _TAG.match(line)):
            while tag:
                name = _USUAL_SPELLING.get(tag[1].lower(), tag[1])
                if text or name in tags:
                    yield _Game(tags, "".join(text))
                    tags, text, size = {}, [], 0
                tags[name] = _ESCAPED.sub(r"\1", tag[2]) if "\\" in tag[2] else tag[2]
                rest, tag = line[tag.end() :], _TAG.match(line, tag.end())
            line = rest
        elif line[0] == "[" and text and "".join(text).count("{") <= "".join(text).count("}"):
            # A tag that is cut short spoils its own game, and not the one above.
            yield _Game(tags, "".join(text))
            tags, text, size = {"Event": _UNKNOWN}, [], 0
        if tags and line and line[0] != "%" and not line.isspace():
            text.append(line)
            check_size(size)
    yield _Game(tags, "".join(text), is_last=True)


def _parse(tags: dict[str, str], text: str) -> tuple[Record, bool]:
    """The game, and whether it has a result although its moves just stop."""
    if not text or text.startswith("["):
        raise RecordError("it is truncated or damaged within its tags")
    variant = tags.pop("Variant", USUAL_NAME)
    usual = STARTS_BY_NAME.get(variant.strip().lower())
    if usual is None:
        raise RecordError(f"it is a game of {quoted(variant)}")
    tags.pop("SetUp", None)
    start = usual.from_text(tags.pop("FEN")) if "FEN" in tags else usual
    record, ending = read_moves(NAMES[usual.SIZE], usual, start, text)
    stated = _margin(tags.pop("Result", ending or "*").strip(), usual.MAX_UTILITY)
    stops_short = stated is not None and record.result is None and ending is None
    is_only_a_winner = stated is not None and abs(stated) == 1
    if stated is not None and not (is_only_a_winner and stated * (record.result or 0) > 0):
        record.result = stated
    names = [tags.pop(colour, _UNKNOWN) for colour in ("Black", "White")]
    if names != [_UNKNOWN, _UNKNOWN]:
        record.players = tuple("" if name == _UNKNOWN else name for name in names)
    record.tags = {name: value for name, value in tags.items() if value != _UNKNOWN}
    return record, stops_short


def _margin(result: str, squares: int) -> int | None:
    """Black's lead, with empty squares given to the winner. 1-0 and 0-1 say only who won."""
    score = _SCORE.fullmatch(result)
    if score is None:
        return 0 if result == _DRAW else None
    black, white = int(score[1]), int(score[2])
    if black + white <= 1 or black == white:
        return black - white
    return squares - 2 * white if black > white else 2 * black - squares


def _result(margin: float | None, squares: int) -> str:
    if margin is None:
        return "*"
    if margin % 2 or abs(margin) > squares:
        return "1-0" if margin > 0 else "0-1"
    return f"{(squares + margin) / 2:.0f}-{(squares - margin) / 2:.0f}"


def _write(record: Record) -> str:
    assert isinstance(record.start, Reversi)
    result = _result(record.result, record.start.MAX_UTILITY)
    black, white = (*record.players, "", "")[:2]
    tags = {"Event": record.tags.get("Event", _UNKNOWN), "Date": record.tags.get("Date", _UNKNOWN)}
    tags |= {"Black": black or _UNKNOWN, "White": white or _UNKNOWN, "Result": result}
    for name, value in record.tags.items():
        if name not in _OWN_TAGS and re.fullmatch(r"\w+", name):
            tags[name] = value
    if record.game != USUAL_NAME:
        tags["Variant"] = record.game
    if record.position:
        tags |= {"SetUp": "1", "FEN": record.position}
    header = "".join(f'[{name} "{_escape(value)}"]\n' for name, value in tags.items())
    return f"{header}\n{write_moves(record, result)}\n\n"


def _escape(value: str) -> str:
    return printable(value).replace("\\", "\\\\").replace('"', '\\"').replace("”", "\\”")


def _read(source: Source) -> Reading:
    # Many programs write no result after the moves, so a resigned game looks like a cut one.
    stopped_short: set[bool] = set()

    def parse(game: _Game) -> Record:
        if game.is_last and re.fullmatch(r"\s[A-Ha-h]", game.text[-2:]):
            raise RecordError("it is truncated within a move")
        record, stops_short = _parse(game.tags, game.text)
        is_cut = stopped_short == {False} or not (stopped_short or game.text.endswith("\n"))
        if stops_short and game.is_last and is_cut:
            raise RecordError("it looks truncated; if it ends there, add its result to its moves")
        stopped_short.add(stops_short)
        return record

    return read_each(parse, _games(source.lines()))


def _recognises(_: bytes, text: str) -> bool:
    # A comment in GGF may have a line that looks like a tag.
    tag = _TAG_LINE.search(text)
    return tag is not None and "(;GM[" not in text[: tag.start()]


PGN: Final = Format(
    "pgn",
    (".pgn",),
    _recognises,
    _read,
    lambda records: map(_write, records),
    (Reversi,),
    keeps_variations=True,
)
