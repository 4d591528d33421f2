"""Move lists for any game: writing them, and finding where one game ends."""

import contextlib
import functools
import itertools
import logging
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Final, NamedTuple

from plyground.game import InputError, Move, State, traits
from plyground.game.errors import quoted
from plyground.game.notation import position_text, read_position
from plyground.records.format import (
    COMMENT,
    Format,
    LineError,
    Reading,
    Source,
    Wanted,
    check_size,
    plain_spelling,
)
from plyground.records.guessing import ENOUGH_MOVES, SQUARE, legal_prefix, likeliest_game
from plyground.records.list_lines import AFTER_POSITION, END, ListLine, parse_line
from plyground.records.pgn_dialect import read_result
from plyground.records.record import OPENING, Record
from plyground.records.replay import checked_record, replay

_GAME_LINE: Final = re.compile(r"#\s*game:\s*(\S+)\s*$", re.IGNORECASE)
# This many lines tell which game a file is of, and hold any board that is drawn row by row.
_SAMPLE_LINES, _SAMPLE_WIDTH = 50, 2000
PAIR: Final = 2

log = logging.getLogger(__name__)


class _Row(NamedTuple):
    number: int
    text: str
    line: ListLine
    follows_blank: bool
    error: InputError | None = None  # of its position


class _Reader:
    """Groups the lines of a move list into games."""

    def __init__(self, game: str, usual: State, texts: Iterable[tuple[int, str]], wanted: Wanted):
        self._game, self._usual, self._wanted = game, usual, wanted
        self._rows = _rows(usual, texts, wanted)
        self._next = next(self._rows, None)
        self._is_one_a_line = False

    def __iter__(self) -> Reading:
        while self._next:
            first = self._take()
            found = self._record([first])
            if first.line.may_be_title and (isinstance(found, InputError) or not found.moves):
                if first.line.result == END and isinstance(found, Record):
                    yield found
                elif SQUARE.search(first.text):
                    log.warning(
                        "Line %d is taken for a title: %s", first.number, quoted(first.text)
                    )
                self._is_one_a_line = False
            elif isinstance(found, InputError):
                yield self._with_the_rest([first])
            elif self._may_go_on(first) and not _is_over(found):
                yield from self._games_from(first, found)
            else:
                yield found

    def _take(self) -> _Row:
        row, self._next = self._next, next(self._rows, None)
        assert row is not None
        return row

    def _may_go_on(self, last: _Row) -> bool:
        if self._next is None or self._next.error or last.line.result or self._is_one_a_line:
            return False
        return self._next.line.position is None and self._next.line.numbers[:1] != (1,)

    def _record(self, rows: list[_Row]) -> Record | InputError:
        first, last = rows[0].line, rows[-1].line
        start = self._usual if first.position is None else first.position
        moves = [move for row in rows for move in row.line.moves]
        try:
            record = rows[0].error or checked_record(self._game, self._usual, start, moves)
        except InputError as error:
            record = error
        if isinstance(record, InputError):
            return LineError(str(record), rows[0].number, rows[-1].number)
        if record.result is None:
            record.result = read_result(last.result, start)
        if record.result is None and (name := last.name or first.name):
            record.tags[OPENING] = name
        return record

    def _stands_alone(self, row: _Row) -> bool:
        return isinstance(self._record([row]), Record)

    def _games_from(self, first: _Row, record: Record) -> Reading:
        rows, board, size, stop = [first], record.board(), 0, None
        while self._may_go_on(rows[-1]) and (row := self._next) and not board.state.terminal():
            is_paragraph = row.follows_blank and len(rows) > 1 and not rows[1].follows_blank
            if is_paragraph and self._stands_alone(row):
                break
            try:
                board.push_all(row.line.moves)
            except InputError:
                stop = None if row.line.may_be_title else row
                break
            check_size(size := size + len(row.text))
            rows.append(self._take())
        lines = [row for row in rows if row.line.moves or row is first]
        are_apart = all(map(self._stands_alone, lines[1:]))
        if stop and self._is_a_mistyped_line(rows, stop, are_apart):
            yield self._with_the_rest([*rows, self._take()])
        elif not are_apart or (not stop and self._is_one_game(lines, rows[-1], board.state)):
            yield self._record(rows)
        elif stop or self._wanted != "games" or all(map(_looks_whole, lines[1:])):
            self._is_one_a_line = bool(stop) and first.line.position is None
            yield from (self._record([row]) for row in lines)
        else:
            message = (
                f"this may be one game of {len(board.moves)} moves, or {len(lines)} games, "
                f"one on each line; put {END} after each game to say which"
            )
            yield LineError(message, first.number, rows[-1].number)

    def _is_a_mistyped_line(self, rows: list[_Row], stop: _Row, are_apart: bool) -> bool:
        """Whether a line that cannot go on with the game above it is meant to."""
        moves, start = stop.line.moves, rows[0].line.position
        if (anew := legal_prefix(self._usual, moves)) == len(moves):
            return self._wanted == "games" and len(rows) > PAIR and _is_score_sheet([*rows, stop])
        above = [move for row in rows for move in row.line.moves]
        onward = legal_prefix(self._usual if start is None else start, above + moves) - len(above)
        return onward > anew or (onward == anew and not (are_apart and len(moves) > PAIR))

    def _is_one_game(self, lines: list[_Row], last: _Row, end: State) -> bool:
        """Whether lines that are legal both as one game and each by itself are one game."""
        if len(lines) == 1 or self._wanted != "games":
            return len(lines) == 1
        is_whole = isinstance(alone := self._record(lines[-1:]), Record) and alone.board().outcome()
        ends = (end.terminal() or last.line.result) and not (is_whole or last.line.name)
        return bool(ends) or not lines[0].line.moves or _is_score_sheet(lines)

    def _with_the_rest(self, rows: list[_Row]) -> Record | InputError:
        """The error of a bad game, which takes the lines below it up to one that opens a game."""
        while self._may_go_on(rows[-1]) and (row := self._next) and not row.line.may_be_title:
            legal = legal_prefix(self._usual, row.line.moves[: PAIR + 1])
            if legal > PAIR or (len(rows) == 1 and legal == len(row.line.moves)):
                break
            rows.append(self._take())
        return self._record(rows)


def _is_over(record: Record) -> bool:
    """Whether no further line can belong to the game. One may go on past a draw by history."""
    return record.result is not None and bool(record.result or not traits(record.start).has_history)


def _looks_whole(row: _Row) -> bool:
    return row.line.is_run_together or row.follows_blank or bool(row.line.name)


def _is_score_sheet(rows: list[_Row]) -> bool:
    """Whether each line is one move, or has a number for each pair of moves."""
    return all(len(row.line.moves) <= max(1, PAIR * len(row.line.numbers)) for row in rows)


def _rows(start: State, texts: Iterable[tuple[int, str]], wanted: Wanted) -> Iterator[_Row]:
    follows_blank = False
    for number, text in texts:
        if text:
            try:
                yield _Row(number, text, parse_line(start, text, wanted), follows_blank)
            except InputError as error:
                yield _Row(number, text, ListLine([]), follows_blank, error)
        follows_blank = not text


def _joined_board(start: State, sample: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """A text that is one board, drawn row by row, as one line."""
    for count in (1, len(sample)):
        with contextlib.suppress(InputError):
            state = read_position(start, "\n".join(text for _, text in sample[:count]))
            return sample if count == 1 else [(sample[0][0], f"{position_text(state)} |")]
    return sample


def _moves_read(sample: list[tuple[int, str]], usual: State) -> list[Move]:
    """The first positions and moves, up to one that the game cannot read."""
    read: list[Move] = []
    above: list[str] = []
    start = usual
    for row in _rows(usual, _joined_board(usual, sample), "games"):
        moves = row.line.moves[:ENOUGH_MOVES]
        if row.line.position is not None:
            start, above, read = row.line.position, [], [*read, row.text]
        elif legal_prefix(start, above + moves) - len(above) < legal_prefix(usual, moves):
            start, above = usual, []
        legal = (above + moves)[len(above) : legal_prefix(start, above + moves)]
        above, read = above + legal, [*read, *legal]
        if len(read) >= ENOUGH_MOVES or (legal != moves and not row.line.may_be_title):
            break
    return read[:ENOUGH_MOVES]


def read_lists(source: Source, texts: Iterable[tuple[int, str]] | None = None) -> Reading:
    """The games of a file, or of these numbered lines in its place."""
    heading: tuple[int, str | None] = (0, None)

    def without_comments(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
        nonlocal heading
        for number, line in lines:
            if not COMMENT.match(text := plain_spelling(line)):
                yield number, text
            elif named := _GAME_LINE.match(text):
                heading = (number, named[1])

    lines = without_comments(enumerate(source.lines(), 1) if texts is None else texts)
    for (_, name), group in itertools.groupby(lines, lambda _: heading):
        sample = list(itertools.islice(group, _SAMPLE_LINES))
        fit = functools.partial(_moves_read, [(n, text[:_SAMPLE_WIDTH]) for n, text in sample])
        game, start = source.game_named(name) if name else likeliest_game(source, fit)
        is_a_guess = name is None and len(source.candidates) > 1
        rest = itertools.chain(_joined_board(start, sample), group)  # noqa: B031 - it goes on
        for found in _Reader(game, start, rest, source.wanted):
            if is_a_guess and isinstance(found, LineError) and str(found).startswith("move "):
                found.args = (f"{found} (if it is not {game}, say which game it is)",)
            is_a_guess = False
            yield found


def write_lists(
    records: Iterable[Record], spell: Callable[[Record], str], understood: str | None = None
) -> Iterator[str]:
    """A line for each game, under the game's name unless that is `understood`."""
    for record, following in itertools.pairwise(itertools.chain(records, [None])):
        assert record is not None
        if record.game != understood:
            yield f"# game: {record.game}\n"
            understood = record.game
        position = f"{record.position} {AFTER_POSITION}" if record.position else ""
        needs_end = not record.moves or (following and _could_go_on(record, following))
        yield " ".join(filter(None, (position, spell(record), END if needs_end else ""))) + "\n"


def _could_go_on(record: Record, following: Record) -> bool:
    """Whether a reader could take the next line for more of this game."""
    if following.position or replay(record.start, record.moves)[1]:
        return False
    both = record.moves + following.moves[:1]
    return len(following.moves) <= PAIR or legal_prefix(record.start, both) == len(both)


MOVES: Final = Format(
    "moves",
    (".txt",),
    lambda *_: True,
    read_lists,
    lambda records: write_lists(records, lambda record: " ".join(map(str, record.moves))),
)
