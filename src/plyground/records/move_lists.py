"""Bare lists of moves, for any game: one game on each line, or a game over several lines."""

import functools
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Final, NamedTuple

from plyground.game import InputError, State
from plyground.game.notation import read_position, split_moves
from plyground.native import defines
from plyground.records.format import Format, Reading, RecordError, Source, plain_spelling
from plyground.records.guessing import legal_prefix, likeliest_game
from plyground.records.record import Record
from plyground.records.replay import checked_record, replay

_END: Final = "*"
_AFTER_POSITION: Final = "|"
_COMMENT: Final = ("#", "%", "//")
_GAME_LINE: Final = re.compile(r"#\s*game:\s*(\S+)\s*$", re.IGNORECASE)
_LABEL: Final = re.compile(r"[^\W\d_]{3}[\w ]*:\s")
_RESULT: Final = re.compile(r"\(?(\d+ ?[-:] ?\d+|1/2-1/2|\*)\)?")
_MOVE_NUMBER: Final = re.compile(r"(?<![\w.])\d+(?:\.+|\))(?=\s|[^\W\d])")
_WORD: Final = re.compile(r"(?!pass\b)\b[^\W\d_]{3,}\b", re.IGNORECASE)
_COORDINATE: Final = re.compile(r"(?<![^\W\d_]{2})[a-z]\d", re.IGNORECASE)
_TABLE_ROW: Final = re.compile(r"(?=.*[a-zA-Z]\d)(\s*+[^|]{0,12}\s*+\|)++\s*+[^|]{0,12}")
_DECORATION: Final = re.compile(r"\{[^{}]*\}|[][!?+/|:'\"]")
_BARE_NUMBER: Final = re.compile(r"(?<![^\s,;])[0-9]{1,4}(?![^\s,;])")
_NOT_IN_MOVES: Final = re.compile(r"\A[0-9]|[][{!?+/|:'\"]")
# This many lines are enough to tell which game a file is of.
_SAMPLE_LINES: Final = 20
# A line with no more moves than this is likelier part of a game than a game.
_FEW_MOVES: Final = 2


class _Line(NamedTuple):
    position: str
    moves: str
    ends_a_game: bool


def parse_line(text: str) -> _Line:
    """The position and the moves, without a label, move numbers or a result."""
    is_a_table = text.count(_AFTER_POSITION) > 1 and _TABLE_ROW.fullmatch(text)
    position, _, moves = ("", "", text) if is_a_table else text.rpartition(_AFTER_POSITION)
    moves = moves.strip(" \t\n,;\"'")
    if label := _LABEL.match(moves):
        moves = moves[label.end() :]
    rest, _, last = moves.replace("\t", " ").rpartition(" ")
    # A game's own moves may look like a score, so only a star is taken from a line of numbers.
    has_result = last == _END or bool(_RESULT.fullmatch(last) and _COORDINATE.search(rest))
    moves = rest if has_result else moves
    if "." in moves or ")" in moves:
        moves = _MOVE_NUMBER.sub(" ", moves)
    return _Line(position.strip(), moves, has_result)


def _moves_of(start: State, line: _Line) -> list[str]:
    """A game with no notation of its own might mean something by a number or a mark."""
    if not (_NOT_IN_MOVES.search(line.moves) and defines(start, "split_moves")):
        return split_moves(start, line.moves)
    text = _DECORATION.sub(" ", line.moves).lstrip(" ,;")
    numbers = list(map(int, _BARE_NUMBER.findall(text)))
    # Numbers that do not count up from the start of the line are likelier damaged moves.
    if _BARE_NUMBER.match(text) and all(0 < b - a <= 2 for a, b in itertools.pairwise(numbers)):
        text = _BARE_NUMBER.sub(" ", text) if any(map(str.isalpha, text)) else text
    return split_moves(start, text)


def _is_title(start: State, line: _Line) -> bool:
    """A title has more words than squares. A damaged game must never be skipped as one."""
    if _RESULT.fullmatch(line.moves):
        return True
    words = len(_WORD.findall(line.moves))
    if line.position or words <= len(_COORDINATE.findall(line.moves)):
        return not any(map(str.isalnum, line.position + line.moves)) and not line.ends_a_game
    try:
        return not legal_prefix(start, _moves_of(start, line))
    except InputError:
        return True


class _Reader:
    """Decides of each line whether it goes on with the game above it or starts another."""

    def __init__(self, game: str, start: State) -> None:
        self._game, self._usual = game, start
        self._open: Record | InputError | None = None  # the game that more lines may belong to
        self._written: list[str] = []  # its moves, as the file has them
        self._lines = 0
        self._one_game_a_line = False

    def read(self, lines: Iterable[_Line]) -> Reading:
        for line in lines:
            yield from self._take(line)
            is_over = isinstance(self._open, Record) and self._open.result is not None
            if is_over or line.ends_a_game or self._one_game_a_line:
                yield from self._close()
        yield from self._close()

    def _take(self, line: _Line) -> Reading:
        if self._open is None or line.position:
            fresh, moves = self._try(self._usual, [], line)
            if isinstance(fresh, Record) or not _is_title(self._usual, line):
                yield from self._close()
                self._open, self._written, self._lines = fresh, moves, 1
            return
        longer: Record | InputError = self._open
        if isinstance(self._open, Record):
            longer, written = self._try(self._open.start, self._written, line)
            if isinstance(longer, Record):
                self._open, self._written, self._lines = longer, written, self._lines + 1
                return
        fresh, moves = self._try(self._usual, [], line)
        if isinstance(fresh, InputError) and _is_title(self._usual, line):
            yield from self._close()
        elif self._starts_a_game(fresh, moves):
            self._one_game_a_line = self._lines == 1 and isinstance(fresh, Record)
            self._one_game_a_line &= isinstance(self._open, Record) and len(moves) > _FEW_MOVES
            yield from self._close()
            self._open, self._written, self._lines = fresh, moves, 1
        else:
            self._open, self._lines = longer, self._lines + 1

    def _starts_a_game(self, fresh: Record | InputError, moves: list[str]) -> bool:
        """Asked of a line that cannot go on with the open game."""
        if isinstance(self._open, InputError):
            return len(moves) > _FEW_MOVES and legal_prefix(self._usual, moves) > _FEW_MOVES
        assert self._open is not None
        if isinstance(fresh, Record):
            # Among lines of a move or two, a line that could open a game is likelier a slip.
            return len(moves) > _FEW_MOVES or self._lines == 1
        onward = legal_prefix(self._open.start, self._written + moves) - len(self._written)
        return legal_prefix(self._usual, moves) > onward

    def _try(
        self, start: State, earlier: list[str], line: _Line
    ) -> tuple[Record | InputError, list[str]]:
        moves = earlier
        try:
            start = read_position(start, line.position) if line.position else start
            moves = earlier + _moves_of(start, line)
            if moves == earlier and not (line.position or line.ends_a_game):
                raise RecordError("the line has no move in it")
            return checked_record(self._game, self._usual, start, moves), moves
        except InputError as error:
            return error, moves

    def _close(self) -> Reading:
        if self._open is not None:
            yield self._open
        self._open = None


def _which_game(source: Source, sample: list[_Line]) -> tuple[str, State]:
    def fit(start: State) -> int:
        moves: list[str] = []
        try:
            for line in itertools.dropwhile(functools.partial(_is_title, start), sample):
                start = read_position(start, line.position) if line.position else start
                moves += _moves_of(start, line)
        except InputError:
            pass
        return legal_prefix(start, moves)

    return likeliest_game(source, fit)


def read_lists(source: Source) -> Reading:
    """The games of a file. Comments, titles, move numbers and final scores are skipped."""
    named: str | None = None

    def with_their_game(texts: Iterable[str]) -> Iterator[tuple[str | None, _Line]]:
        nonlocal named
        for text in map(plain_spelling, texts):
            if heading := _GAME_LINE.match(text):
                named = heading[1]
            elif text and not text.startswith(_COMMENT):
                yield named, parse_line(text)

    for name, group in itertools.groupby(with_their_game(source.lines()), lambda pair: pair[0]):
        lines = (line for _, line in group)
        sample = list(itertools.islice(lines, _SAMPLE_LINES))
        game, start = source.game_named(name) if name else _which_game(source, sample)
        is_a_guess = name is None and len(source.candidates) > 1
        for found in _Reader(game, start).read(itertools.chain(sample, lines)):
            if is_a_guess and isinstance(found, InputError):
                found = RecordError(f"{found} (if it is not {game}, say which game it is)")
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
        position = f"{record.position} {_AFTER_POSITION}" if record.position else ""
        needs_end = not record.moves or (following and _could_go_on(record, following))
        yield " ".join(filter(None, (position, spell(record), _END if needs_end else ""))) + "\n"


def _could_go_on(record: Record, following: Record) -> bool:
    """Whether a reader could take the next line for more of this game."""
    if following.position or replay(record.start, record.moves)[1] is not None:
        return False
    both = record.moves + following.moves
    return len(following.moves) <= _FEW_MOVES + 1 or legal_prefix(record.start, both) == len(both)


MOVES: Final = Format(
    "moves",
    (".txt",),
    lambda *_: True,
    read_lists,
    lambda records: write_lists(records, lambda record: " ".join(map(str, record.moves))),
)
