"""The compiled steps of training: walk towards danger, and fit the network to what lies ahead.

A stack's risk should be the mean, over the seven pieces, of the least risk that a placement
leaves, discounted a little. All seven are tried, so a sample has no noise from the dealer.
"""

import math
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.native import Words, constant_words
from plyground.native.vectors import Rows, Vector, load_row, store_row, where_positive
from plyground.players.randomness import fraction, seed_for

from . import network
from .grid import Grid, Stack
from .network import BIAS_ROW, LANES, OUTPUT_ROW
from .pieces import NAMES, PIECES

_DISCOUNT: Final = 0.96
_LEAST_MALICE: Final = 0.1
_MALICE_RANGE: Final = 0.7
# How often a walk takes the second best placement, so that its worth gets known too.
_SLIPS: Final = 0.15
# A fact that is rarely true learns faster, by up to this factor.
_MOST_HASTE: Final = 4.0
_OUTPUT_PACE: Final = 0.05
_LARGEST_ERROR: Final = 1.0
_LOST: Final = 1.0
# A good player takes too long to lose to a fair dealer. This one favours S and Z.
_HARD_DEAL: Final = constant_words(map(NAMES.index, NAMES + "SZSZ"))
_HARD_PIECES: Final = len(_HARD_DEAL)


class Pupil(NamedTuple):
    """A network that is learning."""

    weights: Rows
    uses: Words  # how often each row has been changed


class Batch(NamedTuple):
    """Many games that go on side by side, so that samples which follow each other are unlike."""

    walks: Words  # where each game stands
    stacks: Words  # where it stood
    targets: NDArray[np.float64]  # the logarithm of the risk there
    errors: NDArray[np.float64]  # by how much the network missed that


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


def walk(grid: Grid, weights: Rows, batch: Batch, first: int, end: int, seed: int) -> int:
    """Find the target for each of these games, and move it on by one piece.

    A piece is dealt in proportion to a power of the risk that it brings. At a power of 0 that is
    fair play, and at 1 it gives just the games that are about to be lost.
    """
    for game in range(first, end):
        stack = following = grid.load(batch.walks, game)
        malice = _LEAST_MALICE + _MALICE_RANGE * fraction(seed_for(0, game)) ** 2
        dice = seed_for(seed, game)
        slips = fraction(seed_for(dice, PIECES)) < _SLIPS
        summed_risk = summed_odds = 0.0
        for piece in range(PIECES):
            least, best, runner_up = _safest(grid, weights, stack, piece)
            odds = least**malice
            summed_risk, summed_odds = summed_risk + least, summed_odds + odds
            if fraction(seed_for(dice, piece)) * summed_odds <= odds:
                following = runner_up if slips else best
        batch.targets[game] = network.output_for(_DISCOUNT * summed_risk / PIECES)
        grid.store(batch.stacks, game, stack)
        grid.store(batch.walks, game, following)
    return 0


def fit(grid: Grid, pupil: Pupil, batch: Batch, games: int, rate: float) -> int:
    """A step of gradient descent for each stack, and then for each mirror image."""
    for sample in range(2 * games):
        game, is_image = sample % games, sample >= games
        stack = grid.load(batch.stacks, game)
        seen = _mirrored(grid, stack) if is_image else stack
        error = _descend(grid, pupil, seen, batch.targets[game], rate)
        if not is_image:
            batch.errors[game] = error
    return 0


def _descend(grid: Grid, pupil: Pupil, stack: Stack, target: float, rate: float) -> float:
    hidden = network.hidden_layer(grid, stack, pupil.weights)
    error = target - network.log_risk(grid, hidden, pupil.weights)
    step = rate * max(-_LARGEST_ERROR, min(error, _LARGEST_ERROR))
    change = where_positive(hidden, load_row(pupil.weights, OUTPUT_ROW, LANES) * step)
    _nudge(pupil, OUTPUT_ROW, hidden * (step * _OUTPUT_PACE))
    _nudge(pupil, BIAS_ROW, change)
    network.over_facts(grid, stack, _nudge, pupil, change)
    return error


def _nudge(pupil: Pupil, row: int, change: Vector) -> Vector:
    pupil.uses[row] += 1
    haste = min(math.sqrt(pupil.uses[OUTPUT_ROW] / pupil.uses[row]), _MOST_HASTE)
    store_row(pupil.weights, row, load_row(pupil.weights, row, LANES) + change * haste)
    return change


def _mirrored(grid: Grid, stack: Stack) -> Stack:
    image = grid.EMPTY
    for column in range(grid.WIDTH):
        image = grid.with_column(image, grid.WIDTH - 1 - column, grid.column(stack, column))
    return image


def losses(grid: Grid, weights: Rows, pieces: int, seed: int) -> int:
    """How many games are lost in so many pieces from the hard dealer."""
    stack, lost = grid.EMPTY, 0
    for number in range(pieces):
        piece = _HARD_DEAL[seed_for(seed, number) % _HARD_PIECES]
        least, stack, _ = _safest(grid, weights, stack, piece)
        lost += least == _LOST
    return lost
