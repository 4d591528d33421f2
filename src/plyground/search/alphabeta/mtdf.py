"""Closes in on the exact value of a position with null-window searches to the end of the game."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from plyground.game import hooks
from plyground.search.alphabeta.node import ROUGHEST_SOLVE, SOLVE
from plyground.search.alphabeta.root import Root
from plyground.search.worker import ROOT_ACTION

# From each of these on, one more selective pass saves more than it costs.
_MOVES_LEFT_FOR_A_PASS: Final = (16, 20)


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
    root: Root,
    action: int,
    guess: float,
    *,
    sign_first: bool,
    only_that_action: bool = False,
    depth: int = SOLVE,
) -> Iterator[Proof]:
    """Ever tighter proofs, until the value is exact or the budget runs out.

    `action` and `guess` come from a shallower search. `sign_first` settles the winner before the
    margin. At a `depth` below `SOLVE` the searches are selective, and prove nothing.
    """
    proof = Proof(-int(root.largest_utility), int(root.largest_utility), action)
    root.prefer(action)
    target, stride = round(guess), 0
    while proof.lower < proof.upper:
        asked = min(1, max(0, target)) if sign_first and proof.sign is None else target
        beta = min(proof.upper, max(proof.lower + 1, asked))
        finish = root.search(depth, beta - 1, beta, action if only_that_action else None)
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


def rough_depths(root: Root) -> range:
    """The selective passes that find the window and order the moves for the exact one."""
    if not root.is_selective:
        return range(0)
    passes = sum(hooks.moves_left(root.state) >= least for least in _MOVES_LEFT_FOR_A_PASS)
    return range(ROUGHEST_SOLVE, ROUGHEST_SOLVE + passes)


def foresee(
    root: Root, action: int, guess: float, depth: int, *, only_that_action: bool = False
) -> Proof | None:
    """The probable value, by a selective pass. None if the budget ran out."""
    proofs = prove(
        root, action, guess, sign_first=False, only_that_action=only_that_action, depth=depth
    )
    return next((proof for proof in proofs if proof.lower == proof.upper), None)


def _leap(steps: int) -> int:
    return (1 << steps - 1) - 1 & ~1
