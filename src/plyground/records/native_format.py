"""Plyground's own file: one JSON object for each game. It keeps all that a record holds."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Final

from plyground.game import Move
from plyground.game.errors import quoted
from plyground.game.notation import read_position
from plyground.records.format import Format, Reading, RecordError, Source, check_size, read_each
from plyground.records.record import Line, Record
from plyground.records.replay import add_variation, check_comments, checked_record

VERSION: Final = 1

_NAME: Final = "plyground"
_OPENING: Final = re.compile(r'\A\s*(\[\s*)?\{\s*("|\Z)|^\{\s*"format":', re.MULTILINE)
_DECODER: Final = json.JSONDecoder()
_BETWEEN_GAMES: Final = re.compile(r"[\s,\[\]]*")
# No line of a saved game looks like a comment or a title.
_PADDING: Final = re.compile(r'\s*+((#|//).*\s*)?|([^\W\d]|[=-]{3})[^"{}]*')
_KINDS: Final = {str: "text", int: "a whole number", list: "a list", dict: "an object"}


def to_json(record: Record) -> dict[str, Any]:
    """The record as plain data."""
    comments = record.comments.copy()
    main = {"moves": record.moves, "comments": _take_comments(comments, record.moves)}
    variations = []
    for line in record.variations:
        ply, notes = record.branch_point(line), _take_comments(comments, line)
        variations.append(
            {"ply": ply, "moves": line[ply:]} | ({"comments": notes} if notes else {})
        )
    data = {
        "format": _NAME,
        "version": VERSION,
        "game": record.game,
        "position": record.position,
        "players": record.players or None,
        "result": record.result,
        "tags": record.tags or None,
        "moves": main["moves"],
        "comments": main["comments"] or None,
        "variations": variations or None,
        "current": record.current,
    }
    return {key: value for key, value in data.items() if value is not None}


def _take_comments(comments: dict[Line, str], line: Sequence[Move]) -> dict[str, str]:
    on_line = [path for path in comments if tuple(line[: len(path)]) == path]
    return {str(len(path)): comments.pop(path) for path in sorted(on_line, key=len)}


def _from_json(data: object, source: Source) -> Record:
    if isinstance(data, RecordError):
        raise data
    if not isinstance(data, dict) or "game" not in data:
        raise RecordError('this JSON is not a saved game, which has the keys "game" and "moves"')
    if (name := _field(data, "format", str, _NAME)).strip().lower() != _NAME:
        raise RecordError(f"this JSON is not a saved game: its format is {quoted(name)}")
    if (version := _field(data, "version", int, VERSION)) > VERSION:
        raise RecordError(
            f"it is in format version {version}, which is newer than this Plyground's {VERSION}; "
            "update Plyground to read it"
        )
    game, usual = source.game_named(_field(data, "game", str))
    position = _field(data, "position", str, "")
    start = read_position(usual, position) if position else usual
    record = checked_record(game, usual, start, _field(data, "moves", list))
    record.players = tuple(_texts("players", _field(data, "players", list, [])))
    record.tags = _field(data, "tags", dict, {})
    _texts("tags", record.tags.values())
    if (result := data.get("result")) is not None:
        if type(result) not in (int, float) or not abs(result) < float("inf"):
            raise RecordError(f'"result" must be a number, not {quoted(result)}')
        record.result = result
    _add_comments(record, tuple(record.moves), data)
    for variation in _field(data, "variations", list, []):
        ply = _field(variation, "ply", int)
        if not 0 <= ply <= len(record.moves):
            raise RecordError(f"a variation starts after move {ply}, which the game lacks")
        line = add_variation(record, record.moves[:ply] + _field(variation, "moves", list))
        _add_comments(record, line, variation)
    if data.get("current") is not None:
        record.current = _known_path(record, tuple(_field(data, "current", list)))
    return record


def _known_path(record: Record, path: Line) -> Line:
    for line in (tuple(record.moves), *record.variations):
        if line[: len(path)] == path:
            return line[: len(path)]
    raise RecordError('"current" must be the first moves of the main line or of a variation')


def _add_comments(record: Record, line: Line, data: Mapping[str, Any]) -> None:
    comments = _field(data, "comments", dict, {})
    for ply in comments:
        if not re.fullmatch("[0-9]{1,9}", ply) or int(ply) > len(line):
            raise RecordError(f"a comment is on move {quoted(ply)}, which the game lacks")
    check_comments(record, map(int, comments))
    for ply, text in zip(comments, _texts("comments", comments.values()), strict=True):
        record.comments[line[: int(ply)]] = text


def _field(data: object, key: str, kind: type, default: object = None) -> Any:
    value = data.get(key) if isinstance(data, dict) else None
    value = default if value is None else value
    if kind is int and type(value) is float and value.is_integer():
        return int(value)
    if type(value) is not kind:
        found = "missing" if value is None else quoted(value)
        raise RecordError(f'"{key}" must be {_KINDS[kind]}, and is {found}')
    return value


def _texts(key: str, values: Iterable[object]) -> list[str]:
    texts = []
    for value in values:
        if not isinstance(value, str):
            raise RecordError(f'"{key}" must hold text, not {quoted(value)}')
        texts.append(value)
    return texts


def _chunks(lines: Iterable[str]) -> Iterator[str]:
    """The text, cut where a game starts: at a brace that is indented no more than the first."""
    chunk: list[str] = []
    size, indent = 0, None
    for line in lines:
        if line.lstrip().startswith("{"):
            indent = line.index("{") if indent is None else indent
            if line.index("{") <= indent and chunk and chunk[-1].rstrip()[-1:] != "[":
                yield "".join(chunk)
                chunk, size = [], 0
        if not _PADDING.fullmatch(line):
            chunk.append(line)
            check_size(size := size + len(line))
    yield "".join(chunk)


def json_values(lines: Iterable[str]) -> Iterator[object]:
    """The objects of a file, one by one or in an array. An error stands for a bad one."""
    for chunk in _chunks(lines):
        text, at = chunk.rstrip(), 0
        while (gap := _BETWEEN_GAMES.match(text, at)) and gap.end() < len(text):
            try:
                value, at = _DECODER.raw_decode(text, gap.end())
            except (ValueError, RecursionError) as error:
                is_cut = text.count("{", at) > text.count("}", at)
                yield RecordError("it is truncated" if is_cut else f"its JSON is damaged: {error}")
                break
            yield value


def _read(source: Source) -> Reading:
    return read_each(lambda data: _from_json(data, source), json_values(source.lines()))


NATIVE: Final = Format(
    "json",
    (".json", ".jsonl"),
    lambda _, text: _OPENING.search(text) is not None,
    _read,
    lambda records: (json.dumps(to_json(record)) + "\n" for record in records),
    keeps_players=True,
    keeps_variations=True,
)
