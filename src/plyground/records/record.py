"""One game as it was played, with the lines that were tried beside it."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Final, Self, TypeAlias

from plyground.game import Board, InputError, Move, State
from plyground.game.errors import quoted
from plyground.game.notation import position_text

# The tag that says why a game ended before its rules ended it.
TERMINATION: Final = "Termination"
RESIGNATION: Final = "resignation"
TIME_FORFEIT: Final = "time forfeit"
AGREEMENT: Final = "agreement"
OPENING: Final = "Opening"

Line: TypeAlias = tuple[Move, ...]


@dataclass(slots=True)
class Record:
    """A game of any kind. Passes, dice and dealt pieces are moves like the rest."""

    game: str  # such as "reversi:6", or the class name of a user's game
    start: State
    moves: list[Move] = field(default_factory=list)  # the main line
    position: str | None = None  # `start` as text, unless it is the usual start
    players: tuple[str, ...] = ()  # only labels, the first player's first
    result: float | None = None  # the first player's utility
    tags: dict[str, str] = field(default_factory=dict)  # under PGN's names, such as "Event"
    variations: list[Line] = field(default_factory=list)  # each in full, from the start
    comments: dict[Line, str] = field(default_factory=dict)  # by the moves that lead to them
    # The moves to the position in play, where play went back into a game that has its result.
    current: Line | None = None

    @classmethod
    def of(cls, board: Board, game: str, usual_start: State | None = None) -> Self:
        """The board's history. Without `usual_start`, its first position counts as the usual."""
        start, outcome = board.states[0], board.outcome()
        position = None if usual_start in (None, start) else position_text(start)
        return cls(game, start, board.moves, position, result=outcome and outcome.utility)

    def board(self, ply: int | None = None) -> Board:
        """The position after so many moves of the main line, or after all of them."""
        if ply is not None and not 0 <= ply <= len(self.moves):
            raise InputError(f"there is no move {quoted(ply)}: choose from 0 to {len(self.moves)}")
        return Board(self.start, self.moves[:ply])

    def play(self, ply: int, move: Move) -> None:
        """Make a legal move the main line's next after `ply`. What it replaces is a variation."""
        if ply < len(self.moves) and self.moves[ply] == move:
            return
        path = (*self.moves[:ply], move) if self.variations or ply < len(self.moves) else ()
        known = next((line for line in self.variations if line[: ply + 1] == path), None)
        if known is None and ply == len(self.moves):
            self.moves.append(move)
            self.result = self.current = None
            self.tags.pop(TERMINATION, None)
        elif known is None:
            self._branch(path)
        else:
            self.follow(known)

    def follow(self, line: Line) -> None:
        """Make a legal line the main one, and keep the old one as a variation."""
        self._branch(line)
        outcome = self.board().outcome()
        self.result = outcome and outcome.utility

    def _branch(self, line: Line) -> None:
        old = tuple(self.moves)
        self.variations = [each for each in self.variations if each != line]
        if line[: len(old)] != old:
            self.variations.append(old)
        self.moves, self.result, self.current = list(line), None, None
        self.tags.pop(TERMINATION, None)

    def branch_point(self, line: Line) -> int:
        """How many moves a line has in common with the main one."""
        return shared_plies(self.moves, line)

    def copy(self) -> Self:
        """A record to change without changing this one."""
        return dataclasses.replace(
            self,
            moves=self.moves.copy(),
            tags=self.tags.copy(),
            variations=self.variations.copy(),
            comments=self.comments.copy(),
        )

    @property
    def title(self) -> str:
        """Who played, where and when, as far as that is known. It is safe to print."""
        names = " v ".join(name or "?" for name in self.players)
        event, date = self.tags.get("Event", ""), self.tags.get("Date", "")
        parts = (names, event, "" if date in event else date)
        return printable(", ".join(filter(None, parts)))


def shared_plies(one: Sequence[Move], other: Sequence[Move]) -> int:
    """The length of the opening that two lines share."""
    differing = (ply for ply, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def printable(text: str) -> str:
    """The text on one line, with nothing in it that a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(character if character.isprintable() else " " for character in text)
