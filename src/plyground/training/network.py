"""The network that every game learns: rows of weights, summed, and an output layer.

Each feature of a position picks a row, and the sum of the rows is the hidden layer. Each stage of
the game has an output layer of its own, which turns the hidden layer into one number.
"""

import math
from collections.abc import Callable
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.native import new_words
from plyground.native.memory import WORD_BYTES
from plyground.native.vectors import Rows, Vector, clip, load_row, total, where_positive

# An output layer has a row that is added to the hidden layer, one that weighs the hidden layer as
# it is, and one that weighs its activation.
LAYER_ROWS: Final = 3
BIAS, SLOPE, CURVE = range(LAYER_ROWS)
# A table of search errors has this many depths. A deeper search is taken to err as the last does.
DEPTHS: Final = 32

_KNEE: Final = 2.0


class Activation(NamedTuple):
    """The function that is applied to each lane of the hidden layer, and its derivative."""

    apply: Callable[[Vector], Vector]
    derivative: Callable[[Vector], Vector]


def clipped_square(hidden: Vector) -> Vector:
    """A square that levels off. It multiplies the rows of different features with each other."""
    held = clip(hidden, -_KNEE, _KNEE)
    return held * held


def _clipped_square_derivative(hidden: Vector) -> Vector:
    return where_positive(hidden * hidden * -1 + _KNEE * _KNEE, hidden * 2)


def relu(hidden: Vector) -> Vector:
    """The lanes that are above zero, and zero in the others."""
    return where_positive(hidden, hidden)


def _relu_derivative(hidden: Vector) -> Vector:
    return where_positive(hidden, hidden * 0 + 1)


CLIPPED_SQUARE: Final = Activation(clipped_square, _clipped_square_derivative)
RELU: Final = Activation(relu, _relu_derivative)


def output(layers: Rows, stage: int, hidden: Vector, activated: Vector) -> float:
    """What a stage's output layer makes of the hidden layer, with its bias, and its activation."""
    slope = load_row(layers, stage * LAYER_ROWS + SLOPE, len(hidden))
    curve = load_row(layers, stage * LAYER_ROWS + CURVE, len(hidden))
    return total(hidden * slope + activated * curve)


def sigmoid(number: float) -> float:
    """From -1 to 1. Unlike `tanh`, it gives the same bits on every machine."""
    return number / math.sqrt(1 + number * number)


def rounded(weights: NDArray[np.float32], step: float, kind: type[np.integer[Any]]) -> NDArray[Any]:
    """The weights as whole numbers of steps, held within what the type can store."""
    steps, limits = weights * np.float32(1 / step), np.iinfo(kind)
    np.rint(steps, out=steps).clip(max(limits.min, -limits.max), limits.max, out=steps)
    return np.array(steps, kind)


def aligned(table: NDArray[Any]) -> NDArray[Any]:
    """A copy for random access, in which no row straddles two cache lines."""
    memory = new_words(table.nbytes // WORD_BYTES + 1, random_access=True)
    copy: NDArray[Any] = np.ndarray(table.shape, table.dtype, memory)
    copy[...] = table
    return copy


def pointer_to(table: NDArray[Any]) -> "memoryview[Any]":
    """A flat view, which compiled code takes as a bare pointer."""
    return table.reshape(-1).data
