"""Gomoku's shapes, as the learner sees them: a linear value, and a linear order of moves."""

import math
from typing import Final

import numpy as np
from numpy.typing import NDArray

from plyground.native import constant_words
from plyground.native.vectors import Rows
from plyground.training import Arrays
from plyground.training.fitting import Architecture, LearningRates, Parameters
from plyground.training.model import Model, Schedule
from plyground.training.network import BIAS, RELU, SLOPE, rounded
from plyground.training.samples import NO_SLOT
from plyground.training.self_play import Settings

from .lines import DIRECTIONS
from .rules import Large, TicTacToe
from .shapes import PARTS, Shapes
from .weights import SHIPPED_FILE, TERMS, WEIGHTS, terms_by_crossing

# So many points multiply the odds of a win, or of a move, by e. An output of 1 is twice that.
_POINTS_PER_LOGIT: Final = 32
_UNIT: Final = 2.0 * _POINTS_PER_LOGIT
# A crossing has a shape in each direction, and a pair for every two.
_TERMS_PER_CROSSING: Final = DIRECTIONS + math.comb(DIRECTIONS, 2)
# A guess at each shape's value in points, so that the first games are not random.
_FIRST_VALUES: Final = (0.16, 0.32, 0.64, 1, 2.5, 3.2, 3.2, 10, 16)
_FIRST_PRIORITY: Final = 20  # as a multiple of those

_ARCHITECTURE: Final = Architecture(
    rows=2 * TERMS,  # the mover's terms, and then the other side's
    most_rows=0,  # it depends on the size of the board
    lanes=1,
    activation=RELU,
    has_sigmoid=True,
    order_slots=2 * TERMS,
    slots_per_action=2 * _TERMS_PER_CROSSING,
    first_spread=0.0,
    largest_error=1.0,
    rates=LearningRates(rows=0.01, bias=0.05, slope=0, curve=0, order=0.08, gain=0),
)
_SELF_PLAY: Final = Settings(
    batch_nodes=40_000,
    move_nodes=30,
    unit=_UNIT,
    scores_are_logits=True,
    longest_opening=6,
    longest_game=60,
    exploration=0.08,
    td_lambda=0.7,
    discount=1.0,
    decided=math.inf,
    leaving=0.0,  # the shapes that win are seen mostly after the search has proved the win
    is_selective=True,
)
_SCHEDULE: Final = Schedule(
    _SELF_PLAY,
    steps=4,
    batches=16,
    passes=3,
    match=_SELF_PLAY._replace(batch_nodes=10_000),
    error_batches=0,
)


def _terms_of(counts: NDArray[np.int8]) -> list[int]:
    terms = np.repeat(np.arange(TERMS), counts).tolist()
    return [*terms, *[NO_SLOT] * (_TERMS_PER_CROSSING - len(terms))]


_TERMS: Final = constant_words(term for row in terms_by_crossing() for term in _terms_of(row))


class _ShapeFeatures(Shapes):
    """`Shapes` that can list the terms which its tables have summed."""

    __slots__ = ()

    def write_rows(self, state: Large, out: Rows, at: int) -> int:
        # The search relies on no estimate while there are fours to follow.
        for _ in state.forcing_actions():
            return at
        for cell in range(state.rows * state.STRIDE):
            first, end = at, self.write_order_slots(state, cell, out, at)
            for index in range(first, end):
                out[at] = out[index]
                at += out[at] != NO_SLOT
        return at

    def write_order_slots(self, state: Large, cell: int, out: Rows, at: int) -> int:
        for side in range(2):
            first = self.crossing(cell, state.turn ^ side) * _TERMS_PER_CROSSING
            for index in range(first, first + _TERMS_PER_CROSSING):
                out[at] = NO_SLOT if _TERMS[index] == NO_SLOT else side * TERMS + _TERMS[index]
                at += 1
        return at


class GomokuModel(Model):
    """The hidden layer has one lane, which is the output. Its bias is the tempo."""

    rounds = 4

    def __init__(self, start: TicTacToe) -> None:
        most_rows = start.rows * start.STRIDE * _ARCHITECTURE.slots_per_action
        super().__init__(start, SHIPPED_FILE.name, _ARCHITECTURE._replace(most_rows=most_rows))

    def schedule(self, progress: float) -> Schedule:
        return _SCHEDULE

    def first_parameters(self, rng: np.random.Generator) -> Parameters:
        parameters = super().first_parameters(rng)
        guess = np.pad(_FIRST_VALUES, (0, TERMS - len(_FIRST_VALUES)))
        parameters.rows[:, 0] = np.concatenate([guess, -guess]) / _UNIT
        parameters.order[:] = np.tile(guess, 2) * _FIRST_PRIORITY / _POINTS_PER_LOGIT
        parameters.layers[SLOPE] = 1
        return parameters

    def stored(self, parameters: Parameters, errors: NDArray[np.float32]) -> Arrays:
        step = 1 / (_UNIT * PARTS)
        priorities = rounded(parameters.order, 1 / (_POINTS_PER_LOGIT * PARTS), np.int16)
        return {
            "worths": rounded(parameters.rows, step, np.int16).reshape(2, TERMS),
            "urgencies": priorities.reshape(2, TERMS),
            "tempo": rounded(parameters.layers[BIAS], step, np.int16),
        }

    def evaluator(self, stored: Arrays) -> _ShapeFeatures:
        return _ShapeFeatures(*WEIGHTS.build(stored))
