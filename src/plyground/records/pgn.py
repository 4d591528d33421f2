"""PGN: chess's tags, comments and variations, around the moves of another game."""

import functools
import itertools
import logging
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Final, NamedTuple, TypeAlias

from plyground.game import InputError, State
from plyground.game.notation import read_position
from plyground.records.format import Format, Reading, RecordError, Source, check_size, read_each
from plyground.records.guessing import likeliest_game, named_or_asked
from plyground.records.pgn_dialect import UNFINISHED, dialect_of, read_result, write_result
from plyground.records.pgn_moves import first_legal_moves, is_chess, read_moves, write_moves
from plyground.records.record import TERMINATION, Record, printable

_Named: TypeAlias = tuple[str, State]

_TAG_LINE: Final = re.compile(r'^[ \t]*\[\s*\w+\s+["“]', re.MULTILINE)
# A bare quotation mark within a value is common enough to allow.
_TAG: Final = re.compile(r'\s*\[\s*(\w+)\s+["“]((?:\\.|[^\\])*?)["”]\s*\]')
_ESCAPED: Final = re.compile(r'\\(["”\\])')
# Moves with no tags are a move list, but for a variation, a long comment or PlayOK's points.
_MOVETEXT: Final = re.compile(
    r"\s*(?:\{[^}]*\}\s*)?1\."
    r"(?:[^\[]*?(?:\(\s*\d+\.|\{[^{}\n]*\n)|\s+\d\d?\s+\d\d?\s+2\.[-\d\sx./*]*\Z)"
)
# What follows a game's result with no move or bracket in it is a footer, or the next one's title.
_ENDED: Final = re.compile(r"(?<!\S)(\d\d?-\d\d?|1/2-1/2|½-½|\*)\s*\Z")
_PROSE: Final = re.compile(r"(?!.*\b[A-Za-z]\d)[^{}]*")
_UNKNOWN: Final = "?"
_UNKNOWN_DATE: Final = "????.??.??"
_LONGEST_COMMENT: Final = 200  # in lines
# Edax writes these where it knows no date.
_PLACEHOLDERS: Final = (_UNKNOWN, _UNKNOWN_DATE, "0.0.0", "255.0.0")
# These say how a game began or was set up, and leave it to the moves to say which game it is.
_CUSTOM: Final = "custom"
_NOT_GAMES: Final = ("", _UNKNOWN, "xot", "standard", "normal", "from position", _CUSTOM)
_PLAYOK_TYPE: Final = re.compile(r"60,(?P<gomoku>\d\d?)\b.*|(?P<morris>70,0)")
_OWN_TAGS: Final = ("Black", "White", "Result", "Variant", "SetUp", "FEN")
_USUAL_SPELLING: Final = {tag.lower(): tag for tag in (*_OWN_TAGS, "Event", "Site", "Date")}

log = logging.getLogger(__name__)


class _Game(NamedTuple):
    tags: dict[str, str]
    text: str
    is_last: bool = False


def _games(lines: Iterable[str]) -> Iterator[_Game]:
    """The tags and the text of each game. What stands above the first tag is a title."""
    tags: dict[str, str] = {}
    text: list[str] = []
    size = 0
    for line in lines:
        size += len(line)
        if "[" in line and (tag := _TAG.match(line)):
            while tag:
                name = _USUAL_SPELLING.get(tag[1].lower(), tag[1])
                # Edax writes two dates in a row.
                if text or (name in tags and (name != "Date" or name != next(reversed(tags)))):
                    yield _Game(tags, "".join(text))
                    tags, text, size = {}, [], 0
                tags.setdefault(name, _ESCAPED.sub(r"\1", tag[2]) if "\\" in tag[2] else tag[2])
                rest, tag = line[tag.end() :], _TAG.match(line, tag.end())
            line = rest
        elif line[0] == "[" and text and not _is_in_a_comment(text):
            # A tag that is cut short spoils its own game, and not the one above.
            yield _Game(tags, "".join(text))
            tags, text, size = {"Event": _UNKNOWN}, [], 0
        if tags and line and line[0] != "%" and not (line.isspace() or _is_footer(line, text)):
            text.append(line)
            check_size(size)
    yield _Game(tags, "".join(text), is_last=True)


def _is_footer(line: str, text: list[str]) -> bool:
    if not (text and line[0].isalpha() and _PROSE.fullmatch(line)):
        return False
    return bool(_ENDED.search(text[-1])) and not _is_in_a_comment(text)


def _is_in_a_comment(text: list[str]) -> bool:
    """Whether the last brace of these lines opens one."""
    braced = (line for line in reversed(text[-_LONGEST_COMMENT:]) if "{" in line or "}" in line)
    last = next(braced, "")
    return last.rfind("{") > last.rfind("}")


def _start(usual: State, tags: dict[str, str]) -> State:
    return read_position(usual, tags["FEN"]) if "FEN" in tags else usual


def _fit(game: _Game, usual: State) -> list[str]:
    try:
        moves = first_legal_moves(_start(usual, game.tags), game.text)
    except InputError:
        return []
    return [game.tags["FEN"], *moves] if "FEN" in game.tags else moves


def _variant(tags: dict[str, str]) -> str:
    """The game that the tags name, if they name one."""
    if kind := _PLAYOK_TYPE.fullmatch(tags.get("GameType", "")):
        return "morris" if kind["morris"] else f"gomoku:{kind['gomoku']}"
    return " ".join(tags.get("Variant", "").split())


def _parse(game: _Game, which: Callable[[_Game], _Named]) -> tuple[Record, bool]:
    """The game, and whether it has a result although its moves just stop."""
    tags, text, _ = game
    is_a_position = tags.keys() == {"FEN", "SetUp"}
    if not (text or is_a_position) or text.startswith("["):
        raise RecordError("it is truncated or damaged within its tags")
    name, usual = which(game)
    dialect = dialect_of(usual)
    record, ending = read_moves(name, usual, _start(usual, tags), text)
    stated = read_result(tags.get("Result", ending or UNFINISHED).strip(), usual)
    stops_short = stated is not None and record.result is None and ending is None
    if stated and abs(stated) == 1:
        # Programs disagree on which side 1-0 names, so the board counts where it shows a result.
        is_forfeit = tags.get(TERMINATION, "normal").lower() != "normal"
        if record.result and (stated * record.result > 0 or not is_forfeit):
            stated = None
        elif "flyordie" in tags.get("Site", "") and dialect.sides[0] == "Black":
            stated = -stated
    if stated is not None:
        record.result = stated
    names = [tags.get(side, _UNKNOWN) for side in dialect.sides]
    if names != [_UNKNOWN, _UNKNOWN]:
        record.players = tuple("" if name == _UNKNOWN else name for name in names)
    record.tags = {
        name: value
        for name, value in tags.items()
        if value not in _PLACEHOLDERS and name not in _OWN_TAGS
    }
    return record, stops_short


def _write(record: Record) -> str:
    dialect = dialect_of(record.start)
    result = write_result(record.result, record.start)
    names = (name or _UNKNOWN for name in (*record.players, "", ""))
    # The standard asks for these seven first.
    tags = {"Event": _UNKNOWN, "Site": _UNKNOWN, "Date": _UNKNOWN_DATE, "Round": _UNKNOWN}
    tags |= dict(zip(dialect.sides, names, strict=False)) | {"Result": result}
    for name, value in record.tags.items():
        if name not in _OWN_TAGS and re.fullmatch(r"\w+", name):
            tags[name] = value
    if dialect.variant != "":
        tags["Variant"] = dialect.variant or record.game
    if record.position:
        tags |= {"SetUp": "1", "FEN": dialect.write_fen(record.start)}
    header = "".join(f'[{name} "{_escape(value)}"]\n' for name, value in tags.items())
    return f"{header}\n{write_moves(record, dialect.spell, result)}\n\n"


def _escape(value: str) -> str:
    return printable(value).replace("\\", "\\\\").replace('"', '\\"').replace("”", "\\”")


def _read(source: Source, first_lines: Iterable[str] = ()) -> Reading:
    # Many programs write no result after the moves, so a resigned game looks like a cut one.
    stopped_short: set[bool] = set()
    unnamed: _Named | None = None

    def which(game: _Game) -> _Named:
        nonlocal unnamed
        if (variant := _variant(game.tags)).lower() not in _NOT_GAMES:
            return named_or_asked(source, variant)
        if unnamed is None:
            if is_chess(game.text):
                raise RecordError("it is a game of chess, which is not built in")
            unnamed = likeliest_game(source, functools.partial(_fit, game))
            if variant.lower() == _CUSTOM and len(source.candidates) > 1:
                log.warning("The file has rules of its own, and is read as %s.", unnamed[0])
        return unnamed

    def parse(game: _Game) -> Record:
        if game.is_last and re.fullmatch(r"\s[A-Za-z]", game.text[-2:]):
            raise RecordError("it is truncated within a move")
        record, stops_short = _parse(game, which)
        is_cut = stopped_short == {False} or not (stopped_short or game.text.endswith("\n"))
        if stops_short and game.is_last and is_cut:
            raise RecordError("it looks truncated; if it ends there, add its result to its moves")
        stopped_short.add(stops_short)
        return record

    return read_each(parse, _games(itertools.chain(first_lines, source.lines())))


def _recognises(_: bytes, text: str) -> bool:
    # A comment in GGF or SGF may have a line that looks like a tag.
    tag = _TAG_LINE.search(text)
    return tag is not None and "(;" not in text[: tag.start()]


PGN: Final = Format(
    "pgn",
    (".pgn",),
    _recognises,
    _read,
    lambda records: map(_write, records),
    keeps_players=True,
    keeps_variations=True,
)
MOVETEXT: Final = Format(
    "movetext",
    (),
    lambda _, text: _MOVETEXT.match(text) is not None,
    lambda source: _read(source, [f'[Event "{_UNKNOWN}"]\n']),
    has_signature=False,
)
