"""Closes in on the exact value of a position with null-window searches to the end of the game."""

from collections.abc import Iterator
from typing import NamedTuple

from plyground.search.node import SOLVE
from plyground.search.root import Root
from plyground.search.worker import ROOT_ACTION


class Proof(NamedTuple):
    """The utility lies from `lower` to `upper`, and the action gets at least `lower`."""

    lower: int
    upper: int
    action: int

    @property
    def sign(self) -> int | None:
        """1, 0 or -1, once it is known who wins."""
        if self.lower > 0 or self.upper < 0:
            return 1 if self.lower > 0 else -1
        return 0 if self.lower == self.upper else None


def prove(
    root: Root, action: int, guess: float, *, sign_first: bool, only_that_action: bool = False
) -> Iterator[Proof]:
    """Ever tighter proofs, until the value is exact or the budget runs out.

    `action` and `guess` come from a shallower search. `sign_first` settles the winner before the
    margin.
    """
    proof = Proof(-int(root.largest_utility), int(root.largest_utility), action)
    root.prefer(action)
    target, stride = round(guess), 0
    while proof.lower < proof.upper:
        asked = min(1, max(0, target)) if sign_first and proof.sign is None else target
        beta = min(proof.upper, max(proof.lower + 1, asked))
        finish = root.search(SOLVE, beta - 1, beta, action if only_that_action else None)
        if finish is None:
            return
        if finish.score >= beta:
            best = action if only_that_action else finish.worker.own[ROOT_ACTION]
            proof = Proof(finish.score, max(proof.upper, finish.score), best)
            # Bounds that creep the same way move the target ever faster.
            stride = max(0, stride) + 1
            target = max(target, finish.score + 1 + _leap(stride))
        else:
            proof = Proof(min(proof.lower, finish.score), finish.score, proof.action)
            stride = min(0, stride) - 1
            target = min(target, finish.score - _leap(-stride))
        yield proof


def _leap(steps: int) -> int:
    return (1 << steps - 1) - 1 & ~1
