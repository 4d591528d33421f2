"""Reversi: 8x8, and 6x6 and 4x4 in the corner of the same bitboards."""

from collections.abc import Iterator
from typing import Any, Final, NamedTuple, Self

from plyground.game import InputError, game
from plyground.game.diagram import Diagram
from plyground.game.errors import listed, quoted
from plyground.game.hooks import NO_RANKING_SEARCH
from plyground.game.picture import Picture
from plyground.native import lowest_bit, popcount, wrap

from . import notation
from .bitboards import (
    WIDTH,
    bit,
    flips,
    legal_squares,
    stable_discs,
)
from .closing import CLOSING_SQUARES, closing_lead
from .notation import BLACK, PASS, squares
from .ordering import best_late_squares, move_priority

# Before the solver's reach, a good move matters more than a small tree, and `priority` counts less.
_LATE_EMPTIES: Final = 24
_EARLY_SHARE: Final = 0.25

# From this many empty squares on, a shallow search ranks the solver's moves, and grows deeper.
_RANKED_EMPTIES: Final = 13
_EMPTIES_PER_PLY: Final = 3

# With fewer discs than this on the board, the engine may give up this many for a varied game.
_OPENING_DISCS: Final = 10
_OPENING_VARIETY: Final = 1.0


class _Position(NamedTuple):
    mine: int = squares("e4 d5")
    theirs: int = squares("d4 e5")
    turn: int = BLACK


@game
class Reversi(_Position):
    """The discs of the side to move, those of the other side, and whose turn it is."""

    __slots__ = ()

    SIZE = WIDTH
    BOARD = -1
    CORNERS = squares("a1 h1 a8 h8")
    MAX_UTILITY = SIZE * SIZE

    @property
    def empty(self) -> int:
        """The empty squares."""
        return self.BOARD & ~(self.mine | self.theirs)

    def legal(self) -> int:
        """The squares where the side to move may play."""
        return legal_squares(self.mine, self.theirs, self.empty)

    def their_legal(self) -> int:
        """The squares where the other side could play, were it to move."""
        return legal_squares(self.theirs, self.mine, self.empty)

    def player(self) -> int:
        return self.turn

    def actions(self) -> Iterator[int]:
        # With no square to play on, the lowest bit is 64: the pass.
        legal = self.legal()
        while True:
            yield lowest_bit(legal)
            legal = wrap(legal & legal - 1)
            if legal == 0:
                return

    def all_actions(self) -> list[int]:
        """Every square of the board, and the pass."""
        return [*(square for square in range(PASS) if self.BOARD >> square & 1), PASS]

    def result(self, action: int) -> Self:
        if action == PASS:
            return self.__class__(self.theirs, self.mine, self.turn ^ 1)
        flipped = flips(self.mine, self.theirs, action)
        return self.__class__(
            self.theirs ^ flipped, self.mine | flipped | bit(action), self.turn ^ 1
        )

    def terminal(self) -> bool:
        return self.legal() == 0 and self.their_legal() == 0

    def utility(self, player: int) -> int:
        """The difference in discs. Empty squares go to the winner."""
        lead = popcount(self.mine) - popcount(self.theirs)
        if lead != 0:
            lead += popcount(self.empty) if lead > 0 else -popcount(self.empty)
        return lead if player == self.turn else -lead

    def evaluate(self, player: int) -> int:
        """The lead in discs. The engine and `classic` bring better evaluators of their own."""
        lead = popcount(self.mine) - popcount(self.theirs)
        return lead if player == self.turn else -lead

    def variety(self) -> float:
        return _OPENING_VARIETY if popcount(self.mine | self.theirs) < _OPENING_DISCS else 0

    def action_count(self) -> int:
        return max(1, popcount(self.legal()))

    def moves_left(self) -> int:
        return popcount(self.empty)

    def priority(self, action: int) -> float:
        if action == PASS:
            return 0.0
        after = self.result(action)
        share = 1.0 if self.moves_left() <= _LATE_EMPTIES else _EARLY_SHARE
        return share * move_priority(action, after.theirs, after.empty, after.legal(), self.CORNERS)

    def utility_bounds(self, alpha: int, beta: int) -> tuple[int, int]:
        most = self.MAX_UTILITY
        # For every two empty squares, at least one of their discs is likely to be unstable.
        if most - 2 * popcount(self.theirs) + self.moves_left() > alpha:
            return -most, most
        return -most, most - 2 * popcount(stable_discs(self.theirs, self.empty, self.BOARD))

    def ranking_depth(self) -> int:
        return max(NO_RANKING_SEARCH, (self.moves_left() - _RANKED_EMPTIES) // _EMPTIES_PER_PLY)

    def late_actions(self) -> Iterator[int]:
        legal = self.legal()
        while True:
            choice = best_late_squares(legal, self.empty, self.CORNERS)
            yield lowest_bit(choice)
            legal ^= wrap(choice & -choice)
            if legal == 0:
                return

    def closing_moves(self) -> int:
        return CLOSING_SQUARES

    def closing_utility(self, alpha: int, beta: int) -> int:
        if self.moves_left() == 0:
            return self.utility(self.turn)
        return closing_lead(self.mine, self.theirs, self.empty, self.MAX_UTILITY, alpha, beta)

    @property
    def discs(self) -> tuple[int, int]:
        """Black's bitboard and White's."""
        return (self.mine, self.theirs) if self.turn == BLACK else (self.theirs, self.mine)

    @classmethod
    def from_discs(cls, black: int, white: int, turn: int) -> Self:
        """The position with these bitboards."""
        return cls(black, white, turn) if turn == BLACK else cls(white, black, turn)

    @classmethod
    def from_text(cls, text: str) -> Self:
        """Read OBF: the squares from a1 as X, O and -, then the side to move."""
        return cls.from_discs(*notation.read_position(text, cls.SIZE))

    def position_text(self) -> str:
        return notation.write_position(*self.discs, self.turn, self.SIZE)

    def action_name(self, action: int) -> str:
        return notation.MOVE_NAMES[action]

    def normal_move(self, text: str) -> str:
        return notation.normal_move(text, self.SIZE)

    def split_moves(self, text: str) -> list[str]:
        return notation.split_moves(text)

    def forced_pass(self) -> int | None:
        return None if self.legal() else PASS

    def player_name(self, player: int) -> str:
        return notation.COLOURS[player]

    def diagram(self) -> Diagram:
        # Imported here, the drawing is no part of what is compiled.
        from .presentation import diagram

        return diagram(self)

    def picture(self) -> Picture:
        return notation.picture(*self.discs, self.SIZE)

    def __str__(self) -> str:
        return f"{self.picture().as_text()}\n{self.player_name(self.turn)} to move"


@game
class Reversi6(Reversi):
    """The same game on 6x6."""

    __slots__ = ()

    SIZE = 6
    BOARD = 0x3F3F3F3F3F3F
    CORNERS = squares("a1 f1 a6 f6")
    MAX_UTILITY = SIZE * SIZE

    def __new__(
        cls, mine: int = squares("d3 c4"), theirs: int = squares("c3 d4"), turn: int = BLACK
    ) -> Any:
        return super().__new__(cls, mine, theirs, turn)


@game
class Reversi4(Reversi6):
    """The same game on 4x4, which game servers offer and their archives hold."""

    __slots__ = ()

    SIZE = 4
    BOARD = 0x0F0F0F0F
    CORNERS = squares("a1 d1 a4 d4")
    MAX_UTILITY = SIZE * SIZE

    def __new__(
        cls, mine: int = squares("c2 b3"), theirs: int = squares("b2 c3"), turn: int = BLACK
    ) -> Any:
        return super().__new__(cls, mine, theirs, turn)


USUAL_NAME: Final = "reversi"
STARTS: Final = {start.SIZE: start for start in (Reversi(), Reversi6(), Reversi4())}
NAMES: Final = {
    size: USUAL_NAME if size == Reversi.SIZE else f"{USUAL_NAME}:{size}" for size in STARTS
}
STARTS_BY_NAME: Final = {
    name + variant: start
    for name in (USUAL_NAME, "othello")
    for variant, start in (("", Reversi()), *((f":{size}", STARTS[size]) for size in STARTS))
}


def start_of_size(size: str) -> Reversi:
    """The first position on a board that is this many squares wide."""
    for start in STARTS.values():
        if str(start.SIZE) == size:
            return start
    raise InputError(f"a board of size {quoted(size)} is not supported; sizes are {listed(STARTS)}")
