"""GGF, the Generic Game Format of the Generic Game Server and of NBoard."""

import re
import time
from collections.abc import Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import Final

from plyground.game import Move
from plyground.game.errors import quoted
from plyground.records import Format, Record, RecordError
from plyground.records.format import check_size, read_each
from plyground.records.record import RESIGNATION, TERMINATION, TIME_FORFEIT
from plyground.records.replay import checked_record, replay
from plyground.records.sgf import COLOURS as COLOURS
from plyground.records.sgf import check_colours

from ..rules import NAMES, Reversi, start_of_size

_OPENING: Final = re.compile(r"\(;(?=\s*[A-Za-z]{1,2}\[)")
_BEFORE_OPENING: Final = re.compile(f"(?={_OPENING.pattern})")
_CUT_OPENING: Final = re.compile(r"\((;\w*\s*)?\Z")
_CLOSING: Final = re.compile(r"\]\s*;\)")
_PROPERTY: Final = re.compile(r"([A-Za-z]{1,20}+)\[([^\]\\]*+(?:\\.[^\]\\]*+)*+)\]|(\S)", re.DOTALL)
# The format has no escapes, and NBoard ends a value at any `]`. So what would end a value or a
# game, or what a terminal would obey, is written as its code. SGF's escapes are read too.
_TO_ESCAPE: Final = re.compile(r"[\]\\\x00-\x09\x0b-\x1f\x7f-\x9f]|(?<=\();|(?<=;)\)")
_ESCAPED: Final = re.compile(r"\\(?:([\]\\;)])|x([0-9a-f]{2}))")
_TYPE: Final = re.compile(r"s?(\d+)([a-z\d]*)")
_RESULT: Final = re.compile(r"([-+]?\d{1,3}(?:\.\d+)?)(?::(\w))?")
_MOMENT: Final = re.compile(r"(\d{4}[-.]\d\d[-.]\d\d)[_ ](\d\d:\d\d:\d\d)(?:[. ](\w+))?")
_MOMENT_TAGS: Final = ("Date", "Time", "TimeZone")
_SECONDS_SINCE_1970: Final = re.compile("[0-9]{9,10}")
# With a pass before every move.
_MOST_PLIES: Final = 2 * Reversi.SIZE**2
_UNFINISHED: Final = -127
_ENDINGS: Final = {"r": RESIGNATION, "t": TIME_FORFEIT, "s": "agreement"}
_TAGS: Final = {
    "PC": "Site",
    "DT": "Date",
    "RB": "BlackElo",
    "RW": "WhiteElo",
    "TI": "Clock",
    "TB": "BlackClock",
    "TW": "WhiteClock",
    "TY": "MatchType",
    "KB": "BlackKomiMove",
    "KW": "WhiteKomiMove",
    "KM": "Komi",
}
_NUMBER: Final = r"-?\d+(\.\d+)?"
_CLOCK: Final = r"[\d:.]+(/[\d:.]*){0,2}"
# NBoard refuses a whole game for one of these in another shape, so such a tag is left out.
_SHAPES: Final = (
    dict.fromkeys(("RB", "RW", "KM"), _NUMBER)
    | dict.fromkeys(("TI", "TB", "TW"), _CLOCK)
    | dict.fromkeys(("KB", "KW"), r"(?i:[a-h][1-8]|pa(ss)?)(/[-+\d.:]*){0,2}")
    | {"TY": r"s?[468][kbw]?(r\d+)?"}
)


def properties(text: str) -> list[tuple[str, str]]:
    """The names and the raw values of one game, in order."""
    opening, closing = _OPENING.search(text), _CLOSING.search(text)
    if closing is None:
        raise RecordError("it is truncated: a game in GGF ends with ;)")
    if opening is None:
        raise RecordError("its start is missing: a game in GGF begins with (;GM[")
    found = _PROPERTY.findall(text, opening.end(), closing.start() + 1)
    if stray := "".join([rest for _, _, rest in found]):
        raise RecordError(f"it has {quoted(stray)} outside any property")
    return [(name.upper(), value) for name, value, _ in found]


def _unescape(value: str) -> str:
    if "\\" not in value:
        return value
    return _ESCAPED.sub(lambda escape: escape[1] or chr(int(escape[2], 16)), value)


def parse_game(text: str) -> Record:
    """The record of one game. The scores and times of its moves are not kept."""
    facts: dict[str, str] = {}
    moves: list[Move] = []
    colours: list[str] = []
    comments: dict[int, list[str]] = {}
    for name, value in properties(text):
        if name in COLOURS:
            moves.append(value.partition("/")[0].strip())
            colours.append(name)
        elif name in ("C", "CO"):
            comments.setdefault(min(len(moves), _MOST_PLIES), []).append(_unescape(value))
        else:
            facts[name] = _unescape(value)
    usual, start = _starts(facts)
    record = checked_record(NAMES[start.SIZE], usual, start, moves)
    check_colours(start, tuple(record.moves), moves, colours)
    if "PB" in facts or "PW" in facts:
        record.players = (facts.get("PB", ""), facts.get("PW", ""))
    if facts.get("TY") == str(start.SIZE):
        del facts["TY"]
    record.tags = {tag: facts[name] for name, tag in _TAGS.items() if facts.get(name)}
    record.tags |= _moment(facts.get("DT", ""))
    # Edax writes -127 for an unfinished game, and otherwise the lead of whoever began.
    stated = _RESULT.fullmatch(facts.get("RE", "").strip().lower())
    is_from_edax = facts.get("PC") == "Edax" and facts.get("GM") == "othello"
    if stated and not is_from_edax and float(stated[1]) != _UNFINISHED:
        margin = float(stated[1])
        record.result = int(margin) if margin.is_integer() else margin
        if stated[2] in _ENDINGS:
            record.tags[TERMINATION] = _ENDINGS[stated[2]]
    for count, remarks in comments.items():
        record.comments[tuple(replay(start, moves[:count])[0])] = "\n".join(remarks)
    return record


def _moment(text: str) -> dict[str, str]:
    """PGN's tags for a `DT`. The server's oldest games count seconds since 1970."""
    if _SECONDS_SINCE_1970.fullmatch(text):
        text = time.strftime("%Y.%m.%d_%H:%M:%S.UTC", time.gmtime(int(text)))
    if (found := _MOMENT.fullmatch(text)) is None:
        return {}
    parts = (found[1].replace("-", "."), found[2], found[3])
    return {tag: part for tag, part in zip(_MOMENT_TAGS, parts, strict=True) if part}


def _starts(facts: dict[str, str]) -> tuple[Reversi, Reversi]:
    """The usual first position on the game's board, and the game's own."""
    if facts.get("GM", "Othello").strip().lower() not in ("othello", "reversi"):
        raise RecordError(f"it is a game of {quoted(facts['GM'])}")
    kind = _TYPE.fullmatch(facts.get("TY", "").strip().lower())
    if kind and "a" in kind[2]:
        raise RecordError("it is anti-Reversi, in which fewer discs win; that is not supported")
    size, *rows = facts.get("BO", "").split() or [kind[1] if kind else str(Reversi.SIZE)]
    usual = start_of_size(size)
    # Reading a board takes longer than all the rest, and nearly every game has the usual one.
    is_usual = not rows or "".join(rows) == _USUAL_BOARDS.get(usual.SIZE)
    return usual, usual if is_usual else usual.from_text(" ".join(rows))


def _board(state: Reversi) -> str:
    return state.position_text().replace("X", "*")


_USUAL_BOARDS: Final = {Reversi.SIZE: _board(Reversi()).replace(" ", "")}


def _games(lines: Iterable[str]) -> Iterator[str]:
    held: list[str] = []
    size = 0
    for line in lines:
        for part in _BEFORE_OPENING.split(line) if "(;" in line else (line,):
            if opens := _OPENING.match(part):
                if held:
                    yield "".join(held)
                held, size = [], 0
            # Text between games is skipped, unless it is a piece of one.
            if opens or held or _CLOSING.search(part) or _CUT_OPENING.search(part):
                held.append(part)
                check_size(size := size + len(part))
                if ";)" in part and _CLOSING.search("".join(held[-2:])):
                    yield "".join(held)
                    held, size = [], 0
    if held:
        yield "".join(held)


def write_game(record: Record, seconds: Mapping[int, float] = MappingProxyType({})) -> str:
    """The main line, with only the properties that every reader knows.

    `seconds` has the time that some moves took, by their numbers from 1.
    """
    start = record.start
    assert isinstance(start, Reversi)
    tags = {"Site": record.tags.get("Event", "")} | record.tags
    facts = {"GM": "Othello"} | dict(zip(("PB", "PW"), record.players, strict=False))
    for name, tag in _TAGS.items():
        if re.fullmatch(_SHAPES.get(name, "(?s).+"), tags.get(tag, ""), re.ASCII):
            facts[name] = tags[tag]
    facts.setdefault("TY", str(start.SIZE))
    if "DT" in facts and "Time" in tags:
        facts["DT"] += f"_{tags['Time']}.{tags.get('TimeZone', '')}".removesuffix(".")
    facts["RE"] = "?" if record.result is None else f"{record.result:+.3f}{_flag(record)}"
    facts["BO"] = f"{start.SIZE} {_board(start)}"
    parts = [_property(name, value) for name, value in facts.items()]
    for ply, move in enumerate([None, *record.moves]):
        if move is not None:
            spent = f"//{seconds[ply]:.3f}" if ply in seconds else ""
            parts.append(f"{COLOURS[(start.turn + ply - 1) % 2]}[{spell(move)}{spent}]")
        if record.comments and (comment := record.comments.get(tuple(record.moves[:ply]))):
            parts.append(_property("CO", comment))
    return f"(;{''.join(parts)};)"


def _flag(record: Record) -> str:
    """The result's flag. NBoard knows none for an agreed score, so a draw has none."""
    reason = record.tags.get(TERMINATION, "").lower()
    if reason in ("", "normal", _ENDINGS["s"]) or not record.result:
        return ""
    return ":t" if re.search(r"\btime(out)?\b(?!=)", reason) else ":r"


def spell(move: Move) -> str:
    """A move in two capitals, such as F5 or PA."""
    return str(move)[:2].upper()


def _property(name: str, value: str) -> str:
    escaped = _TO_ESCAPE.sub(lambda character: f"\\x{ord(character[0]):02x}", value)
    return f"{name}[{escaped}]"


GGF: Final = Format(
    "ggf",
    (".ggf",),
    lambda _, text: _OPENING.search(text) is not None,
    lambda source: read_each(parse_game, _games(source.lines())),
    lambda records: (write_game(record) + "\n" for record in records),
    (Reversi,),
    keeps_players=True,
)
