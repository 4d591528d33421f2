"""Openings for a match: one on each line, as a move list or as a position."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Final, TypeAlias

from plyground.game import Board, InputError, InvalidMoveError, InvalidPositionError
from plyground.game.notation import read_position

OpeningSource: TypeAlias = str | os.PathLike[str] | Iterable[str | Board]

MAX_OPENINGS: Final = 100_000

_COMMENT: Final = re.compile(r"(^|\s)(#|%|//).*")
_PADDING: Final = " \t\r\n,;\"'\ufeff\xa0"
# A title is words. A damaged opening must never be skipped as one, and it has no long word.
_TITLE: Final = re.compile(r"\b(?!pass\b)(?![xo]+\b)[^\W\d_]{3,}\b", re.IGNORECASE)


def read_openings(start: Board, source: OpeningSource) -> list[Board]:
    """From a file, or from a list of lines or boards. Move lists go on from `start`."""
    if not isinstance(source, str | os.PathLike):
        return _read(start, source, "the list of openings", has_title=False)
    path = Path(source).expanduser()
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as lines:
            return _read(start, lines, str(path), has_title=True)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}") from error


def _read(start: Board, lines: Iterable[str | Board], name: str, *, has_title: bool) -> list[Board]:
    boards: list[Board] = []
    for number, line in enumerate(lines, 1):
        text = "" if isinstance(line, Board) else _COMMENT.sub("", line).strip(_PADDING)
        if not (text or isinstance(line, Board)):
            continue
        if len(boards) == MAX_OPENINGS:
            raise InputError(f"{name} has more than {MAX_OPENINGS:,} openings")
        try:
            board = line.copy() if isinstance(line, Board) else _opening(start, text)
        except InputError as error:
            if has_title and not boards and _TITLE.search(text):
                continue
            raise type(error)(f"{name} line {number}: {error}") from None
        if type(board.state) is not type(start.state):
            raise InputError(f"{name} line {number}: this is a position of another game")
        if not board.legal_actions:
            raise InputError(f"{name} line {number}: the game is already over")
        boards.append(board)
    if not boards:
        raise InputError(f"{name} has no opening in it")
    return boards


def _opening(start: Board, text: str) -> Board:
    board = start.copy()
    try:
        board.push_all(text)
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
