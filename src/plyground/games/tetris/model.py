"""Tetris's network, as the learner sees it. Its samples are for fitted value iteration.

A stack's risk should be the mean, over the seven pieces, of the least risk that a placement
leaves, discounted a little. All seven are tried, so a sample has no noise from the dealer. A good
player hardly ever loses, so in place of self-play there is a walk towards danger.
"""

from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from plyground.native import compiled, constant_words
from plyground.native.vectors import Rows
from plyground.players.randomness import fraction, seed_for
from plyground.training import Arrays
from plyground.training.fitting import Architecture, LearningRates, Parameters
from plyground.training.model import Model, Schedule
from plyground.training.network import BIAS, CURVE, RELU, pointer_to
from plyground.training.samples import HEADER, Samples, blank_samples, first_samples, record
from plyground.training.self_play import Settings

from . import network
from .grid import Grid, Stack
from .network import BIAS_ROW, LANES, OUTPUT_ROW, Network
from .pieces import NAMES, PIECES
from .rules import Tetris

_FIRST_ROW_SPREAD: Final = 0.03
_FIRST_OUTPUT: Final = 0.25
# The walk deals a piece in proportion to a power of the risk that it brings. At a power of 0 that
# is fair play, and at 1 it gives just the games that are about to be lost.
_LEAST_POWER, _POWER_RANGE = 0.1, 0.7
_PIECES_PER_POWER: Final = 128
_LOST: Final = 1.0
# A match is against a dealer who favours S and Z, since games with a fair one are too long.
_HARD_DEAL: Final = constant_words(map(NAMES.index, NAMES + "SZSZ"))
_HARD_PIECES: Final = len(_HARD_DEAL)

_ARCHITECTURE: Final = Architecture(
    rows=0,  # this and the next depend on the size of the board
    most_rows=0,
    lanes=LANES,
    activation=RELU,
    has_sigmoid=False,
    first_spread=0.0,
    largest_error=1.0,
    rates=LearningRates(rows=0.12, bias=0.03, slope=0, curve=0.004, order=0, gain=0),
)
# Here a node is a piece. To explore is to take the second best placement.
_SCHEDULE: Final = Schedule(
    Settings(batch_nodes=512, exploration=0.15, discount=0.96),
    steps=64,
    batches=8,
    passes=1,
    match=Settings(batch_nodes=12_500),
    error_batches=0,
)


class TetrisModel(Model):
    """The network for one size of board."""

    rounds = 30

    def __init__(self, start: Tetris) -> None:
        grid = self._grid = start.GRID
        rows, most_rows = network.row_count(grid), network.most_features(grid)
        architecture = _ARCHITECTURE._replace(rows=rows, most_rows=most_rows)
        super().__init__(start, network.file_name(grid), architecture)

    def schedule(self, progress: float) -> Schedule:
        return _SCHEDULE

    def first_parameters(self, rng: np.random.Generator) -> Parameters:
        parameters = super().first_parameters(rng)
        parameters.rows[:] = rng.normal(0, _FIRST_ROW_SPREAD, parameters.rows.shape)
        parameters.layers[CURVE] = np.resize([_FIRST_OUTPUT, -_FIRST_OUTPUT], LANES)
        parameters.gain[0] = 1
        return parameters

    def stored(self, parameters: Parameters, errors: NDArray[np.float32]) -> Arrays:
        weights = parameters.rows.astype(np.float16)
        weights[OUTPUT_ROW], weights[BIAS_ROW] = parameters.layers[CURVE], parameters.layers[BIAS]
        return {"version": np.array(network.VERSION), "weights": weights}

    def evaluator(self, stored: Arrays) -> Network:
        return network.weights_format(self._grid).build(stored)

    def play(self, evaluator: Any, settings: Settings, seed: int) -> Samples:
        samples = blank_samples(2 * settings.batch_nodes, HEADER + self.architecture.most_rows)
        arguments = (evaluator, self.start, settings, Samples(*map(pointer_to, samples)), seed)
        return first_samples(samples, compiled(_walk, *arguments)(*arguments))

    def play_match(
        self, evaluator: Any, rival: Any, settings: Settings, seed: int
    ) -> tuple[int, float]:
        """The points are pieces, so the score is the length of a game."""
        arguments = (self._grid, evaluator.weights, settings.batch_nodes, seed)
        return compiled(_losses, *arguments)(*arguments) + 1, settings.batch_nodes


def _safest(grid: Grid, weights: Rows, stack: Stack, piece: int) -> tuple[float, Stack, Stack]:
    """The least risk that the piece can leave, that stack, and the runner-up. Lost is empty."""
    least = second = _LOST
    best = runner_up = grid.EMPTY
    for action in range(grid.FIRST_ACTION[piece], grid.FIRST_ACTION[piece + 1]):
        row = grid.landing_row(stack, action)
        if not grid.overflows(action, row):
            landed = grid.with_piece(stack, action, row)
            after = grid.without_rows(landed, grid.full_rows(landed))
            risk = network.risk(grid, after, weights)
            if risk < least:
                least, best, second, runner_up = risk, after, least, best
            elif risk < second:
                second, runner_up = risk, after
    return least, best, runner_up


def _walk(
    evaluator: Network, start: Tetris, settings: Settings, samples: Samples, seed: int
) -> int:
    """Record each stack on the way and its mirror image. Returns the number of samples."""
    grid, stack = start.GRID, start.GRID.EMPTY
    for number in range(settings.batch_nodes):
        drawn = fraction(seed_for(seed, ~(number // _PIECES_PER_POWER)))
        power, rng = _LEAST_POWER + _POWER_RANGE * drawn**2, seed_for(seed, number)
        explores = fraction(seed_for(rng, PIECES)) < settings.exploration
        following, summed_risk, summed_odds = stack, 0.0, 0.0
        for piece in range(PIECES):
            least, best, runner_up = _safest(grid, evaluator.weights, stack, piece)
            odds = least**power
            summed_risk, summed_odds = summed_risk + least, summed_odds + odds
            if fraction(seed_for(rng, piece)) * summed_odds <= odds:
                following = runner_up if explores else best
        target = network.output_for(settings.discount * summed_risk / PIECES)
        for sample in range(2 * number, 2 * number + 2):
            record(evaluator, start._replace(stack=stack), samples, sample)
            samples.targets[sample], stack = target, _mirrored(grid, stack)
        stack = following
    return 2 * settings.batch_nodes


def _mirrored(grid: Grid, stack: Stack) -> Stack:
    image = grid.EMPTY
    for column in range(grid.WIDTH):
        image = grid.with_column(image, grid.WIDTH - 1 - column, grid.column(stack, column))
    return image


def _losses(grid: Grid, weights: Rows, pieces: int, seed: int) -> int:
    """How many games are lost in so many pieces from the hard dealer."""
    stack, lost = grid.EMPTY, 0
    for number in range(pieces):
        piece = _HARD_DEAL[seed_for(seed, number) % _HARD_PIECES]
        least, stack, _ = _safest(grid, weights, stack, piece)
        lost += least == _LOST
    return lost
