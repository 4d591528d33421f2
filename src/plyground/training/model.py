"""`Model`: what a game gives the learner. It is the features, and how they are stored and used."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from plyground.game import State
from plyground.native.vectors import Rows
from plyground.training import self_play
from plyground.training.fitting import Architecture, Parameters
from plyground.training.network import LAYER_ROWS
from plyground.training.run import Arrays
from plyground.training.samples import Samples


class Features(Protocol):
    """An evaluator that can say what it sees. Each method is called just after `reset(state)`."""

    def value(self, state: Any, player: int, ply: int, /) -> float:
        """As of any evaluator."""

    def write_rows(self, state: Any, out: Rows, at: int, /) -> int:
        """Write the number of each row that the state picks, and return the index after them.

        The network's output is for the side to move, and for player 0 where chance moves.
        """


class Schedule(NamedTuple):
    """How much is played, and how."""

    settings: self_play.Settings
    steps: int = 16  # in a round that is not on the clock. The players get new weights after each
    batches: int = 16  # in a step. So many cores can play at once
    passes: int = 1  # over all the batches of a step
    match: self_play.Settings | None = None  # against the best weights, if not as in self-play
    error_batches: int = 4  # in a round, to measure search errors
    error_settings: self_play.Settings | None = None  # for those, if not just deeper searches


class Model(ABC):
    """A game's network, as the learner needs to know it."""

    rounds = 20  # unless the user gives a length
    seconds: float | None = None  # in place of `rounds`

    def __init__(self, start: State, file_name: str, architecture: Architecture) -> None:
        self.start, self.file_name, self.architecture = start, file_name, architecture

    @abstractmethod
    def schedule(self, progress: float) -> Schedule:
        """For a run of which this share is done."""

    @abstractmethod
    def stored(self, parameters: Parameters, errors: NDArray[np.float32]) -> Arrays:
        """The arrays of a file of weights. `errors` is by stage, depth and shallow depth."""

    @abstractmethod
    def evaluator(self, stored: Arrays) -> Features:
        """The evaluator with those weights.

        It may also have `stage`, `prior` and `write_order_slots`, which `samples` describes.
        """

    def first_parameters(self, rng: np.random.Generator) -> Parameters:
        """Blank rows, and the same random output layer for every stage."""
        shape = self.architecture
        layer = rng.normal(0, shape.first_spread, (LAYER_ROWS, shape.lanes))
        return Parameters(
            np.zeros((shape.rows, shape.lanes), np.float32),
            np.tile(layer.astype(np.float32), (shape.stages, 1)),
            np.zeros(shape.order_slots, np.float32),
            np.zeros(1, np.float32),
        )

    def play(self, evaluator: Features, settings: self_play.Settings, seed: int) -> Samples:
        """One batch of samples. A game that has a better source than self-play overrides this."""
        return self_play.play(evaluator, self.start, settings, self.architecture, seed)

    def play_match(
        self, evaluator: Features, rival: Features, settings: self_play.Settings, seed: int
    ) -> tuple[int, float]:
        """A batch of games against other weights: how many, and the first evaluator's points."""
        shape = self.architecture
        played = self_play.play_games(evaluator, rival, self.start, settings, shape, seed)
        return played.games, played.points
