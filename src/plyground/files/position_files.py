"""Files and lists of positions to solve, or of openings for a match."""

import io
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Final, TypeAlias

from plyground.catalog.ladders import start_of
from plyground.files import game_files, saved_games
from plyground.game import Board, InputError, State
from plyground.records import Record, RecordError
from plyground.records.format import Wanted

OpeningSource: TypeAlias = str | os.PathLike[str] | Iterable[str | Board]

MAX_POSITIONS: Final = 1_000_000
MAX_OPENINGS: Final = 100_000


def positions_in(path: saved_games.PathName, start: State) -> list[Board]:
    """The last position of each game of a file, or of standard input for `-`."""
    return [record.board() for _, record in _records(path, start, "positions", MAX_POSITIONS)]


def read_openings(start: Board, source: OpeningSource, plies: int | None = None) -> list[Board]:
    """Openings from a file, or from a list of lines or boards, each cut to so many moves.

    Move lists go on from `start`.
    """
    boards: list[Board] = []
    for place, board in _openings(start, source, plies):
        if type(board.state) is not type(start.state) or start_of(board) != start_of(start):
            raise InputError(f"{place}: this is a position of another game")
        for _ in range(0 if plies is None else len(board.states) - 1 - plies):
            board.pop()
        if not board.legal_actions:
            raise InputError(f"{place}: the game is already over; set the opening plies to cut it")
        boards.append(board)
    if not 0 < len(boards) <= MAX_OPENINGS:
        raise InputError(f"a list has 1 to {MAX_OPENINGS:,} openings, not {len(boards):,}")
    return boards


def _openings(
    start: Board, source: OpeningSource, plies: int | None
) -> Iterator[tuple[str, Board]]:
    is_file = isinstance(source, str | os.PathLike)
    items = [os.fspath(source)] if isinstance(source, str | os.PathLike) else source
    for number, item in enumerate(items, 1):
        name = None if is_file else f"opening {number}"
        if isinstance(item, Board):
            yield f"opening {number}", item.copy()
            continue
        for place, record in _records(item, start.state, "openings", MAX_OPENINGS, name):
            board = start.copy() if record.start == start.state else Board(record.start)
            board.push_all(record.moves[:plies])
            yield place, board


def _records(
    source: saved_games.PathName, start: State, wanted: Wanted, most: int, name: str | None = None
) -> Iterator[tuple[str, Record]]:
    """The records of a file, or with a `name` of a text. The first bad one raises an error."""
    try:
        opened = io.BytesIO(str(source).encode()) if name else saved_games.opened(source)
    except OSError as error:
        raise InputError(f"{source} cannot be read: {error.strerror}") from error
    name, beside = name or saved_games.label(source), saved_games.files_beside(Path(source))
    with opened as stream:
        for entry in game_files.read_entries(
            stream, name, game=start, beside=beside, wanted=wanted
        ):
            if isinstance(entry, RecordError):
                raise entry
            if entry.number > most:
                raise InputError(f"{name} has more than {most:,} {wanted}")
            if type(entry.record.start) is not type(start):
                raise InputError(f"{name} has a position of another game: {entry.record.game}")
            yield f"{name}, game {entry.number}", entry.record
