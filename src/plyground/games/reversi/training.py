"""Learns the network from nothing but self-play and the solver's exact values.

Worths spread back from the endgame by temporal differences, so the first rounds search least.
More games teach more than deeper ones that take the same time.
"""

import functools
import math
from typing import Final

import numpy as np

from plyground import jobs
from plyground.game import InputError
from plyground.training import Round
from plyground.training.run import Arrays

from . import search_errors
from .fitting import Pupil, fit
from .network import Network, network_of
from .rules import Reversi
from .self_play import PLIES, Effort, Games, play_games, positions_of
from .weights import WEIGHTS_FILE

# Each effort, with the share of the rounds by which it ends.
_STAGES: Final = (
    (0.03, Effort(depth=1, solved_empties=6, hindsight=0.95)),
    (0.06, Effort(depth=1, solved_empties=8, hindsight=0.9)),
    (0.13, Effort(depth=2, solved_empties=9, hindsight=0.8)),
    (0.17, Effort(depth=3, solved_empties=10, hindsight=0.75)),
    (1.00, Effort(depth=4, solved_empties=11, hindsight=0.7, is_selective=True)),
)
_BATCHES: Final = 8
_ROUNDS_REPLAYED: Final = 4
_LAST_PACE: Final = 0.04
# How much of its caution a weight keeps from one round to the next.
_RETENTION: Final = 0.85
# For each count of empty squares, in each batch.
_MEASURED_POSITIONS: Final = 3
_DEPTH_MEASURED_MIDWAY: Final = 6


class ReversiLearner:
    """The learner for 8x8."""

    file_name = WEIGHTS_FILE
    rounds = 100
    games_per_batch = 2500
    depth_measured = 10

    def __init__(self, start: Reversi) -> None:
        if start.SIZE != Reversi.SIZE:
            raise InputError("the smaller boards have no weights to train; choose reversi")

    def begin(self, seed: int) -> Arrays:
        no_games = Games(np.zeros((0, PLIES), np.uint8), np.zeros((0, PLIES), np.int16))
        errors = search_errors.unmeasured_errors()
        return {**Pupil.untaught(seed)._asdict(), **no_games._asdict(), "errors": errors}

    def improve(self, memory: Arrays, this: Round) -> dict[str, float]:
        """Play, and fit the latest games. The error is that of the fit."""
        seed, progress = jobs.seed_for(this.seed, this.number), this.number / this.rounds
        effort = _effort_at(progress)
        play = functools.partial(play_games, self._network(memory), effort)
        # This comes first, so that the workers inherit its compiled code.
        play(seed, 1)
        batches = list(
            this.run(
                lambda batch: play(jobs.seed_for(seed, batch), self.games_per_batch),
                range(_BATCHES),
            )
        )
        # While play improves quickly, older games would only mislead.
        kept = min(_ROUNDS_REPLAYED, effort.depth + 1) * _BATCHES * self.games_per_batch
        for name, parts in zip(Games._fields, zip(*batches, strict=True), strict=True):
            memory[name] = np.concatenate([memory[name], *parts])[-kept:]
        positions = positions_of(Games(*(memory[name] for name in Games._fields)))
        positions = positions[np.random.default_rng(seed).permutation(len(positions))]
        memory["row_caution"] *= _RETENTION
        memory["layer_caution"] *= _RETENTION
        pace = _LAST_PACE + (1 - _LAST_PACE) * (1 + math.cos(math.pi * progress)) / 2
        error = fit(_pupil(memory), positions, pace)
        if this.number + 1 == this.rounds:
            self._measure_errors(memory, positions, this, self.depth_measured)
        elif (
            coming := _effort_at((this.number + 1) / this.rounds)
        ) != effort and coming.is_selective:
            self._measure_errors(memory, positions, this, _DEPTH_MEASURED_MIDWAY)
        return {"depth": effort.depth, "positions": len(positions), "error": round(error, 3)}

    def weights(self, memory: Arrays) -> Arrays:
        rows = _pupil(memory).rounded_rows()
        return {"rows": rows, "layers": memory["layers"], "errors": memory["errors"]}

    def _network(self, memory: Arrays) -> Network:
        return network_of(**self.weights(memory))

    def _measure_errors(
        self, memory: Arrays, positions: np.ndarray, this: Round, deepest: int
    ) -> None:
        empties = np.bitwise_count(~(positions[:, 0] | positions[:, 1]).view(np.uint64))
        wanted = _MEASURED_POSITIONS * _BATCHES
        states = [
            Reversi(mine, theirs)
            for count in search_errors.MEASURED_EMPTIES
            for mine, theirs, _ in positions[empties == count][:wanted].tolist()
        ]
        measure = functools.partial(search_errors.measure, self._network(memory), deepest)
        shares = (states[batch::_BATCHES] for batch in range(_BATCHES))
        samples = this.run(measure, shares)
        memory["errors"] = search_errors.fitted_errors(
            [each for share in samples for each in share]
        )


def _effort_at(progress: float) -> Effort:
    return next(effort for end, effort in _STAGES if progress < end)


def _pupil(memory: Arrays) -> Pupil:
    return Pupil(*(memory[name] for name in Pupil._fields))
