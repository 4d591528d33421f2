"""Reversi's network, as the learner sees it.

Values spread back from the solver's by temporal differences, so the first rounds search least.
More games teach more than deeper ones that take the same time.
"""

import math
from typing import Final

import numpy as np
from numpy.typing import NDArray

from plyground.game import InputError
from plyground.training import Arrays
from plyground.training.fitting import Architecture, LearningRates, Parameters
from plyground.training.model import Features, Model, Schedule
from plyground.training.network import BIAS, CLIPPED_SQUARE, LAYER_ROWS, rounded
from plyground.training.samples import HEADER, Samples
from plyground.training.self_play import Settings

from .network import ERROR_STEP, FEATURES, LANES, ROWS, SHIPPED_FILE, STAGES, STEP, WEIGHTS, Network
from .patterns import PATTERN_ROWS, shared_rows
from .rules import Reversi

# A lead of so many discs is an output of 1.
_UNIT: Final = 4.0
_FIRST_BIAS_SPREAD: Final = 0.3
_LEAST_SEARCH_ERROR: Final = 0.5  # in discs

_ARCHITECTURE: Final = Architecture(
    rows=ROWS,
    most_rows=FEATURES,
    lanes=LANES,
    stages=STAGES,
    activation=CLIPPED_SQUARE,
    has_sigmoid=False,
    largest_weight=np.iinfo(np.int8).max * STEP,
    first_spread=_FIRST_BIAS_SPREAD / _UNIT,
    largest_error=10 / _UNIT,
    rates=LearningRates(rows=0.35, bias=0.4, slope=0.1, curve=0.1, order=0, gain=0),
)
_SELF_PLAY: Final = Settings(
    batch_nodes=1,  # which is one pair of games
    unit=_UNIT,
    scores_are_logits=False,
    longest_opening=20,
    longest_game=72,  # few games have more passes than this leaves room for
    # Most positions in a search follow a bad move, so many of those that are learned have to.
    exploration=0.2,
    td_lambda=0.7,
    discount=1.0,
    decided=math.inf,
    leaving=1.0,  # so a game is left once it is proven, and no sooner
    is_selective=False,
    noise=32 / _UNIT,
)
# The share of the run by which each phase ends, and how it plays.
_PHASES: Final = (
    (0.03, _SELF_PLAY._replace(move_nodes=1, solved_moves=6, td_lambda=0.95)),
    (0.06, _SELF_PLAY._replace(move_nodes=1, solved_moves=8, td_lambda=0.9)),
    (0.13, _SELF_PLAY._replace(move_nodes=20, solved_moves=9, td_lambda=0.8)),
    (0.17, _SELF_PLAY._replace(move_nodes=60, solved_moves=10, td_lambda=0.75)),
    (math.inf, _SELF_PLAY._replace(move_nodes=120, solved_moves=11, is_selective=True)),
)
_POSITIONS_PER_BATCH: Final = 30_000
# A search finishes its ply, and the solver takes nodes too. These give the cost of a position.
_NODES_OF_ANY_MOVE, _OVERSHOOT = 30, 2
_BATCHES: Final = 16
# The errors that are stored are measured in the last steps, on deep searches and the solver.
_LAST_STEPS: Final = 0.985
_SHALLOW_ERRORS: Final = _SELF_PLAY._replace(move_nodes=3_000, solved_moves=14)
_DEEP_ERRORS: Final = _SELF_PLAY._replace(move_nodes=300_000, solved_moves=21)


class ReversiModel(Model):
    """Each count of empty squares is a stage, and mirror images of a pattern learn as one."""

    rounds = 100

    def __init__(self, start: Reversi) -> None:
        if start.SIZE != Reversi.SIZE:
            raise InputError("the smaller boards have no weights to train; choose reversi")
        super().__init__(Reversi(), SHIPPED_FILE.name, _ARCHITECTURE)
        self._shared = np.append(shared_rows(), np.arange(PATTERN_ROWS, ROWS, dtype=np.int32))

    def schedule(self, progress: float) -> Schedule:
        phase = next(settings for end, settings in _PHASES if progress < end)
        nodes = _POSITIONS_PER_BATCH * (_NODES_OF_ANY_MOVE + _OVERSHOOT * phase.move_nodes)
        return Schedule(
            phase._replace(batch_nodes=nodes),
            steps=2,
            batches=_BATCHES,
            passes=4,
            match=phase._replace(batch_nodes=nodes // _BATCHES, is_selective=False),
            error_batches=12,
            error_settings=_DEEP_ERRORS if progress > _LAST_STEPS else _SHALLOW_ERRORS,
        )

    def first_parameters(self, rng: np.random.Generator) -> Parameters:
        parameters = super().first_parameters(rng)
        parameters.layers[BIAS::LAYER_ROWS] *= _UNIT
        return parameters

    def play(self, evaluator: Features, settings: Settings, seed: int) -> Samples:
        samples = super().play(evaluator, settings, seed)
        rows = samples.integers.reshape(-1, HEADER + FEATURES)[:, HEADER:]
        rows[...] = self._shared[rows]
        return samples

    def stored(self, parameters: Parameters, errors: NDArray[np.float32]) -> Arrays:
        layers = parameters.layers * np.float32(_UNIT)
        layers[BIAS::LAYER_ROWS] = parameters.layers[BIAS::LAYER_ROWS]
        return {
            "rows": rounded(parameters.rows, STEP, np.int8)[self._shared],
            "layers": layers,
            "errors": rounded(errors.clip(_LEAST_SEARCH_ERROR), ERROR_STEP, np.uint8),
        }

    def evaluator(self, stored: Arrays) -> Network:
        return WEIGHTS.build(stored)
