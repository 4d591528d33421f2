"""Bare lists of moves, for any game: one game on each line, or a game over several lines."""

import functools
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Final

from plyground.game import Board, InputError, State
from plyground.game.notation import read_position
from plyground.records.format import (
    COMMENT,
    Format,
    Reading,
    RecordError,
    Source,
    plain_spelling,
)
from plyground.records.guessing import legal_prefix, likeliest_game
from plyground.records.list_lines import (
    AFTER_POSITION,
    END,
    ListLine,
    is_title,
    moves_of,
    parse_line,
)
from plyground.records.record import Record
from plyground.records.replay import checked_record, replay

_GAME_LINE: Final = re.compile(r"#\s*game:\s*(\S+)\s*$", re.IGNORECASE)
# This many lines are enough to tell which game a file is of.
_SAMPLE_LINES: Final = 20
# A line with no more moves than this is likelier part of a game than a game.
_FEW_MOVES: Final = 2


class _OpenGame:
    """A game that more lines may belong to."""

    def __init__(self, found: Record | InputError, written: list[str]) -> None:
        self.found, self.lines = found, 1
        self.written = written  # its moves, as the file has them
        # From the second line on, so that no line has to replay those above it.
        self._board: Board | None = None

    @property
    def is_over(self) -> bool:
        if isinstance(self.found, InputError):
            return False
        return not self._board.legal_actions if self._board else self.found.result is not None

    def takes(self, line: ListLine) -> bool:
        """Play the line's moves, if they go on with the game."""
        if isinstance(self.found, InputError):
            return False
        self._board = self._board or self.found.board()
        try:
            self._board.push_all(moves := moves_of(self.found.start, line))
        except InputError:
            return False
        self.written += moves
        self.lines += bool(moves)
        return bool(moves) or line.ends_a_game

    def finished(self) -> Record | InputError:
        if self._board and isinstance(self.found, Record):
            outcome = self._board.outcome()
            self.found.moves, self.found.result = self._board.moves, outcome and outcome.utility
        return self.found


class _Reader:
    """Decides of each line whether it goes on with the game above it or starts another."""

    def __init__(self, game: str, start: State) -> None:
        self._game, self._usual = game, start
        self._open: _OpenGame | None = None
        self._one_game_a_line = False

    def read(self, lines: Iterable[ListLine]) -> Reading:
        for line in lines:
            yield from self._take(line)
            if line.ends_a_game or self._one_game_a_line or (self._open and self._open.is_over):
                yield from self._close()
        yield from self._close()

    def _take(self, line: ListLine) -> Reading:
        above = None if line.position else self._open
        if above and above.takes(line):
            return
        fresh = self._try(self._usual, [], line)
        if isinstance(fresh.found, InputError) and is_title(self._usual, line):
            yield from self._close() if above else ()
        elif above is None or self._starts_a_game(above, fresh):
            if above and above.lines == 1 and len(fresh.written) > _FEW_MOVES:
                self._one_game_a_line = isinstance(above.found, Record) and isinstance(
                    fresh.found, Record
                )
            yield from self._close()
            self._open = fresh
        elif isinstance(above.found, Record):
            # Read from its start, the game gives an error with the move's own number.
            self._open = self._try(above.found.start, above.written, line)

    def _starts_a_game(self, above: _OpenGame, fresh: _OpenGame) -> bool:
        """Asked of a line that cannot go on with the game above it."""
        moves = fresh.written
        if isinstance(above.found, InputError):
            return len(moves) > _FEW_MOVES and legal_prefix(self._usual, moves) > _FEW_MOVES
        if isinstance(fresh.found, Record):
            # Among lines of a move or two, a line that could open a game is likelier a slip.
            return len(moves) > _FEW_MOVES or above.lines == 1
        onward = legal_prefix(above.found.start, above.written + moves) - len(above.written)
        return legal_prefix(self._usual, moves) > onward

    def _try(self, start: State, earlier: list[str], line: ListLine) -> _OpenGame:
        moves = earlier
        try:
            start = read_position(start, line.position) if line.position else start
            moves = earlier + moves_of(start, line)
            if moves == earlier and not (line.position or line.ends_a_game):
                raise RecordError("the line has no move in it")
            return _OpenGame(checked_record(self._game, self._usual, start, moves), moves)
        except InputError as error:
            return _OpenGame(error, moves)

    def _close(self) -> Reading:
        if self._open is not None:
            yield self._open.finished()
        self._open = None


def _which_game(source: Source, sample: list[ListLine]) -> tuple[str, State]:
    def fit(start: State) -> int:
        moves: list[str] = []
        try:
            for line in itertools.dropwhile(functools.partial(is_title, start), sample):
                start = read_position(start, line.position) if line.position else start
                moves += moves_of(start, line)
        except InputError:
            pass
        return legal_prefix(start, moves)

    return likeliest_game(source, fit)


def read_lists(source: Source) -> Reading:
    """The games of a file. Comments, titles, move numbers and final scores are skipped."""
    named: str | None = None

    def with_their_game(texts: Iterable[str]) -> Iterator[tuple[str | None, ListLine]]:
        nonlocal named
        for text in map(plain_spelling, texts):
            if heading := _GAME_LINE.match(text):
                named = heading[1]
            elif text and not COMMENT.match(text):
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
        position = f"{record.position} {AFTER_POSITION}" if record.position else ""
        needs_end = not record.moves or (following and _could_go_on(record, following))
        yield " ".join(filter(None, (position, spell(record), END if needs_end else ""))) + "\n"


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
