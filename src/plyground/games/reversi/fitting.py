"""Fits the network to the worths of positions: one pass of AdaGrad, in floats."""

import math
from typing import Any, Final, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from plyground.native import compiled
from plyground.native.vectors import (
    Vector,
    clip,
    load_row,
    square_root,
    store_row,
    total,
    where_positive,
)

from . import network
from .bitboards import SQUARES
from .network import (
    BIAS,
    CURVE,
    FEATURES,
    KNEE,
    LANES,
    LAYER_ROWS,
    ROWS,
    SLOPE,
    STEP,
)
from .patterns import (
    CENTRES,
    PATTERN_ROWS,
    PATTERNS,
    shared_rows,
    square_codes,
)
from .rules import Reversi
from .self_play import PARTS

_FIRST_SPREAD: Final = 0.3  # of the layers' random weights
_ROW_RATE, _LAYER_RATE = 0.35, 0.4
# Steps shrink with the squares of the gradients so far, which start at these.
_ROW_CAUTION, _LAYER_CAUTION = 300.0, 2000.0
# A position that is misjudged by more discs than this teaches no more for it.
_LARGEST_ERROR: Final = 10.0
_LARGEST_WEIGHT: Final = np.iinfo(np.int8).max * STEP


class Pupil(NamedTuple):
    """The weights before rounding, and the sums of their squared gradients."""

    exact_rows: NDArray[np.float32]
    row_caution: NDArray[np.float32]
    layers: NDArray[np.float32]
    layer_caution: NDArray[np.float32]

    @classmethod
    def untaught(cls, seed: int) -> Self:
        """Blank rows, and the same random layer for every count of empty squares."""
        layer = np.random.default_rng(seed).normal(0, _FIRST_SPREAD, (LAYER_ROWS, LANES))
        layers = np.tile(layer.astype(np.float32), (SQUARES + 1, 1))
        rows = np.zeros((ROWS, LANES), np.float32)
        return cls(rows, np.zeros(ROWS, np.float32), layers, np.zeros_like(layers))

    def rounded_rows(self) -> NDArray[np.int8]:
        """The rows as the network takes them."""
        return np.round(self.exact_rows[_shared_rows()] / STEP).astype(np.int8)


class _Aids(NamedTuple):
    shared: NDArray[np.int32]
    of_squares: NDArray[np.int16]
    picked: Any  # the rows of the position at hand
    squared_errors: NDArray[np.float64]


def _shared_rows() -> NDArray[np.int32]:
    return np.concatenate([shared_rows(), np.arange(PATTERN_ROWS, ROWS, dtype=np.int32)])


def fit(pupil: Pupil, positions: NDArray[np.int64], pace: float) -> float:
    """Learn from each position in turn, and return the root mean square error in discs."""
    aids = _Aids(_shared_rows(), square_codes(), np.zeros(FEATURES, np.int64).data, np.zeros(1))
    arguments = (pupil, aids, Reversi(), positions, pace)
    compiled(_fit, *arguments)(*arguments)
    return math.sqrt(aids.squared_errors[0] / len(positions))


def _fit(
    pupil: Pupil, aids: _Aids, model: Reversi, positions: NDArray[np.int64], pace: float
) -> int:
    for at in range(len(positions)):
        state = model.__class__(positions[at, 0], positions[at, 1], model.turn)
        _pick_rows(aids, state)
        layer = state.moves_left() * LAYER_ROWS
        hidden = load_row(pupil.layers, layer + BIAS, LANES)
        for feature in range(FEATURES):
            hidden = hidden + load_row(pupil.exact_rows, aids.picked[feature], LANES)
        error = positions[at, 2] / PARTS - network.discs_of(pupil.layers, layer, hidden)
        aids.squared_errors[0] += error * error
        _learn(pupil, aids, layer, hidden, max(-_LARGEST_ERROR, min(error, _LARGEST_ERROR)), pace)
    return 0


def _pick_rows(aids: _Aids, state: Reversi) -> None:
    codes = network.codes_of(aids.of_squares, state.mine, state.theirs)
    for pattern in range(PATTERNS):
        aids.picked[pattern] = aids.shared[CENTRES[pattern] + codes[pattern]]
    aids.picked[PATTERNS] = network.my_moves_row(state)
    aids.picked[PATTERNS + 1] = network.their_moves_row(state)


def _learn(
    pupil: Pupil, aids: _Aids, layer: int, hidden: Vector, error: float, pace: float
) -> None:
    steepness = where_positive(hidden * hidden * -1 + KNEE * KNEE, hidden * 2)
    curve = steepness * load_row(pupil.layers, layer + CURVE, LANES)
    gradient = (load_row(pupil.layers, layer + SLOPE, LANES) + curve) * error
    size = total(gradient * gradient)
    for feature in range(FEATURES):
        row = aids.picked[feature]
        pupil.row_caution[row] += size
        rate = pace * _ROW_RATE / math.sqrt(pupil.row_caution[row] + _ROW_CAUTION)
        moved = load_row(pupil.exact_rows, row, LANES) + gradient * rate
        store_row(pupil.exact_rows, row, clip(moved, -_LARGEST_WEIGHT, _LARGEST_WEIGHT))
    _move_layer(pupil, layer + BIAS, gradient, pace)
    _move_layer(pupil, layer + SLOPE, hidden * error, pace)
    _move_layer(pupil, layer + CURVE, network.curved(hidden) * error, pace)


def _move_layer(pupil: Pupil, row: int, gradient: Vector, pace: float) -> None:
    caution = load_row(pupil.layer_caution, row, LANES) + gradient * gradient
    store_row(pupil.layer_caution, row, caution)
    step = gradient * (pace * _LAYER_RATE) / square_root(caution + _LAYER_CAUTION)
    store_row(pupil.layers, row, load_row(pupil.layers, row, LANES) + step)
