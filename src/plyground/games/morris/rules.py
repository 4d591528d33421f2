"""Nine Men's Morris, Twelve Men's and Lasker's. A move includes its removal."""

import itertools
from collections.abc import Iterator
from typing import Final, NamedTuple, Self

from plyground.game import IllegalMoveError, InvalidPositionError, game
from plyground.game.diagram import Diagram
from plyground.native import lowest_bit, popcount

from . import notation
from .bitboards import (
    BOARD,
    CORNERS,
    MIDPOINTS,
    POINTS,
    closing_points,
    in_mills,
    neighbours,
)
from .notation import BLACK, COLOURS, OFF_BOARD, WHITE, Setup, Step

# With so many men a side flies, and with fewer it has lost.
FEWEST_MEN: Final = 3

_HAND: Final = 1 << OFF_BOARD
_POINT_BITS: Final = 5
_POINT_MASK: Final = (1 << _POINT_BITS) - 1

# What `priority` pays, in men.
_REMOVAL_BONUS: Final = 3.0
_THREAT_BONUS: Final = 1.0
# The first men placed may be any that look this close to the best, so that games differ.
_VARIED_MEN: Final = 2
_VARIETY: Final = 0.08

_morris: Final = game(repetitions=3, quiet_plies=100)


def _action(source: int, target: int, victim: int) -> int:
    return (victim << _POINT_BITS | source) << _POINT_BITS | target


def step_of(action: int) -> Step:
    """The points that an action names."""
    return Step(
        action >> _POINT_BITS & _POINT_MASK, action & _POINT_MASK, action >> 2 * _POINT_BITS
    )


class _Position(NamedTuple):
    mine: int
    theirs: int
    my_hand: int
    their_hand: int
    turn: int


@_morris
class Morris(_Position):
    """The men of the side to move and of the other, on the board and in hand, and whose turn."""

    __slots__ = ()

    MEN = 9
    SPOKES = MIDPOINTS
    MOVES_WHILE_PLACING = False
    MAX_UTILITY = 1

    def __new__(
        cls,
        mine: int = 0,
        theirs: int = 0,
        my_hand: int | None = None,
        their_hand: int | None = None,
        turn: int = WHITE,
    ) -> Self:
        """A position. A hand that is not given holds all the variant's men."""
        hands = (
            cls.MEN if my_hand is None else my_hand,
            cls.MEN if their_hand is None else their_hand,
        )
        return tuple.__new__(cls, (mine, theirs, *hands, turn))

    @property
    def empty(self) -> int:
        """The empty points."""
        return BOARD & ~(self.mine | self.theirs)

    @property
    def my_count(self) -> int:
        """The mover's men, on the board and in hand."""
        return popcount(self.mine) + self.my_hand

    @property
    def their_count(self) -> int:
        """The other side's men, on the board and in hand."""
        return popcount(self.theirs) + self.their_hand

    @property
    def flies(self) -> bool:
        """Whether the side to move may go to any empty point."""
        return self.my_hand == 0 and popcount(self.mine) == FEWEST_MEN

    def targets(self) -> int:
        """The points that the side to move can reach."""
        if self.my_hand > 0 or self.flies:
            return self.empty
        return neighbours(self.mine, self.SPOKES) & self.empty

    def sources(self, target: int) -> int:
        """The men that can go to an empty point, with the hand as one more point."""
        hand = _HAND if self.my_hand > 0 else 0
        if hand and not self.MOVES_WHILE_PLACING:
            return hand
        return self.mine if self.flies else self.mine & neighbours(1 << target, self.SPOKES) | hand

    def victims(self) -> int:
        """The men that a mill may remove."""
        return self.theirs & ~in_mills(self.theirs, self.SPOKES) or self.theirs

    def removes(self, source: int, target: int) -> bool:
        """Whether the move closes a mill, with a man on the board to remove."""
        closing = closing_points(self.mine & ~(1 << source), self.SPOKES)
        return closing >> target & 1 == 1 and self.theirs != 0

    def player(self) -> int:
        return self.turn

    def actions(self) -> Iterator[int]:
        # The points that may close a mill come first, since most searches end with one of those.
        targets = self.targets()
        closing = closing_points(self.mine, self.SPOKES)
        while targets:
            target = lowest_bit(targets & closing or targets)
            targets ^= 1 << target
            sources = self.sources(target)
            while sources:
                source = lowest_bit(sources)
                sources &= sources - 1
                removes = closing >> target & 1 == 1 and self.removes(source, target)
                victims = self.victims() if removes else _HAND
                while victims:
                    yield _action(source, target, lowest_bit(victims))
                    victims &= victims - 1

    def all_actions(self) -> Iterator[int]:
        """Every move from the hand or a point to another point, with or without a removal."""
        places = (OFF_BOARD, *range(POINTS))
        for victim, source, target in itertools.product(places, places, range(POINTS)):
            if target not in (source, victim) and (victim != source or victim == OFF_BOARD):
                yield _action(source, target, victim)

    def result(self, action: int) -> Self:
        source, target, victim = step_of(action)
        return self.__class__(
            self.theirs & ~(1 << victim),
            self.mine & ~(1 << source) | 1 << target,
            self.their_hand,
            self.my_hand - (source == OFF_BOARD),
            self.turn ^ 1,
        )

    def terminal(self) -> bool:
        return self.my_count < FEWEST_MEN or self.targets() == 0

    def utility(self, player: int) -> int:
        """A loss for the side to move, or a draw if the board is full."""
        if self.empty == 0:
            return 0
        return -1 if player == self.turn else 1

    def resets_clock(self, action: int) -> bool:
        source, _, victim = step_of(action)
        return source == OFF_BOARD or victim != OFF_BOARD

    def early_end_leaves(self) -> int:
        return 0

    def evaluate(self, player: int) -> int:
        """The lead in men. The engine brings a better evaluator of its own."""
        lead = self.my_count - self.their_count
        return lead if player == self.turn else -lead

    def priority(self, action: int) -> float:
        _, target, victim = step_of(action)
        threats = closing_points(self.theirs, self.SPOKES) & self.empty
        left = closing_points(self.theirs & ~(1 << victim), self.SPOKES) & ~(1 << target)
        return _REMOVAL_BONUS * (victim != OFF_BOARD) + _THREAT_BONUS * (threats & ~left != 0)

    def variety(self) -> float:
        is_early = self.my_hand > self.MEN - _VARIED_MEN
        return _VARIETY if is_early and not closing_points(self.theirs, self.SPOKES) else 0.0

    @property
    def setup(self) -> Setup:
        """The position by colour."""
        order = 1 if self.turn == WHITE else -1
        men, hands = (self.mine, self.theirs), (self.my_hand, self.their_hand)
        return Setup(men[::order], hands[::order], self.turn)

    @classmethod
    def from_text(cls, text: str) -> Self:
        """Read White's points/Black's points/White's hand/Black's hand/the side to move."""
        men, hands, turn = setup = notation.read_position(text)
        cls._check(setup)
        return cls(men[turn], men[1 - turn], hands[turn], hands[1 - turn], turn)

    @classmethod
    def _check(cls, setup: Setup) -> None:
        men, hands, turn = setup
        for side, colour in enumerate(COLOURS):
            count = popcount(men[side]) + hands[side]
            has = f"{colour} has {count} {'man' if count == 1 else 'men'} on the board and in hand"
            if count > cls.MEN:
                raise InvalidPositionError(f"{has}, and this game gives each side {cls.MEN}")
            if count < FEWEST_MEN - (side == turn):
                raise InvalidPositionError(f"{has}, so the game would have ended before this")
        if any(hands) and not cls.MOVES_WHILE_PLACING and hands[BLACK] - hands[WHITE] != turn:
            due = "as many men in hand as" if turn == WHITE else "one more man in hand than"
            raise InvalidPositionError(
                f"the sides place in turn, so with {COLOURS[turn]} to move Black has {due} White"
            )

    def position_text(self) -> str:
        return notation.write_position(self.setup)

    def action_name(self, action: int) -> str:
        return notation.write_move(step_of(action))

    def normal_move(self, text: str) -> str:
        source, target, victim = step = notation.read_move(text)
        name = notation.write_move(step)
        is_possible = self.empty >> target & self.sources(target) >> source & 1
        if is_possible and self.removes(source, target) and not self.victims() >> victim & 1:
            move = notation.write_move(step._replace(victim=OFF_BOARD))
            choices = ", ".join(f"{move}x{man}" for man in notation.names_of(self.victims()))
            cause = "must remove a man" if victim == OFF_BOARD else "cannot remove that man"
            if not self.terminal():
                raise IllegalMoveError(f"{move} closes a mill, and {cause}; choose {choices}")
        return name

    def split_moves(self, text: str) -> list[str]:
        return notation.split_moves(text)

    def player_name(self, player: int) -> str:
        return COLOURS[player]

    def diagram(self) -> Diagram:
        # Imported here, the drawing is no part of what is compiled.
        from .presentation import diagram

        return diagram(self)

    def __str__(self) -> str:
        men, hands, turn = setup = self.setup
        notes = []
        for side, colour in enumerate(COLOURS):
            count = popcount(men[side])
            hand = f", {hands[side]} in hand" if hands[side] else ", flying" * (count == FEWEST_MEN)
            to_move = ", to move" * (side == turn and not self.terminal())
            notes.append(f"{colour}: {count} on the board{hand}{to_move}")
        return notation.draw(setup, self.SPOKES, notes)


@_morris
class TwelveMens(Morris):
    """Twelve men each, and the diagonals are lines too."""

    __slots__ = ()

    MEN = 12
    SPOKES = MIDPOINTS | CORNERS


@_morris
class Lasker(Morris):
    """Ten men each, who may move while others are still in hand."""

    __slots__ = ()

    MEN = 10
    MOVES_WHILE_PLACING = True
