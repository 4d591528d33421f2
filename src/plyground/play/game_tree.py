"""A game's lines, its result, and the position in play. The terminal and the app share it.

Until a game has a result, its main line is exactly the moves in play, and moves that were taken
back are a variation. Once it has one, the main line and the result stay as they are, and any
further play makes variations. Looking at a position changes nothing here.
"""

from collections.abc import Container, Sequence

from plyground.game import Board, InputError, Move, traits
from plyground.game.hooks import MAX_UTILITY, largest_utility
from plyground.game.notation import forced_pass
from plyground.records import Record
from plyground.records.record import TERMINATION, Line, shared_plies


class GameTree:
    """A record that is being played. Change its moves and result only through this."""

    def __init__(self, record: Record, near: Board | None = None) -> None:
        """`near` is a board from the same start, whose moves need not be played again."""
        self.record = record
        if not self.has_result or self.ends_with_result(self.path):
            record.current = None
        near = near or Board(record.start)
        self._furthest = tuple(near.moves), near.copy()  # a line that was replayed, with its board
        self.board = _moved(*self._furthest, self.path)  # the position in play
        self._note_outcome()

    @property
    def has_result(self) -> bool:
        """Whether the game has ended, wherever play now stands."""
        return self.record.result is not None

    @property
    def path(self) -> Line:
        """The moves that lead to the position in play."""
        return tuple(self.record.moves) if self.record.current is None else self.record.current

    @property
    def ply(self) -> int:
        """How many moves lead to the position in play."""
        return len(self.record.moves if self.record.current is None else self.record.current)

    @property
    def line(self) -> Line:
        """The line in play: the path, and the moves that are known to follow it."""
        return self._line_through(self.path)

    @property
    def other_lines(self) -> list[Line]:
        """Every line but the one in play. A finished game's main line comes first."""
        main = [tuple(self.record.moves)] if self.has_result else []
        line = self.line
        return [other for other in (*main, *self.record.variations) if other != line]

    @property
    def is_at_result(self) -> bool:
        """Whether the position in play is the one in which the game ended."""
        return self.has_result and self.record.current is None

    @property
    def is_over(self) -> bool:
        """Whether play has stopped: at the game's result, or at the end of a variation."""
        return self.is_at_result or not self.board.legal_actions

    @property
    def can_reopen(self) -> bool:
        """Whether play stands at a result that the rules did not force, such as a resignation."""
        return self.is_at_result and bool(self.board.legal_actions)

    def ends_with_result(self, path: Sequence[Move]) -> bool:
        """Whether the game ended after exactly these moves."""
        return self.has_result and list(path) == self.record.moves

    def board_at(self, path: Sequence[Move]) -> Board:
        """A new board with these moves on it. Only those that no board in memory has are played."""
        if (path := tuple(path)) == self.path:
            return self.board.copy()
        if _starts_with(self._furthest[0], path):
            return _moved(*self._furthest, path)
        known = (self._furthest, (self.path, self.board))
        board = _moved(*max(known, key=lambda near: shared_plies(near[0], path)), path)
        self._furthest = path, board.copy()
        return board

    def record_of_line(self) -> Record:
        """The line in play as a game of its own."""
        record, line = self.record, self.line
        if self.ends_with_result(line):
            return record.copy()
        outcome = self.board_at(line).outcome()
        result = outcome and outcome.utility
        return Record(
            record.game, record.start, list(line), record.position, record.players, result
        )

    def play(self, move: Move) -> Move:
        """Play a move in the position in play, and return its usual name."""
        name = self.board.name_of(self.board.action_of(move))
        self.board.push(name)
        if self.has_result or self.record.variations:
            path = (*self.path, name)
            self._enter(self._line_through(path), len(path))
        else:
            # The usual case takes no longer in a long game than in a short one.
            self.record.moves.append(name)
        self._note_outcome()
        return name

    def go_to(self, line: Line, ply: int) -> None:
        """Put the position after so many moves of a line in play. No line is lost."""
        # This checks the rest of the line, and keeps it in memory.
        self._furthest = line, self.board_at(line)
        self.board = self.board_at(line[:ply])
        self._enter(line, ply)
        self._note_outcome()

    def end(self, winner: int | None, termination: str) -> None:
        """End the game in the position in play, for a reason that the board does not show."""
        if self.has_result:
            raise InputError("this game has its result already")
        largest = largest_utility(self.record.start)
        margin = int(largest) if 1 <= largest < MAX_UTILITY else 1
        self.record.result = 0 if winner is None else -margin if winner else margin
        self.record.tags[TERMINATION] = termination

    def forfeit(self, side: int, termination: str) -> None:
        """End the game as a loss for the side."""
        self.end(1 - side if traits(self.record.start).players == 2 else None, termination)

    def reopen(self, note: str) -> None:
        """Take back a result for which `can_reopen` holds. The note stays as a comment."""
        record = self.record
        record.result = None
        record.tags.pop(TERMINATION, None)
        record.comments[self.path] = f"{record.comments.get(self.path, '')} {note}".strip()

    def _line_through(self, path: Line) -> Line:
        main = [tuple(self.record.moves)] if self.has_result else []
        latest_first = (*main, *reversed(self.record.variations))
        return next((line for line in latest_first if _starts_with(line, path)), path)

    def _enter(self, line: Line, ply: int) -> None:
        record, path = self.record, line[:ply]
        known = dict.fromkeys((*record.variations, self.line))
        if self.has_result:
            record.current = None if self.ends_with_result(path) else path
        else:
            record.moves = list(path)
        # The line goes last, which is how `_line_through` knows it from others with this path.
        kept = [*(other for other in known if not _starts_with(line, other)), line]
        main = tuple(record.moves)
        record.variations = [other for other in kept if not _starts_with(main, other)]

    def _note_outcome(self) -> None:
        if not self.has_result and (outcome := self.board.outcome()):
            self.record.result = outcome.utility


def last_choice(board: Board, sides: Container[int]) -> int:
    """The ply at which one of these sides last had a choice."""
    for ply, state in reversed(list(enumerate(board.states[:-1]))):
        if state.player() in sides and forced_pass(state) is None:
            return ply
    raise InputError("there is no move of yours to take back")


def _moved(played: Line, board: Board, path: Sequence[Move]) -> Board:
    """A copy of a board that has `played` on it, with `path` in its place."""
    shared, board = shared_plies(played, path), board.copy()
    for _ in played[shared:]:
        board.pop()
    board.push_all(path[shared:])
    return board


def _starts_with(line: Line, path: Line) -> bool:
    return line[: len(path)] == path
