"""Fits the network and the move order to samples, by AdaGrad, one sample at a time."""

import functools
import math
from collections.abc import Callable
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.native import Words, compiled, prefetch
from plyground.native.vectors import Rows, Vector, clip, load_row, square_root, store_row, total
from plyground.training.network import (
    BIAS,
    CLIPPED_SQUARE,
    CURVE,
    LAYER_ROWS,
    SLOPE,
    Activation,
    output,
    pointer_to,
    sigmoid,
)
from plyground.training.samples import HEADER, MOST_ACTIONS, NO_SLOT, ROW_COUNT, STAGE, Samples

# AdaGrad's sums of squared gradients start at these, so that the first steps are not huge.
_FIRST_ROW_SQUARES, _FIRST_LAYER_SQUARES, _FIRST_ORDER_SQUARES = 1.0, 20.0, 1.0
_LARGEST_LOGIT: Final = 30.0
# The move order needs fewer samples than the value does.
_SAMPLES_PER_ORDER: Final = 2
_FLOATS_PER_WORD, _FLOATS_PER_CACHE_LINE = 2, 16
_SQUARED_ERROR, _ORDER_SAMPLES, _ORDER_HITS = range(3)


class LearningRates(NamedTuple):
    """The step at the start of a run. A rate of 0 keeps that part as it began."""

    rows: float = 0.1
    bias: float = 0.05
    slope: float = 0.05
    curve: float = 0.05
    order: float = 0.15
    gain: float = 0.05


class Architecture(NamedTuple):
    """The shape of a network, and how it is fitted."""

    rows: int
    most_rows: int  # that one position picks
    lanes: int  # the width of the hidden layer, which is a power of two
    stages: int = 1
    activation: Activation = CLIPPED_SQUARE
    has_sigmoid: bool = True  # whether the output is passed through one, as for a chance to win
    largest_weight: float = math.inf  # that a row can store
    order_slots: int = 1
    slots_per_action: int = 1
    first_spread: float = 0.15  # of the output layers' random weights
    largest_error: float = 1.0  # a sample that is misjudged by more teaches no more for it
    rates: LearningRates = LearningRates()


class Parameters(NamedTuple):
    """A network's weights before they are rounded. The same tuple holds AdaGrad's sums."""

    rows: Any  # the sums have one number for each row
    layers: Any
    order: Any
    gain: Any  # by which the prior is multiplied


class Errors(NamedTuple):
    """How well samples were predicted just before they were fitted. These are sums."""

    squared_error: float
    order_samples: float
    order_hits: float  # the probabilities that the order gave to the best actions


class _Fit(NamedTuple):
    weights: Parameters
    squares: Parameters
    row_words: Words  # `weights.rows` again, as `prefetch` takes it
    architecture: Architecture
    rates: LearningRates
    errors: Rows
    odds: Rows


def blank_squares(weights: Parameters) -> Parameters:
    """AdaGrad's sums before the first sample."""
    return Parameters(np.zeros_like(weights.rows[:, 0]), *map(np.zeros_like, weights[1:]))


def fit(
    weights: Parameters,
    squares: Parameters,
    architecture: Architecture,
    samples: Samples,
    sequence: NDArray[np.int64],
    rate_scale: float,
) -> Errors:
    """Learn from the samples with these numbers, in turn, at the learning rates times a scale."""
    errors = np.zeros(len(Errors._fields))
    floats = pointer_to(weights.rows)
    state = _Fit(
        Parameters(*map(pointer_to, weights)),
        Parameters(*map(pointer_to, squares)),
        floats[: len(floats) // _FLOATS_PER_WORD * _FLOATS_PER_WORD].cast("B").cast("q"),
        architecture,
        LearningRates(*(float(rate_scale * rate) for rate in architecture.rates)),
        errors.data,
        np.zeros(MOST_ACTIONS).data,
    )
    if len(sequence):
        arguments = (state, Samples(*map(pointer_to, samples)), sequence)
        compiled(_fitter(architecture.lanes), *arguments)(*arguments)
    return Errors(*errors.tolist())


@functools.cache
def _fitter(lanes: int) -> Callable[[_Fit, Samples, NDArray[np.int64]], int]:
    """The width of a vector has to be a constant of the compiled code."""

    def fit_samples(state: _Fit, samples: Samples, sequence: NDArray[np.int64]) -> int:
        for turn in range(len(sequence)):
            number = sequence[turn]
            _prefetch_rows(state, samples, sequence[min(turn + 1, len(sequence) - 1)], lanes)
            layer = samples.integers[samples.starts[number] + STAGE] * LAYER_ROWS
            if samples.integers[samples.starts[number] + ROW_COUNT]:
                bias = load_row(state.weights.layers, layer + BIAS, lanes)
                _fit_value(state, samples, number, bias)
            if turn % _SAMPLES_PER_ORDER == 0:
                _fit_order(state, samples, number)
        return 0

    return fit_samples


def _rows_of(samples: Samples, number: int) -> tuple[int, int]:
    """Where the sample's rows start and end among the integers."""
    start = samples.starts[number]
    return start + HEADER, start + HEADER + samples.integers[start + ROW_COUNT]


def _prefetch_rows(state: _Fit, samples: Samples, number: int, lanes: int) -> None:
    first, end = _rows_of(samples, number)
    for index in range(first, end):
        for lane in range(0, lanes, _FLOATS_PER_CACHE_LINE):
            prefetch(state.row_words, (samples.integers[index] * lanes + lane) // _FLOATS_PER_WORD)


def _fit_value(state: _Fit, samples: Samples, number: int, hidden: Vector) -> None:
    weights, shape, rates = state.weights, state.architecture, state.rates
    stage, (first, end) = (
        samples.integers[samples.starts[number] + STAGE],
        _rows_of(samples, number),
    )
    for index in range(first, end):
        hidden = hidden + load_row(weights.rows, samples.integers[index], len(hidden))
    activated, prior = shape.activation.apply(hidden), samples.priors[number]
    predicted = output(weights.layers, stage, hidden, activated) + weights.gain[0] * prior
    # With a sigmoid this is the gradient of the cross-entropy, and else of the squared error.
    error = samples.targets[number] - (sigmoid(predicted) if shape.has_sigmoid else predicted)
    state.errors[_SQUARED_ERROR] += error * error
    error = max(-shape.largest_error, min(error, shape.largest_error))

    layer = stage * LAYER_ROWS
    curve = shape.activation.derivative(hidden) * load_row(
        weights.layers, layer + CURVE, len(hidden)
    )
    gradient = (load_row(weights.layers, layer + SLOPE, len(hidden)) + curve) * error
    size = total(gradient * gradient)
    for index in range(first, end):
        row = samples.integers[index]
        state.squares.rows[row] += size
        step = np.float32(rates.rows) / np.sqrt(
            np.float32(state.squares.rows[row] + _FIRST_ROW_SQUARES)
        )
        moved = load_row(weights.rows, row, len(hidden)) + gradient * step
        store_row(weights.rows, row, clip(moved, -shape.largest_weight, shape.largest_weight))
    _step_layer(state, layer + BIAS, gradient, rates.bias)
    _step_layer(state, layer + SLOPE, hidden * error, rates.slope)
    _step_layer(state, layer + CURVE, activated * error, rates.curve)
    _step(weights.gain, state.squares.gain, 0, prior * error, rates.gain, _FIRST_LAYER_SQUARES)


def _fit_order(state: _Fit, samples: Samples, number: int) -> None:
    """Raise the best action's share of a softmax over the sample's actions."""
    width, first = state.architecture.slots_per_action, _rows_of(samples, number)[1]
    actions, summed = (samples.starts[number + 1] - first) // width, 0.0
    for action in range(actions):
        logit = 0.0
        for index in range(first + action * width, first + (action + 1) * width):
            if samples.integers[index] != NO_SLOT:
                logit += state.weights.order[samples.integers[index]]
        state.odds[action] = math.exp(max(-_LARGEST_LOGIT, min(logit, _LARGEST_LOGIT)))
        summed += state.odds[action]
    for action in range(actions):
        error = (action == 0) - state.odds[action] / summed
        for index in range(first + action * width, first + (action + 1) * width):
            slot, rate, order = samples.integers[index], state.rates.order, state.weights.order
            if slot != NO_SLOT:
                _step(order, state.squares.order, slot, error, rate, _FIRST_ORDER_SQUARES)
    if actions:
        state.errors[_ORDER_SAMPLES] += 1
        state.errors[_ORDER_HITS] += state.odds[0] / summed


def _step(
    weights: Rows, squares: Rows, at: int, gradient: float, rate: float, first: float
) -> None:
    squares[at] += gradient * gradient
    weights[at] += rate * gradient / math.sqrt(squares[at] + first)


def _step_layer(state: _Fit, row: int, gradient: Vector, rate: float) -> None:
    squares = load_row(state.squares.layers, row, len(gradient)) + gradient * gradient
    store_row(state.squares.layers, row, squares)
    step = gradient * rate / square_root(squares + _FIRST_LAYER_SQUARES)
    store_row(state.weights.layers, row, load_row(state.weights.layers, row, len(gradient)) + step)
