"""Openings for a match: a move list or a position on each line, or a file of games."""

import io
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Final, TypeAlias

from plyground.catalog import game_files, saved_games
from plyground.catalog.ladders import start_of
from plyground.game import Board, InputError, InvalidMoveError, InvalidPositionError
from plyground.game.notation import read_position
from plyground.records import RecordError
from plyground.records.format import COMMENT, plain_spelling, text_lines
from plyground.records.list_lines import parse_line

OpeningSource: TypeAlias = str | os.PathLike[str] | Iterable[str | Board]

MAX_OPENINGS: Final = 100_000

_MAX_BYTES: Final = 100_000_000
_COMMENT: Final = re.compile(rf"(^|\s)({COMMENT.pattern}).*")
_PADDING: Final = " \t\r\n,;\"'\ufeff"
# A title is words. A damaged opening must never be skipped as one, and it has no long word.
_TITLE: Final = re.compile(r"\b(?!pass\b)(?![xo]+\b)[^\W\d_]{3,}\b", re.IGNORECASE)


def read_openings(start: Board, source: OpeningSource, plies: int | None = None) -> list[Board]:
    """From a file, or from a list of lines or boards, each cut to so many moves.

    Move lists go on from `start`.
    """
    if isinstance(source, str | os.PathLike):
        name = saved_games.label(source)
        found = _in_file(start, Path(source).expanduser(), name)
    else:
        name = "the list of openings"
        found = _on_lines(start, source, name, has_title=False)
    boards: list[Board] = []
    for place, board in found:
        if len(boards) == MAX_OPENINGS:
            raise InputError(f"{name} has more than {MAX_OPENINGS:,} openings")
        if type(board.state) is not type(start.state) or start_of(board) != start_of(start):
            raise InputError(f"{place}: this is a position of another game")
        for _ in range(0 if plies is None else len(board.states) - 1 - plies):
            board.pop()
        if not board.legal_actions:
            raise InputError(f"{place}: the game is already over; set the opening plies to cut it")
        boards.append(board)
    if not boards:
        raise InputError(f"{name} has no opening in it")
    return boards


def _in_file(start: Board, path: Path, name: str) -> Iterator[tuple[str, Board]]:
    try:
        with saved_games.opened(path) as file:
            content = file.read(_MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror}") from error
    if len(content) > _MAX_BYTES:
        raise InputError(f"{name} has more than {_MAX_BYTES:,} bytes")
    stream = io.BytesIO(content)
    if not game_files.format_of(content).keeps_players:
        # Unlike a game's, an opening's line never goes on below, however short it is.
        yield from _on_lines(start, text_lines(stream), name, has_title=True)
        return
    beside = saved_games.files_beside(path)
    for entry in game_files.read_entries(stream, name, game=start_of(start), beside=beside):
        if isinstance(entry, RecordError):
            raise entry
        yield f"{name}, game {entry.number}", entry.record.board()


def _on_lines(
    start: Board, lines: Iterable[str | Board], name: str, *, has_title: bool
) -> Iterator[tuple[str, Board]]:
    for number, line in enumerate(lines, 1):
        place = f"{name} line {number}"
        if isinstance(line, Board):
            yield place, line.copy()
        elif text := _COMMENT.sub("", plain_spelling(line)).strip(_PADDING):
            try:
                board = _opening(start, text)
            except InputError as error:
                if has_title and _TITLE.search(text):
                    continue
                raise type(error)(f"{place}: {error}") from None
            has_title = False
            yield place, board


def _opening(start: Board, text: str) -> Board:
    position, moves, _ = parse_line(text)
    try:
        board = Board(read_position(start.state, position)) if position else start.copy()
        board.push_all(moves)
    except InputError as as_moves:
        if not hasattr(start.state, "from_text"):
            raise
        try:
            return Board(read_position(start.state, text))
        except InvalidPositionError as as_position:
            if isinstance(as_moves, InvalidMoveError) and str(as_moves).startswith("move 1:"):
                raise InvalidPositionError(f"neither moves nor a position: {as_position}") from None
            raise as_moves from None
    return board
