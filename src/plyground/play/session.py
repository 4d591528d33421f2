"""Two seats at one board."""

from collections.abc import Sequence
from typing import NamedTuple

from plyground import catalog
from plyground.game import Board, IllegalMoveError, InputError, InvalidMoveError, Move
from plyground.game.notation import forced_pass, player_name
from plyground.players import Player
from plyground.players.human import Human
from plyground.search.engine import Engine
from plyground.search.limits import Limit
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
    """A game between two players, either or both of whom may be people."""

    def __init__(self, board: Board, players: Sequence[str | Player]) -> None:
        self.board = board
        self.seats = [
            Seat(player_name(board.state, side), _name_of(who), catalog.for_board(who, board))
            for side, who in enumerate(players)
        ]
        self._adviser = Engine()

    @property
    def seat(self) -> Seat:
        """The seat that is to move."""
        return self.seats[self.board.turn]

    @property
    def waits_for_a_person(self) -> bool:
        """False while `advance` can go on. It passes for a person who has to."""
        return self.seat.is_human and forced_pass(self.board.state) is None

    def play(self, move: Move, analysis: Analysis | None = None) -> Turn:
        """Play a move for the seat that is to move."""
        seat, action = self.seat, self.board.action_of(move)
        turn = Turn(seat, self.board.name_of(action), analysis)
        self.board.push(action)
        return turn

    def advance(self) -> Turn:
        """Have the player to move choose, and play its move."""
        seat, moves = self.seat, self.board.legal_moves
        if len(moves) == 1 and (isinstance(seat.player, Searcher) or seat.is_human):
            return self.play(moves[0])
        if isinstance(seat.player, Searcher):
            analysis = seat.player.analyse(self.board)
            return self.play(analysis.best, analysis)
        move = seat.player(self.board.copy())
        try:
            return self.play(move)
        except (InvalidMoveError, IllegalMoveError) as error:
            raise type(error)(f"{seat.name} chose a bad move: {error}") from None

    def undo(self) -> list[Move]:
        """Go back to the last choice that a person made. Returns the moves taken back."""
        earlier, taken_back = self.board.states[:-1], None
        for distance, state in enumerate(reversed(earlier), 1):
            if self.seats[state.player()].is_human and forced_pass(state) is None:
                taken_back = [self.board.pop() for _ in range(distance)]
                break
        if taken_back is None:
            raise InputError("there is no move of yours to take back")
        return taken_back[::-1]

    def hint(self) -> Analysis:
        """The engine's choice for the side to move."""
        return self._adviser.analyse(self.board)

    def set_time(self, seconds: float) -> None:
        """Give the hints and every player that searches this long, in place of their limits."""
        limit = Limit(time=seconds)
        for player in (self._adviser, *(seat.player for seat in self.seats)):
            if isinstance(player, Searcher):
                player.limit = limit


def play_game(board: Board, first: str | Player, second: str | Player) -> Board:
    """Play on from the board to the end of the game, and return the finished copy."""
    session = Session(board.copy(), (first, second))
    while session.board.legal_actions:
        session.advance()
    return session.board


def _name_of(who: str | Player) -> str:
    return who if isinstance(who, str) else getattr(who, "__name__", type(who).__name__)
