"""MTD(f): null-window searches to the end of the game close in on a position's exact value."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from plyground.game import hooks
from plyground.search.alphabeta.node import EXACT_PASS, FIRST_PASS
from plyground.search.alphabeta.root import Root

# From each of these on, one more selective pass saves more than it costs.
_MOVES_LEFT_FOR_A_PASS: Final = (16, 20)


class Proof(NamedTuple):
    """Bounds on a utility: it lies from `lower` to `upper`, and the action gets `lower` or more."""

    lower: int
    upper: int
    action: int

    @property
    def sign(self) -> int | None:
        """1, 0 or -1, once it is known who wins."""
        if self.lower > 0 or self.upper < 0:
            return 1 if self.lower > 0 else -1
        return 0 if self.lower == self.upper else None


def mtdf(
    root: Root,
    action: int,
    guess: float,
    *,
    sign_first: bool,
    only_that_action: bool = False,
    mode: int = EXACT_PASS,
) -> Iterator[Proof]:
    """Ever tighter proofs, until the value is exact or the budget runs out.

    `action` and `guess` come from a shallower search. `sign_first` settles the winner before the
    margin. In any `mode` but `EXACT_PASS` the searches are selective, and prove nothing.
    """
    proof = Proof(-int(root.largest_utility), int(root.largest_utility), action)
    root.prefer(action)
    target, stride = round(guess), 0
    while proof.lower < proof.upper:
        asked = min(1, max(0, target)) if sign_first and proof.sign is None else target
        beta = min(proof.upper, max(proof.lower + 1, asked))
        found = root.solve_window(mode, beta, action if only_that_action else None)
        if found is None:
            return
        if found.score >= beta:
            proof = Proof(found.score, max(proof.upper, found.score), found.action)
            # Bounds that creep the same way move the target ever faster.
            stride = max(0, stride) + 1
            target = max(target, found.score + 1 + _leap(stride))
        else:
            proof = Proof(min(proof.lower, found.score), found.score, proof.action)
            stride = min(0, stride) - 1
            target = min(target, found.score - _leap(-stride))
        yield proof


def selective_passes(root: Root) -> range:
    """The modes of the passes that find the window and order the moves for the exact one."""
    if not root.has_probcut:
        return range(0)
    passes = sum(hooks.moves_left(root.state) >= least for least in _MOVES_LEFT_FOR_A_PASS)
    return range(FIRST_PASS, FIRST_PASS + passes)


def probable_value(
    root: Root, action: int, guess: float, mode: int, *, only_that_action: bool = False
) -> Proof | None:
    """The probable value, by a selective pass. None if the budget ran out."""
    proofs = mtdf(
        root, action, guess, sign_first=False, only_that_action=only_that_action, mode=mode
    )
    return next((proof for proof in proofs if proof.lower == proof.upper), None)


def _leap(steps: int) -> int:
    return (1 << steps - 1) - 1 & ~1
