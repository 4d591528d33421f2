"""`PatternModel`: the model of a game that gives only its rules."""

import math
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.game import InputError, State, traits
from plyground.native import defines
from plyground.training.fitting import Architecture, Parameters
from plyground.training.model import Features, Model, Schedule
from plyground.training.network import BIAS, LAYER_ROWS, rounded
from plyground.training.patterns.evaluator import (
    LANES,
    ORDER_BITS,
    ORDER_PATTERNS,
    ORDER_STEP,
    PATTERNS,
    ROW_STEP,
    SCORE_TERMS,
    SIDES,
)
from plyground.training.patterns.numbers import PathReader
from plyground.training.patterns.random_games import LONGEST_GAME, RandomGames, random_games
from plyground.training.patterns.weights import Heading
from plyground.training.patterns.wiring import PHASES, network_of, wire
from plyground.training.run import Arrays
from plyground.training.self_play import Settings

_LARGEST_INTEGER: Final = np.iinfo(np.int8).max
# A node costs about as much as the state's numbers and so many more.
_NODE_COST: Final = 50
# Up to this share of a run, many games at depth 1 teach more than fewer and better ones.
_SHALLOW_SHARE: Final = 0.3
# Where random games are longer than this, that holds for the whole run.
_LONG_GAME: Final = 30
# Batches grow by this factor in a run, since fresh weights matter less and less.
_BATCH_GROWTH: Final = 3
# Search errors take deep searches, so they are measured in few games, which are cut short.
_ERROR_NODES, _ERROR_DEPTH, _ERROR_PLIES, _ERROR_BATCHES = 2000, 7, 50, 2
# A search meets wilder positions than those games do, so their errors are multiplied by this.
_ERRORS_IN_A_SEARCH: Final = 2
# Random plies at the start: as a share of a random game's, and at most.
_OPENING_SHARE, _LONGEST_OPENING = 0.55, 20
# How often in a game of usual length there is a chance to leave it, once it is decided.
_LEAVINGS: Final = 6
# The first weight of a game's own estimate, for each standard deviation of it.
_FIRST_GAIN: Final = 0.4
# With a larger share of only moves in random games, it pays to look for them at the horizon.
_MANY_ONLY_MOVES: Final = 0.12


class _Scale(NamedTuple):
    """What depends on how many games there will be."""

    batch_cost: int
    perplexity: int  # of a pattern
    passes: int


# Rules that run as plain Python give few samples, so each is used more, on smaller patterns.
_COMPILED, _PLAIN = _Scale(6_000_000, 500, 1), _Scale(30_000, 80, 8)


class PatternModel(Model):
    """Patterns of the state's cells, with the game's own estimate or score added to the output."""

    seconds = 600.0

    def __init__(self, start: State) -> None:
        if start.terminal():
            raise InputError("the game is over before it starts, so there is nothing to learn")
        games = random_games(start)
        self._scale = _PLAIN if isinstance(games.reader, PathReader) else _COMPILED
        (wiring, rows), heading = wire(start, games, self._scale.perplexity), Heading.of(start)
        self._wiring = wiring | heading.arrays()
        utilities = games.values[games.choices == 0]
        sizes = np.unique(abs(utilities[utilities != 0]))
        # Where only winning counts, the output is a chance. Else it is a margin or a score.
        has_sigmoid = len(sizes) < 2
        unit = float(sizes.max(initial=0) if has_sigmoid else np.sqrt(np.mean(utilities**2))) or 1.0
        self._prior_unit, self._first_gain = unit, float(self._wiring["sizes"][SCORE_TERMS] > 0)
        if defines(start, "evaluate"):
            estimates = games.values[(games.choices > 0) & np.isfinite(games.values)]
            self._prior_unit, self._first_gain = float(np.std(estimates)) or 1.0, _FIRST_GAIN
        self._is_long = games.usual_length > _LONG_GAME
        self._extends = _has_many_only_moves(start, games)
        self._settings = _settings(start, games, unit, self._scale.batch_cost)
        architecture = Architecture(
            rows,
            int(self._wiring["sizes"][PATTERNS]),
            LANES,
            PHASES * SIDES,
            has_sigmoid=has_sigmoid,
            largest_weight=_LARGEST_INTEGER * ROW_STEP,
            order_slots=1 << ORDER_BITS,
            slots_per_action=ORDER_PATTERNS,
        )
        super().__init__(start, heading.file_name, architecture)

    def schedule(self, progress: float) -> Schedule:
        usual = self._settings
        nodes = round(usual.batch_nodes * _BATCH_GROWTH**progress)
        is_shallow = self._is_long or progress < _SHALLOW_SHARE
        return Schedule(
            usual._replace(batch_nodes=nodes, move_nodes=1 if is_shallow else usual.move_nodes),
            passes=self._scale.passes,
            match=usual._replace(batch_nodes=2 * usual.batch_nodes),
            error_batches=_ERROR_BATCHES,
            error_settings=usual._replace(
                move_nodes=_ERROR_NODES, deepest=_ERROR_DEPTH, longest_game=_ERROR_PLIES
            ),
        )

    def first_parameters(self, rng: np.random.Generator) -> Parameters:
        """The rows see the colours as they are, so the second player's layers start negated."""
        parameters = super().first_parameters(rng)
        parameters.layers.reshape(PHASES, SIDES, LAYER_ROWS, LANES)[:, 1, BIAS + 1 :] *= -1
        parameters.gain[0] = self._first_gain
        return parameters

    def stored(self, parameters: Parameters, errors: NDArray[np.float32]) -> Arrays:
        scales = (self._settings.unit, self.architecture.has_sigmoid, self._prior_unit)
        return self._wiring | {
            "rows": rounded(parameters.rows, ROW_STEP, np.int8),
            "layers": parameters.layers,
            "order": rounded(parameters.order, ORDER_STEP, np.int8),
            # The search asks without saying which ply, and so which stage, it means.
            "errors": np.median(errors, axis=0) * _ERRORS_IN_A_SEARCH,
            "scales": np.array([*scales, parameters.gain[0], self._extends], np.float64),
        }

    def evaluator(self, stored: Arrays) -> Features:
        return network_of(stored)


def _has_many_only_moves(start: State, games: RandomGames) -> bool:
    """Not where chance moves, or where the rules themselves say which moves to search."""
    if traits(start).chance or defines(start, "likely_actions"):
        return False
    return bool(np.mean(games.choices[games.choices > 0] == 1) > _MANY_ONLY_MOVES)


def _settings(start: State, games: RandomGames, unit: float, cost: int) -> Settings:
    usual = games.usual_length
    is_alone = traits(start).players == 1
    return Settings(
        batch_nodes=cost // (_NODE_COST + games.reader.numbers),
        unit=unit,
        longest_opening=min(round(_OPENING_SHARE * usual), _LONGEST_OPENING),
        longest_game=LONGEST_GAME,
        discount=1.0 if traits(start).maximises_utility else 0.995,
        decided=math.inf if is_alone else 0.6,
        leaving=min(_LEAVINGS / usual, 0.5),
    )
