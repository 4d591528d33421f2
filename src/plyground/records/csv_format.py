"""Tables with a column of moves, as spreadsheets and data sets keep games: CSV and its kin."""

import csv
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from plyground.game import InputError, Move, State
from plyground.game.notation import read_position
from plyground.records.format import (
    COMMENT,
    MAX_GAME_CHARACTERS,
    Format,
    Reading,
    RecordError,
    Source,
    plain_spelling,
    read_each,
)
from plyground.records.guessing import ENOUGH_MOVES, legal_prefix, likeliest_game, named_or_asked
from plyground.records.list_lines import parse_moves
from plyground.records.pgn_dialect import read_result
from plyground.records.record import OPENING, Record
from plyground.records.replay import checked_record

_DELIMITERS: Final = ",;\t"
_MOVES: Final = re.compile(
    r"(game|all)?(moves|move(list|sequence|history)|transcript|sequence|kifu)"
)
_TRANSCRIPT: Final = re.compile(r"(?:[a-z]\d+ ?){3,}", re.IGNORECASE)
_NUMBER: Final = re.compile(r"[-+]?\d{1,9}(\.\d{1,9})?")
_TAGS: Final = {
    "event": "Event",
    "site": "Site",
    "date": "Date",
    "opening": OPENING,
    "name": OPENING,
}
_SIDES: Final = (("first", "second"), ("black", "white"), ("blackplayer", "whiteplayer"))
_WINNERS: Final = {"1": 1, "+1": 1, "first": 1, "-1": -1, "second": -1, "0": 0, "draw": 0}
# Titles may stand above the header.
_HEAD_LINES: Final = 10


class _Layout(NamedTuple):
    skipped: int  # the lines above the first game
    delimiter: str
    columns: list[str]  # in small letters with nothing between words, and "moves" for the moves


def _layout(lines: Sequence[str]) -> _Layout | None:
    """Find the columns by a header that names the moves, or by a first row of numbers."""
    for (number, line), delimiter in itertools.product(enumerate(lines), _DELIMITERS):
        if COMMENT.match(line) or delimiter not in line:
            continue
        cells = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter))]
        names = [re.sub(r"[\W_]", "", plain_spelling(cell).lower()) for cell in cells]
        lists = [index for index, cell in enumerate(cells) if _TRANSCRIPT.fullmatch(cell)]
        # Numbered moves are a move list, in which a game may take many rows.
        if len(cells) == 2 and "".join(lines[number + 1 : number + 2])[:1].isdigit():
            return None
        if any(map(_MOVES.fullmatch, names)) and not lists:
            names = ["moves" if _MOVES.fullmatch(name) else name for name in names]
            return _Layout(number + 1, delimiter, names)
        if len(lists) == 1 and sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) > 1:
            return _Layout(number, delimiter, [*[""] * lists[0], "moves"])
    return None


def _game_in(row: dict[str, str], usual: State) -> tuple[State, list[str]]:
    # A spreadsheet's apostrophe keeps a position that starts with a dash from being a formula.
    position = row.get("position", "").removeprefix("'")
    start = read_position(usual, position) if position else usual
    return start, parse_moves(start, plain_spelling(row.get("moves", ""))).moves


def _stated_result(row: dict[str, str], start: State) -> float | None:
    if _NUMBER.fullmatch(utility := row.get("utility", "")):
        return float(utility) if "." in utility else int(utility)
    stated = read_result(row.get("result", ""), start)
    return _WINNERS.get(row.get("winner", "").lower()) if stated is None else stated


def _parse(row: dict[str, str], source: Source, guess: tuple[str, State]) -> Record:
    if "moves" not in row:
        raise RecordError("its row ends before the column of moves")
    game, usual = named_or_asked(source, row["variant"]) if row.get("variant") else guess
    record = checked_record(game, usual, *_game_in(row, usual))
    if record.result is None:
        record.result = _stated_result(row, record.start)
    for sides in _SIDES:
        if any(names := tuple(row.get(side, "") for side in sides)):
            is_white_first = sides[0] != "first" and game.startswith("morris")
            record.players = names[::-1] if is_white_first else names
    record.tags = {tag: row[column] for column, tag in _TAGS.items() if row.get(column)}
    return record


def _rows(source: Source) -> Iterator[dict[str, str]]:
    lines = source.lines()
    head = list(itertools.islice(lines, _HEAD_LINES))
    if (layout := _layout(head)) is None:
        raise RecordError("the table has no column of moves")
    body = itertools.chain(head[layout.skipped :], lines)
    csv.field_size_limit(MAX_GAME_CHARACTERS)
    try:
        for cells in csv.reader(body, delimiter=layout.delimiter, skipinitialspace=True):
            row = dict(zip(layout.columns, map(str.strip, cells), strict=False))
            is_header = _MOVES.fullmatch(re.sub(r"[\W_]", "", row.get("moves", "")[:20].lower()))
            # A row of units or of totals has an empty cell for the moves.
            is_a_game = (
                row.get("moves", any(map(str.strip, cells)))
                or row.get("position")
                or row.get("variant")
            )
            if is_a_game and not is_header and not COMMENT.match(cells[0]):
                yield row
    except csv.Error as error:
        raise RecordError(f"the table is damaged: {error}") from None


def _read(source: Source) -> Reading:
    rows = _rows(source)
    sample = list(itertools.islice(rows, _HEAD_LINES))

    def moves_read(usual: State) -> list[Move]:
        read: list[Move] = []
        for row in sample:
            try:
                start, moves = _game_in(row, usual)
            except InputError:
                continue
            read += moves[: legal_prefix(start, moves[: ENOUGH_MOVES - len(read)])]
        return read

    is_named = all(row.get("variant") for row in sample)
    guess = likeliest_game(source, (lambda _: ()) if is_named else moves_read)
    return read_each(lambda row: _parse(row, source, guess), itertools.chain(sample, rows))


def _recognises(_: bytes, text: str) -> bool:
    lines = text.replace("\0", "").replace("\n\n", "\n").split("\n")
    return _layout(lines[:_HEAD_LINES]) is not None


CSV: Final = Format("csv", (), _recognises, _read, keeps_players=True, has_signature=False)
