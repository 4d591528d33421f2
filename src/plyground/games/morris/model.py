"""Morris's network, as the learner sees it."""

import math
from typing import Final

import numpy as np
from numpy.typing import NDArray

from plyground.training import Arrays
from plyground.training.fitting import Architecture, LearningRates, Parameters
from plyground.training.model import Model, Schedule
from plyground.training.network import CURVE, RELU, rounded
from plyground.training.self_play import Settings

from .features import FEATURES, MEN_ROWS, ROWS
from .network import LANES, MAN, WEIGHTS, Network, shipped_file
from .rules import Morris

# A lead of so many men is an output of 1.
_UNIT: Final = 2.0
_FIRST_ROW_SPREAD: Final = 0.02

_ARCHITECTURE: Final = Architecture(
    rows=ROWS,
    most_rows=FEATURES,
    lanes=LANES,
    activation=RELU,
    has_sigmoid=True,
    first_spread=0.0,
    largest_error=1.0,
    rates=LearningRates(rows=0.06, bias=0, slope=0, curve=0, order=0, gain=0),
)
_SELF_PLAY: Final = Settings(
    batch_nodes=500_000,
    move_nodes=60,
    unit=_UNIT,
    scores_are_logits=True,
    longest_opening=6,
    longest_game=160,
    longest_quiet=30,
    exploration=0.04,
    td_lambda=0.85,
    discount=0.993,
    decided=math.inf,
    leaving=1.0,  # so a game is left once it is proven, and no sooner
    is_selective=False,
)
_SCHEDULE: Final = Schedule(
    _SELF_PLAY, steps=8, batches=16, passes=1, match=_SELF_PLAY, error_batches=0
)


class MorrisModel(Model):
    """Only the rows learn. Each lane counts once, for the side to move or against it."""

    rounds = 20

    def __init__(self, start: Morris) -> None:
        super().__init__(type(start)(), shipped_file(start).name, _ARCHITECTURE)

    def schedule(self, progress: float) -> Schedule:
        return _SCHEDULE

    def first_parameters(self, rng: np.random.Generator) -> Parameters:
        """Some rows start at random, or all lanes would learn the same."""
        parameters = super().first_parameters(rng)
        parameters.rows[MEN_ROWS:] = rng.normal(0, _FIRST_ROW_SPREAD, (ROWS - MEN_ROWS, LANES))
        parameters.layers[CURVE] = np.repeat([1, -1], LANES // 2)
        parameters.gain[0] = 1 / _UNIT
        return parameters

    def stored(self, parameters: Parameters, errors: NDArray[np.float32]) -> Arrays:
        return {"rows": rounded(parameters.rows, 1 / (_UNIT * MAN), np.int16)}

    def evaluator(self, stored: Arrays) -> Network:
        return WEIGHTS.build(stored)
