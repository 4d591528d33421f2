"""The seats at one board, and the record of what is played on it."""

import contextlib
import functools
import random
from collections.abc import Sequence
from typing import NamedTuple

from plyground import catalog
from plyground.game import (
    CHANCE,
    Board,
    IllegalMoveError,
    InputError,
    InvalidMoveError,
    Move,
    hooks,
    traits,
)
from plyground.game.notation import forced_pass, player_name
from plyground.play.game_tree import GameTree, last_choice
from plyground.players import Human, Player, close, game_over, opponent_resigned
from plyground.players.randomness import seeded
from plyground.records import Record
from plyground.records.record import RESIGNATION, Line, shared_plies
from plyground.search.engine import Engine
from plyground.search.limits import Limit
from plyground.search.results import Analysis
from plyground.search.searcher import Searcher
from plyground.validation import whole


class SessionSeat(NamedTuple):
    """One side of the board, and who plays it."""

    side: str  # such as "Black"
    name: str  # such as "engine,time=2"
    player: Player

    @property
    def is_human(self) -> bool:
        """Whether the interface has to ask for this seat's moves."""
        return isinstance(self.player, Human)


class Turn(NamedTuple):
    """A move that was played, with the search behind it if there was one."""

    seat: SessionSeat
    move: Move
    analysis: Analysis | None = None


class Session:
    """A game between people or programs. Make moves through it, and not on its board.

    Its `tree` holds the result and the line in play. `board` and `ply` are the position that is
    looked at, which comes into play only when a move is made there.
    """

    def __init__(
        self,
        board: Board,
        players: Sequence[str | Player],
        *,
        seed: int | None = None,
        record: Record | None = None,
    ) -> None:
        """`seed` decides the moves of chance. `record` is the game that the board is part of."""
        wanted = traits(board.state).players
        if len(players) != wanted:
            raise InputError(f"this game is for {'one player' if wanted == 1 else 'two players'}")
        self.seats = [
            SessionSeat(
                player_name(board.state, side), _name_of(who), catalog.for_board(who, board)
            )
            for side, who in enumerate(players)
        ]
        self._rng = seeded(seed)
        self._chance = SessionSeat("Chance", "chance", self._roll)
        record = record or Record.of(board, type(board.state).__name__)
        if record.result is not None and not any(seat.is_human for seat in self.seats):
            # Programs that play on from a finished game's position play a game of their own.
            record = Record(record.game, record.start, board.moves, record.position)
        self._set_record(record, board)
        # While this is set, as after a jump, nobody moves until a person says so.
        self.is_paused = False

    def _set_record(self, record: Record, board: Board) -> None:
        self.tree, names = GameTree(record, board), tuple(seat.name for seat in self.seats)
        self.record, record.players = record, record.players or names
        # A player that learns from its games hears of each once, and only of those that it played.
        self._is_rated = record.result is None and record.players == names
        self._earlier: Board | None = None  # the position looked at, unless it is the one in play
        moves = board.moves
        if moves != record.moves:
            shared = shared_plies(moves, record.moves)
            if record.current is not None:
                self.tree.go_to(tuple(record.moves), len(record.moves))
            self.go_to(shared)
            for move in moves[shared:]:
                self._play_from_here()
                self.tree.play(move)

    @property
    def board(self) -> Board:
        """The position that is looked at."""
        return self._earlier or self.tree.board

    @property
    def ply(self) -> int:
        """How many moves lead to that position."""
        return len(self._earlier.states) - 1 if self._earlier else self.tree.ply

    @property
    def is_at_result(self) -> bool:
        """Whether that position is the one in which the game ended."""
        return self.tree.has_result and self.tree.ends_with_result(self.tree.line[: self.ply])

    @functools.cached_property
    def _hint_engine(self) -> Engine:
        return Engine()

    @property
    def seat(self) -> SessionSeat:
        """The seat that is to move."""
        return self._chance if self.board.turn == CHANCE else self.seats[self.board.turn]

    @property
    def waits_for_a_person(self) -> bool:
        """Whether a person has to act. `advance` plays a forced pass for them."""
        return self.is_paused or (self.seat.is_human and forced_pass(self.board.state) is None)

    def play(self, move: Move, analysis: Analysis | None = None) -> Turn:
        """Play a move for the seat that is to move. A line that it leaves becomes a variation."""
        seat = self.seat
        if self._earlier:
            self._earlier.action_of(move)  # a mistyped move must not bring the position into play
            self._play_from_here()
        turn = Turn(seat, self.tree.play(move), analysis)
        self.is_paused = False
        if self._is_rated and self.tree.has_result:
            self._is_rated = False
            for side, seat in enumerate(self.seats):
                game_over(seat.player, self.board, side)
        return turn

    def _play_from_here(self) -> None:
        if self._earlier:
            self.tree.go_to(self.tree.line, self.ply)
            self._earlier = None

    def resign(self) -> SessionSeat:
        """End the game in favour of the other side. Returns the seat that gave up."""
        if not (len(self.seats) == 2 and self.seat.is_human and self.board.legal_actions):
            raise InputError("you can resign only on your turn, in a game of two players")
        if self._earlier and not self.tree.has_result:
            raise InputError("the game stands at another position; play a move first")
        side = self.board.turn
        self.forfeit()
        if self._is_rated:
            self._is_rated = False
            opponent_resigned(self.seats[1 - side].player)
        return self.seat

    def forfeit(self) -> None:
        """End the game in the position that is looked at: the side to move has resigned."""
        if not self.tree.has_result:
            self._play_from_here()
        self.tree.forfeit(self.board.turn, RESIGNATION)

    def advance(self) -> Turn:
        """Have the player to move choose, and play its move."""
        seat, moves = self.seat, self.board.legal_moves
        if len(moves) == 1 and (isinstance(seat.player, Searcher) or seat.is_human):
            return self.play(moves[0])
        if isinstance(seat.player, Searcher):
            analysis = seat.player.choose(self.board)
            return self.play(analysis.best, analysis)
        move = seat.player(self.board.copy())
        try:
            return self.play(move)
        except (InvalidMoveError, IllegalMoveError) as error:
            raise type(error)(f"{seat.name} chose a bad move: {error}") from None

    def _roll(self, board: Board) -> Move:
        return roll(board, self._rng)

    def undo(self) -> list[Move]:
        """Go back to a person's last choice. Returns the moves undone."""
        people = [side for side, seat in enumerate(self.seats) if seat.is_human]
        line, ply = self.tree.line, last_choice(self.board, people)
        taken_back = list(line[ply : self.ply])
        self.tree.go_to(line, ply)
        self._earlier, self.is_paused = None, False
        return taken_back

    def go_to(self, ply: int) -> None:
        """Look at the position after so many moves of the line in play, and pause there."""
        line = self.tree.line
        whole("the move", ply, 0, len(line))
        self._earlier = None if ply == self.tree.ply else self.tree.board_at(line[:ply])
        self.is_paused = True

    def follow(self, line: Line) -> None:
        """Put another line in play, as far as the first move that is its own."""
        self.tree.go_to(line, min(shared_plies(self.tree.line, line) + 1, len(line)))
        self.go_to(self.tree.ply)

    def load(self, record: Record) -> None:
        """Take another record of the same game, where it was saved. The seats stay as they are."""
        if record.game != self.record.game:
            raise InputError(f"that is a game of {record.game}, not of {self.record.game}")
        self._set_record(record, record.board())
        self.is_paused = True

    def hint(self) -> Analysis:
        """The engine's choice for the side to move."""
        return self._hint_engine.analyse(self.board)

    def set_time(self, seconds: float) -> None:
        """Give the hints and every player that searches this long, in place of their limits."""
        limit = Limit(time=seconds)
        for player in (self._hint_engine, *(seat.player for seat in self.seats)):
            if isinstance(player, Searcher):
                player.limit = limit

    def close(self) -> None:
        """Let the players give up what they hold, such as an outside engine's process."""
        for seat in self.seats:
            close(seat.player)


def roll(board: Board, rng: random.Random) -> Move:
    """A move of chance, drawn by its probability."""
    weights = [hooks.probability(board.state, action) for action in board.legal_actions]
    return rng.choices(board.legal_moves, weights)[0]


def play_game(board: Board, *players: str | Player, seed: int | None = None) -> Board:
    """Play on from the board to the end of the game, and return the finished copy."""
    with contextlib.closing(Session(board.copy(), players, seed=seed)) as session:
        while session.board.legal_actions:
            session.advance()
    return session.board


def _name_of(who: str | Player) -> str:
    return who if isinstance(who, str) else getattr(who, "__name__", type(who).__name__)
