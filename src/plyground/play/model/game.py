"""A game of the app: its seats, its lines and result, its clock, and who may change what."""

import copy
import dataclasses
import enum
import functools
import secrets
from dataclasses import dataclass, field
from typing import Final, NamedTuple, Self

from plyground.game import CHANCE, Board, InputError, Move
from plyground.game.notation import forced_pass
from plyground.play.game_tree import GameTree, last_choice
from plyground.play.model.clock import GameClock
from plyground.play.model.errors import ConflictError, ForbiddenError
from plyground.play.model.frames import frame_of
from plyground.play.model.registry import GameType
from plyground.play.model.seats import ADAPTIVE, HUMAN, Seat
from plyground.play.model.store import Json
from plyground.play.session import roll
from plyground.play.wording import describe_result, winner_of
from plyground.records import Record
from plyground.records.record import AGREEMENT, RESIGNATION, TIME_FORFEIT, Line
from plyground.search.limits import DEFAULT_SECONDS

# Of any one line, and of all lines together. A variation counts from the first move.
MAX_PLIES: Final = 2_000
MAX_PLIES_WITH_VARIATIONS: Final = 10_000

_TOKEN_BYTES: Final = 16
_DEFAULT_PACE: Final = 0.5
_TIME_CONTROL: Final = "TimeControl"


class ProposalKind(enum.StrEnum):
    """What a proposal asks for. The values are those that the API gives."""

    GO_TO = "goto"  # put another position in play
    RESET = "reset"  # start again
    REOPEN = "reopen"  # take back a result that the rules did not force
    DRAW = "draw"


class Proposal(NamedTuple):
    """A takeback request or a draw offer, which needs the other person's consent."""

    kind: ProposalKind
    asker: str  # a visitor
    line: Line = ()  # with `ply`, the position that would then be in play
    ply: int = 0
    number: int = 0  # tells it from every other proposal in its game


def new_token() -> str:
    """A random id for a game or an invitation, which nobody can guess."""
    return secrets.token_urlsafe(_TOKEN_BYTES)


@dataclass
class Game:
    """A stored game. Change it only through its methods, within `GameRepository.change`."""

    type: GameType
    tree: GameTree
    seats: list[Seat]
    owner: str
    holders: list[str]  # the visitors in whose lists it stands
    id: str = field(default_factory=new_token)
    version: int = 0  # counts every change
    step: int = 0  # counts the changes of the position in play
    updated: float = 0
    invite: str | None = None
    think_seconds: float = DEFAULT_SECONDS
    pace_seconds: float = _DEFAULT_PACE
    paused: bool = False
    single_step: bool = False  # one move is wanted in spite of the pause
    problem: str | None = None  # why the game cannot go on
    outcome: str | None = None  # the result in words
    rematch: str | None = None
    is_rated: bool = False  # the result moves the adaptive opponent
    rating: Json | None = None  # where it moved it: "before" and "after"
    clock: GameClock | None = None
    proposal: Proposal | None = None  # waits for an answer
    declined: Proposal | None = None  # until its asker next does something
    # All that was stored, if the rules have changed and `tree` holds only what is still legal.
    outdated_record: Record | None = None
    # The finished game that a reset has cleared away, until the repository has stored it.
    archive: "Game | None" = None

    # What can be asked of a game.

    @property
    def seat_to_move(self) -> Seat | None:
        """The seat whose turn it is, or None once play has stopped."""
        return None if self.tree.is_over else self.seats[self.tree.board.turn]

    @property
    def waits_for_the_ai(self) -> bool:
        """Whether an AI's move is due."""
        seat = self.seat_to_move
        return seat is not None and not seat.is_human and (self.single_step or not self.paused)

    @property
    def has_people(self) -> bool:
        """Whether a person has a seat, as opposed to AI against AI."""
        return any(seat.is_human for seat in self.seats)

    @property
    def person_has_just_passed(self) -> bool:
        """Whether the last move was a pass that was played for a person."""
        states = self.tree.board.states
        is_pass = len(states) > 1 and forced_pass(states[-2]) is not None
        return is_pass and self.seats[states[-2].player()].is_human

    @functools.cached_property
    def frame(self) -> Json:
        """What to draw of the position in play."""
        return self.frame_at(self.tree.path)

    def frame_at(self, path: Line) -> Json:
        """What to draw after these moves. Where the game ended, that is with its result."""
        frame = frame_of(self.type.presentation, self.tree.board_at(path), path)
        if not self.tree.ends_with_result(path):
            return frame
        outcome = {"winner": winner_of(self.tree.record), "text": self.outcome}
        return frame | {"turn": None, "legal": [], "outcome": outcome}

    def is_controlled_by(self, visitor: str) -> bool:
        """Whether the visitor holds a seat, or made the game."""
        return visitor == self.owner or bool(self.sides_of(visitor))

    def check_control(self, visitor: str) -> None:
        """Refuse a visitor who only watches."""
        if not self.is_controlled_by(visitor):
            raise ForbiddenError("only a player of this game can do that")

    def check_rules(self) -> None:
        """Refuse to go on with a game that no longer fits its rules."""
        if self.outdated_record:
            raise InputError("this game's rules have changed, so it cannot go on")

    def sides_of(self, visitor: str) -> list[int]:
        """The sides for which the visitor moves."""
        return [side for side, seat in enumerate(self.seats) if seat.holder == visitor]

    def opponent_of(self, visitor: str) -> str | None:
        """The other visitor who holds a seat, even one who has taken the game off their list."""
        return next((s.holder for s in self.seats if s.holder not in (None, visitor)), None)

    def record_to_save(self) -> Record:
        """A copy of the record, with a name for each side."""
        record = (self.outdated_record or self.tree.record).copy()
        record.players = self.player_names()
        return record

    def player_names(self) -> tuple[str, ...]:
        """Each side's name, from the record or else the seat. A result fixes them in the record."""
        recorded = dict(enumerate(self.tree.record.players))
        # On one screen both seats carry the visitor's name, which is at most one player's.
        shares_a_screen = len(self.sides_of(self.owner)) > 1
        return tuple(
            recorded.get(side) or ("" if shares_a_screen else seat.label(self.type)) or HUMAN
            for side, seat in enumerate(self.seats)
        )

    # Starting, and taking seats.

    def begin(self) -> None:
        """Get a new game ready for its first move."""
        if self.clock:
            control = f"{self.clock.seconds:g}+{self.clock.increment:g}"
            self.tree.record.tags[_TIME_CONTROL] = control
        self._forget_names([not seat.is_human for seat in self.seats])
        self._seat_players()
        self._position_changed()

    def next_game(self) -> Self:
        """A rematch: the same start, settings and clock, with the sides swapped."""
        seats = [dataclasses.replace(seat) for seat in reversed(self.seats)]
        holders = list(dict.fromkeys([self.owner, *filter(None, (s.holder for s in seats))]))
        game = type(self)(self.type, self._empty_tree(), seats, self.owner, holders)
        game.think_seconds, game.pace_seconds = self.think_seconds, self.pace_seconds
        game.clock = self.clock and self.clock.fresh()
        return game

    def join(self, visitor: str, invite: str, name: str) -> None:
        """Take the open seat."""
        if self.invite is None:
            raise ForbiddenError("someone has taken that seat. You can watch")
        if not secrets.compare_digest(self.invite.encode(), invite.encode(errors="replace")):
            raise ForbiddenError("that invitation is not for this game")
        seat = next(seat for seat in self.seats if seat.is_open)
        seat.holder, seat.name, self.invite = visitor, name, None
        self.holders.append(visitor)

    def change_seats(self, visitor: str, seats: list[Seat]) -> None:
        """Put other players at the board. Nobody can while two visitors share the game."""
        if visitor != self.owner or self.opponent_of(visitor):
            raise ForbiddenError("that seat is not yours to change while another person plays")
        self._forget_names([old != new for old, new in zip(self.seats, seats, strict=True)])
        self.seats = seats
        self._seat_players()

    # Moves, the clock and the result.

    def move(self, visitor: str, move: Move, ply: int) -> None:
        """Play the visitor's move after so many moves of the line in play."""
        if ply != self.tree.ply:
            if self._needs_consent(visitor):
                raise ForbiddenError("ask to go back to that move first")
            self._go_to(self.tree.line, ply)
        if (seat := self.seat_to_move) is None:
            raise InputError("the game is over")
        if seat.holder != visitor:
            raise ForbiddenError(f"it is {self.type.sides[self.tree.board.turn]}'s turn")
        proposal, declined = self.proposal, self.declined
        self.play(move)
        self._resume()
        # To play on is to decline. An offer of a draw is usually made just before one's own move.
        if proposal and proposal.asker != visitor:
            self.declined = proposal
        elif proposal and proposal.kind is ProposalKind.DRAW and not self.tree.has_result:
            self.proposal = proposal
        elif declined and declined.asker != visitor:
            self.declined = declined

    def play(self, move: Move) -> None:
        """Play for the side to move, whoever that is."""
        side = self.tree.board.turn
        self.tree.play(move)
        if self.clock:
            self.clock.add_increment(side)
        self._position_changed()

    def step_once(self) -> None:
        """Ask for one move by the AI, and then a pause."""
        if (seat := self.seat_to_move) is None or seat.is_human:
            raise InputError("no AI is to move")
        self.paused = self.single_step = True

    def halt(self, problem: str) -> None:
        """Pause, because the game cannot go on."""
        self.paused, self.single_step, self.problem = True, False, problem

    def resign(self, visitor: str) -> None:
        """Give the game up where it stands."""
        if not (sides := self.sides_of(visitor)):
            raise InputError("you have no seat to give up")
        turn = self.tree.board.turn
        self.tree.forfeit(turn if turn in sides else sides[0], RESIGNATION)
        self._position_changed()

    def forfeit_on_time(self) -> None:
        """End the game as a loss for the side to move, whose clock has run out."""
        self.tree.forfeit(self.tree.board.turn, TIME_FORFEIT)
        self._position_changed()

    def run_clock(self, now: float) -> None:
        """Update the clock. It runs from the first move to the result, if both seats are taken."""
        if self.clock:
            is_on = self.tree.ply > 0 and not self.tree.has_result and self.invite is None
            self.clock.run(self.tree.board.turn if is_on else None, now)

    # Changes that need the other person's consent.

    def undo(self, visitor: str) -> None:
        """Go back to the visitor's last choice, or take back a result such as a resignation."""
        tree = self.tree
        if tree.can_reopen:
            self._propose(Proposal(ProposalKind.REOPEN, visitor, tree.line, tree.ply))
        else:
            sides = self.sides_of(visitor) or range(len(self.seats))
            self.go_to(visitor, tree.line, last_choice(tree.board, sides))
        self.paused |= not self.has_people

    def go_to(self, visitor: str, line: Line, ply: int) -> None:
        """Put the position after so many moves of a line in play."""
        self.tree.board_at(line)  # nobody should be asked for a line that the rules refuse
        self._propose(Proposal(ProposalKind.GO_TO, visitor, line, ply))

    def reset(self, visitor: str) -> None:
        """Start again. A finished game is set aside whole, and another keeps its moves."""
        self._propose(Proposal(ProposalKind.RESET, visitor))

    def offer_draw(self, visitor: str) -> None:
        """Offer a draw, or accept one that is on offer. Two people on one screen agree at once."""
        if len(self.seats) < 2 or not all(seat.holder for seat in self.seats):
            raise InputError("a draw can be agreed only between two people")
        if self.tree.has_result:
            raise InputError("this game has its result already")
        if (
            self.proposal
            and self.proposal.kind is ProposalKind.DRAW
            and self.proposal.asker != visitor
        ):
            self.answer(visitor, accept=True)
        else:
            self._propose(Proposal(ProposalKind.DRAW, visitor))

    def answer(self, visitor: str, *, accept: bool) -> None:
        """Accept or decline the proposal that stands. Its asker can only withdraw it."""
        if (proposal := self.proposal) is None:
            raise ConflictError("nobody asks for that now")
        is_own = proposal.asker == visitor
        if accept and is_own:
            raise ForbiddenError("only the other player can allow that")
        self.proposal, self.declined = None, None if accept or is_own else proposal
        if accept:
            self._carry_out(proposal)

    def _needs_consent(self, visitor: str) -> bool:
        """Whether the opponent must agree. One who has left keeps a say only in the result."""
        opponent = self.opponent_of(visitor)
        return opponent is not None and (opponent in self.holders or self.tree.has_result)

    def _propose(self, proposal: Proposal) -> None:
        opponent, standing = self.opponent_of(proposal.asker), self.proposal
        if not (
            self._needs_consent(proposal.asker) or (opponent and proposal.kind is ProposalKind.DRAW)
        ):
            self._carry_out(proposal)
        elif opponent not in self.holders:
            stands = "the result stands" if self.tree.has_result else "nobody can agree to that"
            raise ForbiddenError(f"the other player has left this game, so {stands}")
        elif not standing or standing._replace(number=0) != proposal:
            self.declined = standing if standing and standing.asker == opponent else None
            self.proposal = proposal._replace(number=self.version)

    def _carry_out(self, proposal: Proposal) -> None:
        match proposal.kind:
            case ProposalKind.GO_TO:
                self._go_to(proposal.line, proposal.ply)
            case ProposalKind.RESET:
                self._restart()
            case ProposalKind.REOPEN:
                self._reopen()
            case ProposalKind.DRAW:
                self.tree.end(None, AGREEMENT)
                self._position_changed()
        self._resume()

    # Steps that the changes above share.

    def _go_to(self, line: Line, ply: int) -> None:
        self.tree.go_to(line, ply)
        self._position_changed()

    def _restart(self) -> None:
        if self.tree.has_result:
            self.archive = self._copy_at_result()
            self.tree, self.outcome, self.rematch = self._empty_tree(), None, None
        else:
            self.tree.go_to(self.tree.line, 0)
        self.clock = self.clock and self.clock.fresh()
        self.begin()

    def _copy_at_result(self) -> Self:
        record = self.tree.record.copy()
        record.current = None
        tree = GameTree(record, self.tree.board)
        parts = {name: copy.deepcopy(vars(self)[name]) for name in ("seats", "holders", "clock")}
        return dataclasses.replace(
            self, tree=tree, id=new_token(), version=0, proposal=None, declined=None, **parts
        )

    def _reopen(self) -> None:
        self.tree.reopen(f"Taken back: {self.outcome}")
        self.outcome = self.rating = None
        if self.clock and not all(self.clock.remaining):
            self.clock = None
        self._position_changed()

    def _empty_tree(self) -> GameTree:
        record = self.tree.record
        return GameTree(Record(record.game, record.start, position=record.position))

    def _forget_names(self, has_changed: list[bool]) -> None:
        """Drop the recorded names of sides that have a new player, until there is a result."""
        if not self.tree.has_result:
            names = zip(self.tree.record.players, has_changed, strict=False)
            self.tree.record.players = tuple("" if is_old else name for name, is_old in names)

    def _seat_players(self) -> None:
        if all(seat.is_open for seat in self.seats):
            raise InputError("take one seat yourself, and invite someone to the other")
        if self.clock and not (len(self.seats) == 2 and all(s.is_human for s in self.seats)):
            raise InputError("only a game between two people can have a clock")
        has_open_seat = any(seat.is_open for seat in self.seats)
        self.invite = (self.invite or new_token()) if has_open_seat else None
        adaptive = [seat for seat in self.seats if seat.player == ADAPTIVE]
        for seat in adaptive:
            seat.rating = None  # the repository knows the owner's
        if not self.tree.has_result:
            is_usual_start = self.tree.record.position is None and self.tree.ply == 0
            self.is_rated = bool(adaptive and self.sides_of(self.owner)) and is_usual_start
            self.rating = None

    def _resume(self) -> None:
        """End a pause, since a person who acts wants an answer. Two AIs stay paused."""
        self.paused &= not self.has_people

    def _position_changed(self) -> None:
        tree = self.tree
        while not tree.is_over and tree.ply <= MAX_PLIES:
            if (forced := _move_without_choice(tree.board)) is None:
                break
            tree.play(forced)
        check_size(tree.record)
        self.step += 1
        self.problem = self.proposal = self.declined = None
        self.single_step = False
        self.note_result()
        vars(self).pop("frame", None)

    def note_result(self) -> None:
        """Put a new result into words."""
        tree = self.tree
        if tree.has_result and self.outcome is None:
            end = tree.board_at(tree.record.moves)
            self.outcome = describe_result(tree.record, end, self.type.sides)


def _move_without_choice(board: Board) -> Move | None:
    """A throw of the dice, or a forced pass."""
    if board.turn == CHANCE:
        return roll(board, secrets.SystemRandom())
    passing = forced_pass(board.state)
    return None if passing is None else board.name_of(passing)


def check_size(record: Record) -> None:
    """Refuse a game that would be slow to store after each move."""
    if max(map(len, (record.moves, *record.variations))) > MAX_PLIES:
        raise InputError(f"a game here has at most {MAX_PLIES:,} plies")
    lines = (record.moves, *record.variations, *record.comments)
    if sum(map(len, lines)) > MAX_PLIES_WITH_VARIATIONS:
        raise InputError(
            f"a game here has at most {MAX_PLIES_WITH_VARIATIONS:,} plies with its variations; "
            "save it, and start another"
        )
