"""The evaluation: the lead in men, corrected by a network with one hidden layer.

The rows that a position picks are summed, and sums below zero count as zero. The first half of
the lanes then speak for the side to move, and the second half against.
"""

from pathlib import Path
from typing import Final, NamedTuple

import numpy as np

from plyground.native import Words, shift_right, wrap
from plyground.native.vectors import Rows
from plyground.training.files import WeightsFormat

from .features import ROWS, describe
from .rules import Lasker, Morris, TwelveMens

LANES: Final = 16
# The weights are integers, and this is one man.
MAN: Final = 512

_FILES: Final = {
    Morris: Path(__file__).with_name("morris.npz"),
    TwelveMens: Path(__file__).with_name("morris-twelve.npz"),
    Lasker: Path(__file__).with_name("morris-lasker.npz"),
}

# A word holds four lanes, so that one addition serves them all.
_LANE_BITS: Final = 16
_LANES_PER_WORD: Final = 4
_WORDS: Final = LANES // _LANES_PER_WORD
_EACH_LANE: Final = 0x0001_0001_0001_0001
# A sum starts at the middle of its lane, so that the top bit shows that it is not negative.
_MIDDLE: Final = 1 << _LANE_BITS - 1
_START: Final = wrap(_MIDDLE * _EACH_LANE)


def packed(weights: np.ndarray) -> Words:
    """Rows of `LANES` integers as words."""
    shifts = tuple(range(0, _LANES_PER_WORD * _LANE_BITS, _LANE_BITS))
    words = (weights.astype("q").reshape(-1, _LANES_PER_WORD) << shifts).sum(axis=1)
    return memoryview(words).cast("B").cast("q")


class _Sums(NamedTuple):
    weights: Words
    first: int
    second: int
    third: int
    fourth: int

    def add(self, row: int) -> "_Sums":
        weights, at = self.weights, row * _WORDS
        return _Sums(
            weights,
            wrap(self.first + weights[at]),
            wrap(self.second + weights[at + 1]),
            wrap(self.third + weights[at + 2]),
            wrap(self.fourth + weights[at + 3]),
        )


class _RowWriter(NamedTuple):
    out: Rows
    at: int

    def add(self, row: int) -> "_RowWriter":
        self.out[self.at] = row
        return _RowWriter(self.out, self.at + 1)


def _positive_total(lanes: int) -> int:
    positive = lanes & (shift_right(lanes, _LANE_BITS - 1) & _EACH_LANE) * (_MIDDLE - 1)
    return shift_right(wrap(positive * _EACH_LANE), (_LANES_PER_WORD - 1) * _LANE_BITS)


def estimate(weights: Words, state: Morris) -> float:
    """What the position is worth to the side to move, in men."""
    sums = describe(state, _Sums(weights, _START, _START, _START, _START))
    in_favour = _positive_total(sums.first) + _positive_total(sums.second)
    against = _positive_total(sums.third) + _positive_total(sums.fourth)
    return state.my_count - state.their_count + (in_favour - against) / MAN


class Network(NamedTuple):
    """The evaluator, without endgame tables."""

    weights: Words

    def value(self, state: Morris, player: int, ply: int) -> float:
        lead = estimate(self.weights, state)
        return lead if player == state.turn else -lead

    def write_rows(self, state: Morris, out: Rows, at: int) -> int:
        return describe(state, _RowWriter(out, at)).at

    def prior(self, state: Morris) -> float:
        return float(state.my_count - state.their_count)


# Any variant can play by the weights of any other.
WEIGHTS: Final = WeightsFormat(
    {"rows": (np.int16, (ROWS, LANES))},
    "train morris",
    lambda stored: Network(packed(stored["rows"])),
)


def shipped_file(state: Morris) -> Path:
    """The variant's weights that come with the package."""
    return next(_FILES[rules] for rules in type(state).__mro__ if rules in _FILES)
