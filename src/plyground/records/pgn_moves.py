"""The moves of a game in PGN, with their comments and variations."""

import re
from collections.abc import Iterator
from typing import Final

from plyground.game import Move
from plyground.games.reversi.notation import split_moves
from plyground.games.reversi.rules import Reversi
from plyground.records import Record, RecordError
from plyground.records.record import Line
from plyground.records.replay import MAX_VARIATIONS, add_variation, checked_record, replay

_LINE_WIDTH: Final = 79
# No line of play is longer, even with a pass between every two moves.
_MAX_PLIES: Final = 130
_ENDING: Final = re.compile(r"\d{1,2}-\d{1,2}|1/2-1/2|\*")
_STRUCTURE: Final = re.compile(r"(\{[^}]*\}?|;.*|[()])")
_MARKS: Final = re.compile(r"\$\d+|[!?]|\d*\.\.+")


def _moves_in(text: str) -> tuple[list[Move], str | None]:
    """The moves, and the result if they end with one."""
    words = text.split()
    ending = words.pop() if words and _ENDING.fullmatch(words[-1]) else None
    moves: list[Move] = []
    for word in words:
        if len(word) == 2 and word[0].isalpha():
            moves.append(word)
        elif not word.rstrip(".").isdigit():
            moves += split_moves(_MARKS.sub(" ", word))
    return moves, ending


def read_moves(game: str, usual: Reversi, start: Reversi, text: str) -> tuple[Record, str | None]:
    """The record that the text gives, and the result at its end if there is one."""
    line: list[Move] = []
    outer: list[list[Move]] = []
    variations: list[list[Move]] = []
    comments: dict[Line, list[str]] = {}
    ending = None
    for part in _STRUCTURE.split(text):
        if part == "(":
            outer.append(line)
            variations.append(line := line[:-1])
        elif part == ")":
            if not outer:
                raise RecordError("it closes a variation that it never opened")
            line = outer.pop()
        elif part.startswith(";"):
            comments.setdefault(tuple(line), []).append(part[1:].removeprefix(" "))
        elif part.startswith("{"):
            if not part.endswith("}"):
                raise RecordError("it is truncated within a comment")
            comments.setdefault(tuple(line), []).append(" ".join(part[1:-1].split()))
        elif ending is None:
            moves, stated = _moves_in(part)
            line += moves
            ending = None if outer else stated
        elif part.strip():
            raise RecordError("it goes on after its result")
        if len(line) > _MAX_PLIES or len(variations) > MAX_VARIATIONS:
            # The checks below say what is wrong.
            outer, line = [], outer[0] if outer else line
            break
    if outer:
        raise RecordError("it is truncated within a variation")
    record = checked_record(game, usual, start, line)
    for variation in variations:
        add_variation(record, variation)
    for path, remarks in comments.items():
        if any(remarks):
            record.comments[tuple(replay(start, path)[0])] = "\n".join(remarks)
    return record, ending


def _comment(record: Record, path: Line) -> Iterator[str]:
    text = record.comments.get(path, "")
    # Braces have no escape, and programs wrap the text in them anew.
    if "}" in text or text != " ".join(text.split()):
        yield from (f"; {row}\n" for row in re.split("\r\n|\r|\n", text))
    elif text:
        yield f"{{{text}}}"


def _words(record: Record, lines: list[Line], ply: int) -> Iterator[str]:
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
        yield f"{label}{str(move).upper()}"
        yield from remarks
        for branch in branches.values():
            yield "("
            yield from _words(record, branch, at)
            yield ")"
        written, is_resumed = written + 1, bool(remarks or branches)
    # A line that goes on where this one ends has to repeat the last move.
    if others:
        yield "("
        yield from _words(record, sorted(others, key=len, reverse=True), len(main) - 1)
        yield ")"


def write_moves(record: Record, result: str) -> str:
    """The moves in numbered pairs, with the passes left out, and then the result."""
    lines = [tuple(record.moves), *(record.variations if record.moves else ())]
    rows = [""]
    for word in (*_comment(record, ()), *_words(record, lines, 0), result):
        row = rows[-1]
        if row.endswith("\n"):
            rows.append(word)
        elif row and len(row) + len(word) >= _LINE_WIDTH:
            rows[-1:] = [f"{row}\n", word]
        else:
            rows[-1] += word if word == ")" or row[-1:] in ("", "(") else f" {word}"
    return "".join(rows)
