"""Dealers that go by a seed. The piece with a given number does not depend on how one plays."""

from typing import Final, NamedTuple, Protocol

from plyground.native import lowest_bit
from plyground.players.randomness import seed_for

from .pieces import PIECES
from .rules import Tetris

_WHOLE_BAG: Final = (1 << PIECES) - 1


class Dealer(Protocol):
    """Whoever picks the pieces."""

    def deal(self, state: Tetris, number: int, /) -> int:
        """The piece with this number, from 0."""


class GivenPiece(NamedTuple):
    """Deals one piece only, such as the one that another game was just dealt."""

    piece: int

    def deal(self, state: Tetris, number: int) -> int:
        return self.piece


class RandomDealer(NamedTuple):
    """Every piece is as likely as any other, or else they come from shuffled bags of all seven."""

    seed: int
    uses_bag: int = False

    def deal(self, state: Tetris, number: int) -> int:
        if not self.uses_bag:
            return seed_for(self.seed, number) % PIECES
        bag, piece = _WHOLE_BAG, 0
        for drawn in range(number % PIECES + 1):
            rest = bag
            for _ in range(
                seed_for(self.seed, number // PIECES * PIECES + drawn) % (PIECES - drawn)
            ):
                rest &= rest - 1
            piece = lowest_bit(rest)
            bag ^= 1 << piece
        return piece
