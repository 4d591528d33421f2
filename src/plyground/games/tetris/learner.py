"""What `train` runs for Tetris: fitted value iteration on the network's risk."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from plyground import jobs
from plyground.native import Words, compiled
from plyground.training import Arrays, Round

from . import learning, network
from .grid import Grid, grid_of
from .learned import WEIGHTS, file_name, rows_of, stored_form
from .network import LANES
from .rules import Tetris

_GAMES: Final = 1024
_FIRST_SPREAD: Final = 0.03
_FIRST_OUTPUT: Final = 0.25
_RATE: Final = 0.003
# The rate falls evenly to nothing over this last share of the run.
_COOLING: Final = 2 / 3
_TRIALS: Final = 8


@dataclass(frozen=True)
class RiskLearner:
    """Learns the network for one size of board, from nothing but the rules."""

    grid: Grid
    rounds: int = 30
    steps: int = 256  # in a round. Each takes a sample from every game
    trial_pieces: int = 100_000  # played after a round, for the curve alone

    @property
    def file_name(self) -> str:
        return file_name(self.grid)

    def begin(self, seed: int) -> Arrays:
        shape = (network.row_count(self.grid), LANES)
        weights = np.random.default_rng(seed).normal(0, _FIRST_SPREAD, shape).astype(np.float32)
        weights[network.OUTPUT_ROW] = np.resize([_FIRST_OUTPUT, -_FIRST_OUTPUT], LANES)
        walks = np.zeros((_GAMES, len(self.grid.EMPTY)), np.int64)
        return {WEIGHTS: weights, "uses": np.zeros(len(weights), np.int64), "walks": walks}

    def weights(self, memory: Arrays) -> Arrays:
        return stored_form(memory[WEIGHTS])

    def improve(self, memory: Arrays, this: Round) -> dict[str, float]:
        error = self._learn(memory, this)
        lost = self._trial(memory[WEIGHTS], this)
        return {
            "samples": (this.number + 1) * self.steps * _GAMES,
            "error": round(error, 4),
            "hard_pieces": self.trial_pieces,
            "hard_losses": lost,
        }

    def _learn(self, memory: Arrays, this: Round) -> float:
        """Returns the root mean square of the errors in the logarithm of the risk."""
        grid, walks = self.grid, memory["walks"]
        pupil = learning.Pupil(rows_of(memory[WEIGHTS]), _words(memory["uses"]))
        targets, errors = np.zeros((2, _GAMES))
        batch = learning.Batch(_words(walks), _words(walks.copy()), targets, errors)
        walk = compiled(learning.walk, grid, pupil.weights, batch, 0, 0, 0)
        fit = compiled(learning.fit, grid, pupil, batch, 0, 0.0)
        edges = [_GAMES * part // this.workers for part in range(this.workers + 1)]
        walk_part, squares = partial(walk, grid, pupil.weights, batch), 0.0
        with ThreadPoolExecutor(this.workers) as threads:
            for step in range(this.number * self.steps, (this.number + 1) * self.steps):
                seeds = itertools.repeat(jobs.seed_for(this.seed, step))
                list(threads.map(walk_part, edges, edges[1:], seeds))
                left = 1 - step / (this.rounds * self.steps)
                fit(grid, pupil, batch, _GAMES, _RATE * min(1.0, left / _COOLING))
                squares += float(np.square(errors).mean())
        return float(np.sqrt(squares / self.steps))

    def _trial(self, weights: NDArray[np.float32], this: Round) -> int:
        """The games lost to the hard dealer, who deals the same pieces after every round."""
        play = partial(_losses, self.grid.size, weights, self.trial_pieces // _TRIALS)
        seeds = [jobs.seed_for(this.seed, ~trial) for trial in range(_TRIALS)]
        # The first is played here, so that the workers inherit its compiled code.
        return play(seeds[0]) + sum(this.run(play, seeds[1:]))


def _losses(size: tuple[int, int], weights: NDArray[np.float32], pieces: int, seed: int) -> int:
    arguments = (grid_of(*size), rows_of(weights), pieces, seed)
    return compiled(learning.losses, *arguments)(*arguments)


def learner_for(state: Tetris) -> RiskLearner:
    """The learner for the state's size of board."""
    return RiskLearner(state.GRID)


def _words(array: NDArray[Any]) -> Words:
    return array.data.cast("B").cast("q")
