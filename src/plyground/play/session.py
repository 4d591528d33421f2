"""The seats at one board, and the record of what is played on it."""

import contextlib
import functools
from collections.abc import Container, Sequence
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
from plyground.players import Player, close, game_over, opponent_resigned
from plyground.players.human import Human
from plyground.players.luck import seeded
from plyground.records import Record
from plyground.records.record import RESIGNATION, TERMINATION, Line, shared_plies
from plyground.search.engine import Engine
from plyground.search.limits import Limit, whole
from plyground.search.results import Analysis
from plyground.search.searcher import Searcher


class Seat(NamedTuple):
    """One side of the board."""

    side: str  # such as "Black"
    name: str  # such as "engine,time=2"
    player: Player

    @property
    def is_human(self) -> bool:
        """Whether the interface has to ask for this seat's moves."""
        return isinstance(self.player, Human)


class Turn(NamedTuple):
    """A move that was played, with the search behind it if there was one."""

    seat: Seat
    move: Move
    analysis: Analysis | None = None


class Session:
    """A game whose players may be people or not. Move through it, and not on its board."""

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
        self.board = board
        self.seats = [
            Seat(player_name(board.state, side), _name_of(who), catalog.for_board(who, board))
            for side, who in enumerate(players)
        ]
        self._dice = seeded(seed)
        self._chance = Seat("Chance", "chance", self._roll)
        self._take(record or Record.of(board, type(board.state).__name__))
        self.ply = 0  # how many of the record's moves are on the board
        for move in board.moves:
            self._note(move)
        # While this is set, as after a jump, nobody moves until a person says so.
        self.is_paused = False

    def _take(self, record: Record) -> None:
        self.record, names = record, tuple(seat.name for seat in self.seats)
        record.players = record.players or names
        # A player that learns from its games hears of each once, and only of those that it played.
        self._counts = record.result is None and record.players == names

    @functools.cached_property
    def _adviser(self) -> Engine:
        return Engine()

    @property
    def seat(self) -> Seat:
        """The seat that is to move."""
        return self._chance if self.board.turn == CHANCE else self.seats[self.board.turn]

    @property
    def waits_for_a_person(self) -> bool:
        """False while `advance` can go on. It passes for a person who has to."""
        return self.is_paused or (self.seat.is_human and forced_pass(self.board.state) is None)

    def play(self, move: Move, analysis: Analysis | None = None) -> Turn:
        """Play a move for the seat that is to move. A line that it leaves becomes a variation."""
        action = self.board.action_of(move)
        turn = Turn(self.seat, self.board.name_of(action), analysis)
        self.board.push(turn.move)
        self._note(turn.move)
        self.is_paused = False
        if outcome := self.board.outcome():
            self._finish(outcome.utility)
        return turn

    def _finish(self, result: float) -> None:
        if self.record.result is None:
            self.record.result = result
        if self._counts:
            self._counts = False
            for side, seat in enumerate(self.seats):
                game_over(seat.player, self.board, side)

    def resign(self) -> Seat:
        """End the game in favour of the other side. Returns the seat that gave up."""
        if not (len(self.seats) == 2 and self.seat.is_human and self.board.legal_actions):
            raise InputError("you can resign only on your turn, in a game of two players")
        if self.ply < len(self.record.moves) or self.record.result is not None:
            raise InputError("the game goes on or has ended after this position; play a move first")
        side = self.board.turn
        self.record.result, self.record.tags[TERMINATION] = 2 * side - 1, RESIGNATION
        if self._counts:
            self._counts = False
            opponent_resigned(self.seats[1 - side].player)
        return self.seat

    def _note(self, move: Move) -> None:
        self.record.play(self.ply, move)
        self.ply += 1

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
        weights = [hooks.probability(board.state, action) for action in board.legal_actions]
        return self._dice.choices(board.legal_moves, weights)[0]

    def last_choice(self, sides: Container[int]) -> int:
        """The ply at which one of these sides last had a choice."""
        for ply, state in reversed(list(enumerate(self.board.states[:-1]))):
            if state.player() in sides and forced_pass(state) is None:
                return ply
        raise InputError("there is no move of yours to take back")

    def undo(self) -> list[Move]:
        """Go back to a person's last choice. Returns the moves undone."""
        ply = self.last_choice([side for side, seat in enumerate(self.seats) if seat.is_human])
        taken_back = self.record.moves[ply : self.ply]
        self.go_to(ply)
        self.is_paused = False
        return taken_back

    def go_to(self, ply: int, near: Board | None = None) -> None:
        """Show the position after so many moves of the main line, and pause there."""
        whole("the move", ply, 0, len(self.record.moves))
        self.board = board_at(self.record, ply, near or self.board)
        self.ply, self.is_paused = ply, True

    def follow(self, line: Line) -> None:
        """Make a variation the main line, and go to its first move."""
        ply = self.record.branch_point(line)
        self.record.follow(line)
        self.go_to(min(ply + 1, len(line)))

    def load(self, record: Record) -> None:
        """Take another record of the same game, and go to its end. The seats stay as they are."""
        if record.game != self.record.game:
            raise InputError(f"that is a game of {record.game}, not of {self.record.game}")
        self._take(record)
        self.go_to(len(record.moves), Board(record.start))

    def hint(self) -> Analysis:
        """The engine's choice for the side to move."""
        return self._adviser.analyse(self.board)

    def set_time(self, seconds: float) -> None:
        """Give the hints and every player that searches this long, in place of their limits."""
        limit = Limit(time=seconds)
        for player in (self._adviser, *(seat.player for seat in self.seats)):
            if isinstance(player, Searcher):
                player.limit = limit

    def close(self) -> None:
        """Let the players give up what they hold, such as an outside engine's process."""
        for seat in self.seats:
            close(seat.player)


def board_at(record: Record, ply: int, near: Board) -> Board:
    """As `record.board(ply)`, with no replay of what a board from the same start has played."""
    played = near.moves
    shared = min(ply, shared_plies(played, record.moves))
    board = near.copy()
    for _ in played[shared:]:
        board.pop()
    board.push_all(record.moves[shared:ply])
    return board


def play_game(board: Board, *players: str | Player, seed: int | None = None) -> Board:
    """Play on from the board to the end of the game, and return the finished copy."""
    with contextlib.closing(Session(board.copy(), players, seed=seed)) as session:
        while session.board.legal_actions:
            session.advance()
    return session.board


def _name_of(who: str | Player) -> str:
    return who if isinstance(who, str) else getattr(who, "__name__", type(who).__name__)
