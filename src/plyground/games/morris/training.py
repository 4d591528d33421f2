"""Learns the network's weights from nothing but self-play, by temporal differences."""

import math
from typing import Final, NamedTuple

import numpy as np

from plyground import jobs
from plyground.native import Words, compiled, new_words
from plyground.training import Round

from .features import FEATURES, ROWS, describe
from .network import LANES, MAN, packed
from .rules import Morris
from .self_play import STEEPNESS, Experience, play_games
from .weights import file_name_of

_BATCHES: Final = 16
_GAMES_PER_BATCH: Final = 100
_FIRST_SPREAD: Final = 0.02  # of the random weights, in men
_FIRST_RATE, _LAST_RATE = 0.04, 0.002
# Each row's steps shrink with the errors that it has seen, of which a round remembers this much.
_RETENTION: Final = 0.8
_LEAST_CAUTION: Final = 1.0


class MorrisLearner:
    """The learner of one variant."""

    rounds = 120

    def __init__(self, start: Morris) -> None:
        self._start = type(start)()
        self.file_name = file_name_of(start)

    def begin(self, seed: int) -> dict[str, np.ndarray]:
        weights = np.random.default_rng(seed).normal(0, _FIRST_SPREAD, (ROWS, LANES))
        return {"weights": weights, "caution": np.zeros(ROWS)}

    def improve(self, memory: dict[str, np.ndarray], this: Round) -> dict[str, float]:
        """Play, and fit the positions once. The score is of the weights before the fit."""
        seed, weights = (
            jobs.seed_for(this.seed, this.number),
            packed(self.weights(memory)["rows"]),
        )
        men_alone = new_words(len(weights))

        def play(batch: int) -> Experience:
            batch_seed = jobs.seed_for(seed, batch)
            return play_games(self._start, weights, weights, batch_seed, _GAMES_PER_BATCH)

        # This comes first, so that the workers inherit its compiled code.
        won, drawn, _ = play_games(self._start, weights, men_alone, seed, _GAMES_PER_BATCH).results
        batches = list(this.run(play, range(_BATCHES)))
        positions = np.concatenate([batch.positions for batch in batches])
        worths = np.concatenate([batch.worths for batch in batches])
        order = np.random.default_rng(seed).permutation(len(worths))
        rate = _FIRST_RATE + (_LAST_RATE - _FIRST_RATE) * this.number / this.rounds
        memory["caution"] *= _RETENTION
        errors = np.zeros(len(worths))
        pupil = _Pupil(memory["weights"], memory["caution"], new_words(FEATURES), np.zeros(LANES))
        arguments = (pupil, self._start, positions[order], worths[order], errors, rate)
        compiled(_fit, *arguments)(*arguments)
        return {
            "positions": len(worths),
            "error": round(float(np.sqrt(np.mean(errors**2))), 4),
            "score": float(won + drawn / 2) / _GAMES_PER_BATCH,
        }

    def weights(self, memory: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        # A row that no position has picked is still noise.
        rows = memory["weights"] * (memory["caution"] > 0)[:, np.newaxis]
        return {"rows": np.round(rows * MAN).astype(np.int16)}


class _Pupil(NamedTuple):
    weights: np.ndarray
    caution: np.ndarray
    rows: Words  # those of the position at hand
    lanes: np.ndarray


class _RowList(NamedTuple):
    rows: Words
    length: int

    def add(self, row: int) -> "_RowList":
        self.rows[self.length] = row
        return _RowList(self.rows, self.length + 1)


def _fit(
    pupil: _Pupil,
    model: Morris,
    positions: np.ndarray,
    worths: np.ndarray,
    errors: np.ndarray,
    rate: float,
) -> int:
    for at in range(len(worths)):
        mine, theirs, my_hand, their_hand, turn = positions[at]
        state = model.__class__(mine, theirs, my_hand, their_hand, turn)
        errors[at] = worths[at] - math.tanh(STEEPNESS * _forward(pupil, state))
        _backward(pupil, errors[at], rate)
    return 0


def _forward(pupil: _Pupil, state: Morris) -> float:
    """The network's estimate before rounding. It leaves each lane's slope in `lanes`."""
    describe(state, _RowList(pupil.rows, 0))
    lead = float(state.my_count - state.their_count)
    for lane in range(LANES):
        activation = 0.0
        for feature in range(FEATURES):
            activation += pupil.weights[pupil.rows[feature], lane]
        pupil.lanes[lane] = (activation > 0) * (1 if lane < LANES // 2 else -1)
        lead += pupil.lanes[lane] * activation
    return lead


def _backward(pupil: _Pupil, error: float, rate: float) -> None:
    for feature in range(FEATURES):
        row = pupil.rows[feature]
        pupil.caution[row] += error * error
        step = rate * error / math.sqrt(pupil.caution[row] + _LEAST_CAUTION)
        for lane in range(LANES):
            pupil.weights[row, lane] += step * pupil.lanes[lane]
