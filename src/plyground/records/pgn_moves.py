"""The moves of a game in PGN, with their comments and variations."""

import re
from collections.abc import Callable, Iterator
from typing import Final

from plyground.game import Move, State
from plyground.game.notation import split_moves
from plyground.records.format import RecordError
from plyground.records.guessing import ENOUGH_MOVES, legal_prefix
from plyground.records.pgn_dialect import dialect_of
from plyground.records.record import Line, Record, printable
from plyground.records.replay import (
    MAX_VARIATIONS,
    add_variation,
    check_comments,
    checked_record,
    replay,
)

_LINE_WIDTH: Final = 79
# No game that PGN holds can last this long.
_MAX_PLIES: Final = 2500
_ENDING: Final = re.compile(r"\d{1,2}-\d{1,2}|1/2-1/2|½-½|\*")
_STRUCTURE: Final = re.compile(r"(\{[^}]*\}?|;.*|[()])")
_ONLY_SQUARES: Final = re.compile(r"(?:[a-zA-Z]\d(?: |\Z))*+")
_CHESS: Final = re.compile(r"(?<![\w-])(?:[NBRQK]x?[a-h][1-8]|O-O)\b")
_MARKS: Final = re.compile(r"\$\d+|[!?]|(?<!\d)\d+\.\.+|\.\.+")


def _moves_in(start: State, text: str) -> tuple[list[str], str | None]:
    """The moves, and the result if they end with one."""
    words = [
        word for word in dialect_of(start).respell(text).split() if not word.rstrip(".").isdigit()
    ]
    ending = words.pop() if words and _ENDING.fullmatch(words[-1]) else None
    if _ONLY_SQUARES.fullmatch(" ".join(words)):
        return words, ending
    return split_moves(start, _MARKS.sub(" ", " ".join(words))), ending


def first_legal_moves(start: State, text: str) -> list[str]:
    """The moves that can be played of the first few, before any variation."""
    parts = _STRUCTURE.split(text)
    main = parts[: parts.index("(") if "(" in parts else None : 2]
    moves = _moves_in(start, " ".join(main))[0][:ENOUGH_MOVES]
    return moves[: legal_prefix(start, moves)]


def is_chess(text: str) -> bool:
    """Whether the moves name chess's pieces."""
    return _CHESS.search(" ".join(_STRUCTURE.split(text)[::2])) is not None


class _Branch:
    """A line as the file spells it, with the remarks after each number of its moves."""

    def __init__(self, moves: list[Move]) -> None:
        self.moves = moves
        self.remarks: dict[int, list[str]] = {}

    def remark(self, text: str) -> None:
        self.remarks.setdefault(len(self.moves), []).append(text)

    def annotate(self, record: Record, played: Line) -> None:
        """Put the remarks on the line as it was played, in which no pass is left out."""
        check_comments(record, self.remarks)
        for count, remarks in self.remarks.items():
            if any(remarks):
                is_alike = len(played) == len(self.moves)
                path = played[:count] if is_alike else replay(record.start, self.moves[:count])[0]
                earlier = filter(None, [record.comments.get(tuple(path))])
                record.comments[tuple(path)] = "\n".join([*earlier, *remarks])


def read_moves(game: str, usual: State, start: State, text: str) -> tuple[Record, str | None]:
    """The record that the text gives, and the result at its end if there is one."""
    main = line = _Branch([])
    outer: list[_Branch] = []
    variations: list[_Branch] = []
    ending = None
    for part in _STRUCTURE.split(text):
        if part == "(":
            outer.append(line)
            variations.append(line := _Branch(line.moves[:-1]))
        elif part == ")":
            if not outer:
                raise RecordError("it closes a variation that it never opened")
            line = outer.pop()
        elif part.startswith(";"):
            line.remark(part[1:].removeprefix(" "))
        elif part.startswith("{"):
            if not part.endswith("}"):
                raise RecordError("it is truncated within a comment")
            line.remark(" ".join(part[1:-1].split()))
        elif ending is None:
            moves, stated = _moves_in(start, part)
            line.moves += moves
            ending = None if outer else stated
        elif part.strip():
            raise RecordError("it goes on after its result")
        if len(line.moves) > _MAX_PLIES or len(variations) > MAX_VARIATIONS:
            # The checks below say what is wrong.
            outer = []
            break
    if outer:
        raise RecordError("it is truncated within a variation")
    record = checked_record(game, usual, start, main.moves)
    if main.remarks:
        main.annotate(record, tuple(record.moves))
    for variation in variations:
        variation.annotate(record, add_variation(record, variation.moves))
    return record, ending


def _comment(record: Record, path: Line) -> Iterator[str]:
    text = record.comments.get(path, "")
    # Braces have no escape, and programs wrap the text in them anew.
    if "}" in text or text != " ".join(text.split()):
        yield from (f"; {printable(row)}\n" for row in re.split("\r\n|\r|\n", text))
    elif text:
        yield f"{{{printable(text)}}}"


def _words(
    record: Record, spell: Callable[[Move], str], lines: list[Line], ply: int
) -> Iterator[str]:
    """The first of the lines from this ply on, with the others where they branch off."""
    main, others = lines[0], lines[1:]
    written = ply - main[:ply].count("pass")
    is_resumed = True
    for at, move in enumerate(main[ply:], ply):
        remarks = list(_comment(record, main[: at + 1])) if record.comments else []
        branches: dict[Move, list[Line]] = {}
        for other in others:
            branches.setdefault(other[at], []).append(other)
        others = [other for other in branches.pop(move, []) if len(other) > at + 1]
        if move == "pass" and not remarks and at + 1 < len(main):
            continue
        number = written // 2 + 1
        label = f"{number}. " if written % 2 == 0 else f"{number}... " if is_resumed else ""
        yield f"{label}{spell(move)}"
        yield from remarks
        for branch in branches.values():
            yield "("
            yield from _words(record, spell, branch, at)
            yield ")"
        written, is_resumed = written + 1, bool(remarks or branches)
    # A line that goes on where this one ends has to repeat the last move.
    if others:
        yield "("
        yield from _words(record, spell, sorted(others, key=len, reverse=True), len(main) - 1)
        yield ")"


def write_moves(record: Record, spell: Callable[[Move], str], result: str) -> str:
    """The moves in numbered pairs, with the passes left out, and then the result."""
    lines = [tuple(record.moves), *(record.variations if record.moves else ())]
    rows = [""]
    for word in (*_comment(record, ()), *_words(record, spell, lines, 0), result):
        row = rows[-1]
        if row.endswith("\n"):
            rows.append(word)
        elif row and len(row) + len(word) >= _LINE_WIDTH:
            rows[-1:] = [f"{row}\n", word]
        else:
            rows[-1] += word if word == ")" or row[-1:] in ("", "(") else f" {word}"
    return "".join(rows)
