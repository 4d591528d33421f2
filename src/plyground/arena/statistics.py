"""Elo, its interval and the sequential test, all from one likelihood over pairs of games.

The two games of a pair share an opening, so a pair is one observation with five possible scores.
The evidence against a mean score is the log-likelihood lost by the best distribution over those
five that has that mean. Unlike a normal approximation, it holds up at 100-0.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Final, Literal, NamedTuple, Self

from plyground.game.errors import InputError, quoted

# Stands for "no bound", which JSON has no number for.
UNBOUNDED_ELO: Final = 9999.0
ELO_PER_LOGIT: Final = 400 / math.log(10)
Z_95: Final = NormalDist().inv_cdf(0.975)

_PAIR_SCORES: Final = (0.0, 0.25, 0.5, 0.75, 1.0)
_HALVINGS: Final = 40
_MAX_HYPOTHESIS: Final = 1000


def elo_of(score: float) -> float:
    """The lead in Elo at which a player scores this share of the points."""
    if not 0 < score < 1:
        return math.copysign(UNBOUNDED_ELO, score - 0.5)
    return ELO_PER_LOGIT * math.log(score / (1 - score))


def score_of(elo: float) -> float:
    """The share of the points that a lead in Elo earns."""
    return (1 + math.tanh(elo / ELO_PER_LOGIT / 2)) / 2


class Pentanomial(NamedTuple):
    """The share of pairs with each of the five scores, and how many independent pairs there are."""

    shares: tuple[float, ...]
    pairs: float

    @classmethod
    def of(cls, counts: Sequence[float], at_most: float = math.inf) -> Self:
        """From the numbers of pairs that scored 0, ½, 1, 1½ and 2 points."""
        total = sum(counts)
        return cls(tuple(count / total for count in counts), min(total, at_most))

    @property
    def score(self) -> float:
        """The share of the points."""
        return sum(share * score for share, score in zip(self.shares, _PAIR_SCORES, strict=True))

    @property
    def superiority(self) -> float:
        """The confidence that the true score is above a half."""
        deviations = math.sqrt(2 * max(0, self.against(0.5)))
        return NormalDist().cdf(math.copysign(deviations, self.score - 0.5))

    def against(self, mean: float) -> float:
        """The log-likelihood lost by supposing that the true score is `mean`."""
        seen = [(f, x - mean) for f, x in zip(self.shares, _PAIR_SCORES, strict=True) if f]
        # The constrained maximum, by its Lagrange multiplier.
        tilt = _boundary(
            lambda tilt: sum(f * gap / (1 + tilt * gap) for f, gap in seen) > 0,
            -1 / (1 - mean),
            1 / mean,
        )
        return self.pairs * sum(f * math.log1p(tilt * gap) for f, gap in seen)

    def interval(self) -> tuple[float, float]:
        """The true scores that the games do not rule out at the 95% level."""

        def towards(end: float) -> float:
            if math.isclose(self.score, end):
                return end
            return _boundary(lambda mean: 2 * self.against(mean) < Z_95**2, self.score, end)

        return towards(0.0), towards(1.0)


def _boundary(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    for _ in range(_HALVINGS):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return (inside + outside) / 2


@dataclass(frozen=True)
class Sprt:
    """A sequential test of H0, that A leads by `elo0`, against H1, that it leads by `elo1`.

    `alpha` is the risk of accepting H1 when H0 is true, and `beta` the reverse.
    """

    elo0: float
    elo1: float
    alpha: float = 0.05
    beta: float = 0.05

    def __post_init__(self) -> None:
        if not -_MAX_HYPOTHESIS <= self.elo0 < self.elo1 <= _MAX_HYPOTHESIS:
            raise InputError(
                f"the SPRT needs elo0 below elo1, both within {_MAX_HYPOTHESIS:,} either way, "
                f"not {self.elo0:g} and {self.elo1:g}"
            )
        if not (0 < self.alpha < 0.5 and 0 < self.beta < 0.5):
            raise InputError("the SPRT's alpha and beta must be above 0 and below 0.5")

    @classmethod
    def read(cls, given: "str | Sequence[float] | Sprt") -> "Sprt":
        """From `ELO0,ELO1[,ALPHA,BETA]`, as text or as numbers."""
        if isinstance(given, Sprt):
            return given
        try:
            numbers = [*map(float, given.split(",") if isinstance(given, str) else given)]
        except (TypeError, ValueError):
            numbers = []
        if len(numbers) not in (2, 4):
            raise InputError(
                f"give the SPRT as ELO0,ELO1 or ELO0,ELO1,ALPHA,BETA, not {quoted(given)}"
            )
        return cls(*numbers)

    @property
    def bounds(self) -> tuple[float, float]:
        """The log-likelihood ratios at which H0 and H1 are accepted."""
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def llr(self, evidence: Pentanomial) -> float:
        """The log-likelihood ratio of H1 to H0."""
        return evidence.against(score_of(self.elo0)) - evidence.against(score_of(self.elo1))

    def accepted(self, evidence: Pentanomial) -> Literal["H0", "H1"] | None:
        """The hypothesis that the evidence settles on, if it is enough."""
        (lower, upper), llr = self.bounds, self.llr(evidence)
        return "H0" if llr <= lower else "H1" if llr >= upper else None
