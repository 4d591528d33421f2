"""A game of the app: a session, who may touch it, and its form as a document."""

import functools
import secrets
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Final, Self

from plyground.game import CHANCE, Board, InputError, Move
from plyground.game.notation import forced_pass, read_position
from plyground.play.app import limits
from plyground.play.app.frames import frame_of
from plyground.play.app.refusal import Refusal
from plyground.play.app.routing import Json
from plyground.play.app.seats import Seat
from plyground.play.app.shelf import Offer, Shelf
from plyground.play.session import Session, board_at
from plyground.players.human import Human
from plyground.records import Record
from plyground.search.limits import DEFAULT_SECONDS

FORMAT: Final = 1

_TOKEN_BYTES: Final = 16
_USUAL_PACE: Final = 0.5


def new_token() -> str:
    """For a game or an invitation. Nobody can guess one."""
    return secrets.token_urlsafe(_TOKEN_BYTES)


@dataclass
class Terms:
    """All that is stored of a game, besides its seats and its record."""

    owner: str
    holders: list[str]  # the visitors in whose lists it stands
    id: str = field(default_factory=new_token)
    version: int = 0  # counts every change
    step: int = 0  # counts the changes of the position in play
    updated: float = 0
    invite: str | None = None
    think_seconds: float = DEFAULT_SECONDS
    pace_seconds: float = _USUAL_PACE
    paused: bool = False
    single_step: bool = False  # one move is wanted in spite of the pause
    resigned: int | None = None
    rematch: str | None = None
    is_rated: bool = False  # the next end of this game moves the adaptive opponent
    rating: Json | None = None
    problem: str | None = None  # why the AI could not move
    takeback: Json | None = None  # the "asker", "ply" and "line" that wait for a friend's consent


_TERMS: Final = Terms.__dataclass_fields__.keys()


class StoredGame:
    """Change it through its methods, and then have `Keeper` store it."""

    def __init__(
        self, offer: Offer, terms: Terms, seats: list[Seat], record: Record, board: Board
    ) -> None:
        """The board is at the end of the record."""
        self.offer, self.terms, self.seats, self.record = offer, terms, seats, record
        # To the session, every move comes from outside. The record keeps the names that it had.
        names = record.players
        self.session = Session(board, [Human() for _ in seats], record=record)
        record.players = names
        self._end = record.moves.copy(), board.copy()
        self.is_as_stored = False

    @property
    def board(self) -> Board:
        """The position in play."""
        return self.session.board

    @property
    def is_over(self) -> bool:
        """Whether the line in play has ended, on the board or by resignation."""
        return self.terms.resigned is not None or not self.board.legal_actions

    @property
    def seat_to_move(self) -> Seat | None:
        """None once the game is over."""
        return None if self.is_over else self.seats[self.board.turn]

    @property
    def waits_for_the_ai(self) -> bool:
        """Whether an AI's move is due."""
        seat, terms = self.seat_to_move, self.terms
        return seat is not None and not seat.is_human and (terms.single_step or not terms.paused)

    @property
    def has_people(self) -> bool:
        """False for AI against AI."""
        return any(seat.is_human for seat in self.seats)

    def is_controlled_by(self, visitor: str) -> bool:
        """Whether the visitor holds a seat, or made the game."""
        return visitor == self.terms.owner or any(seat.holder == visitor for seat in self.seats)

    def sides_of(self, visitor: str) -> list[int]:
        """The sides for which the visitor moves."""
        return [side for side, seat in enumerate(self.seats) if seat.holder == visitor]

    def has_friend_of(self, visitor: str) -> bool:
        """Whether another person plays here, and has not left."""
        others = set(self.terms.holders) - {visitor}
        return any(seat.holder in others for seat in self.seats)

    @property
    def main_line(self) -> Board:
        """The board at the end of the record."""
        moves = self.record.moves
        if self._end[0] != moves:
            self._end = moves.copy(), self.board.copy()
            self._end[1].push_all(moves[self.session.ply :])
        return self._end[1]

    @functools.cached_property
    def frame(self) -> Json:
        """What to draw of the position in play."""
        frame = frame_of(self.offer.look, self.board, self.record.moves)
        if (loser := self.terms.resigned) is None:
            return frame
        sides = self.offer.sides
        winner = 1 - loser if len(sides) == 2 else None
        text = f"{sides[loser]} resigns." + ("" if winner is None else f" {sides[winner]} wins.")
        return frame | {"turn": None, "legal": [], "outcome": {"winner": winner, "text": text}}

    def board_at(self, ply: int) -> Board:
        """A copy of the position after so many moves of the main line."""
        return board_at(self.record, ply, self.main_line)

    def play(self, move: Move) -> None:
        """Play for the side to move."""
        self.session.play(move)
        self.moved()

    def go_to(self, ply: int, line: int | None = None) -> None:
        """Put another position in play: of the main line, or of the variation of this number."""
        if line is not None:
            self.session.follow(self.record.variations[line])
        self.session.go_to(ply, self.main_line)
        self.moved()

    def resign(self, side: int) -> None:
        """End the game where it stands."""
        self.moved()
        self.terms.resigned = side

    def moved(self) -> None:
        """The position in play is another. Dice and forced passes take nobody's choice."""
        while self.board.legal_actions and len(self.record.moves) <= limits.PLIES:
            if self.board.turn == CHANCE:
                self.session.advance()
            elif (passing := forced_pass(self.board.state)) is not None:
                self.session.play(passing)
            else:
                break
        check_size(self.record)
        terms = self.terms
        terms.step += 1
        terms.resigned = terms.problem = terms.takeback = None
        terms.single_step = False
        vars(self).pop("frame", None)

    def to_document(self) -> Json:
        """Plain data, with what a list of games shows."""
        record, outcome = self.record, self.frame["outcome"]
        return {
            "format": FORMAT,
            **vars(self.terms),
            "game": self.offer.name,
            "seats": [vars(seat) for seat in self.seats],
            "ply": self.session.ply,
            "turn": self.frame["turn"],
            "outcome": outcome and outcome["text"],
            "record": {
                "position": record.position,
                "moves": record.moves,
                "players": record.players,
                "result": record.result,
                "tags": record.tags,
                "variations": record.variations,
                "comments": list(record.comments.items()),
            },
        }

    @classmethod
    def from_document(cls, document: Json, shelf: Shelf, older: Self | None = None) -> Self:
        """The game that `to_document` described. Another version of it saves the replay."""
        if document["format"] > FORMAT:
            raise Refusal("A newer Plyground stored this game. Update to open it.", HTTPStatus.GONE)
        offer, kept = shelf.game(document["game"]), document["record"]
        start = read_position(offer.start, kept["position"]) if kept["position"] else offer.start
        record = Record(
            offer.recorded_as,
            start,
            list(kept["moves"]),
            kept["position"],
            tuple(kept["players"]),
            kept["result"],
            kept["tags"],
            list(map(tuple, kept["variations"])),
            {tuple(path): text for path, text in kept["comments"]},
        )
        terms = Terms(**{name: document[name] for name in document.keys() & _TERMS})
        seats = [Seat(**seat) for seat in document["seats"]]
        try:
            end = board_at(record, len(record.moves), older._end[1] if older else Board(start))
        except InputError as error:
            raise InputError(f"this game no longer fits its rules: {error}") from error
        game = cls(offer, terms, seats, record, end)
        game.session.go_to(document["ply"])
        return game


def check_size(record: Record) -> None:
    """Refuse a game that would be slow to store after each move."""
    if len(record.moves) > limits.PLIES:
        raise InputError(f"a game here has at most {limits.PLIES:,} plies")
    lines = (record.moves, *record.variations, *record.comments)
    if sum(map(len, lines)) > limits.PLIES_WITH_VARIATIONS:
        raise InputError(
            f"a game here has at most {limits.PLIES_WITH_VARIATIONS:,} plies with its variations; "
            "save it, and start another"
        )
