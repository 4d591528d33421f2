"""Samples: positions as the network sees them, each with the value that it should learn.

A sample's integers are its stage, its number of rows, those rows, and then the slots of the move
order for some actions, of which the first was the best. A sample with no rows teaches no value.
"""

from typing import Any, Final, NamedTuple

import numpy as np

from plyground.game import hooks
from plyground.game.contract import State
from plyground.native import defines, optional
from plyground.native.vectors import Rows
from plyground.players.randomness import seed_for

HEADER: Final = 2
STAGE, ROW_COUNT = range(HEADER)
# The best action is set against a random few of the others, so that wide games cost no more.
MOST_ACTIONS: Final = 8
# It fills the places of an action that has fewer slots than others.
NO_SLOT: Final = -1
# Scores are kept for the estimate, and for searches short of this depth.
SCORED_DEPTHS: Final = 16


class Samples(NamedTuple):
    """Arrays in Python, and views of them in compiled code."""

    integers: Any
    starts: Any  # where each sample's integers start, and where the last one's end
    priors: Any
    targets: Any  # for the side to move, in units of `Settings.unit`


def blank_samples(count: int, width: int) -> Samples:
    """Room for so many samples, of up to `width` integers each."""
    integers, starts = np.empty(count * width, np.int32), np.zeros(count + 1, np.int64)
    return Samples(integers, starts, *np.zeros((2, count), np.float32))


def first_samples(samples: Samples, count: int) -> Samples:
    """Those that were written, without the room that is left."""
    integers, starts, priors, targets = samples
    return Samples(integers[: starts[count]], starts[: count + 1], priors[:count], targets[:count])


@optional
def stage(evaluator: Any, state: State) -> int:
    """Which output layer the state uses."""
    return 0


@optional
def prior(evaluator: Any, state: State) -> float:
    """What is known without learning, such as the lead in material. It is added to the output."""
    return 0.0


@optional
def write_order_slots(evaluator: Any, state: State, code: int, out: Rows, at: int) -> int:
    """Write the slots whose weights add up to the action's priority. Returns the index after."""
    return at


def record(evaluator: Any, state: State, samples: Samples, number: int) -> None:
    """Write a sample, less its target and its actions."""
    start = samples.starts[number]
    end = evaluator.write_rows(state, samples.integers, start + HEADER)
    samples.integers[start + STAGE] = stage(evaluator, state)
    samples.integers[start + ROW_COUNT] = end - start - HEADER
    samples.priors[number] = prior(evaluator, state)
    samples.starts[number + 1] = end


def record_actions(
    evaluator: Any, state: State, samples: Samples, number: int, best: int, count: int, seed: int
) -> None:
    """Add the best action, and a few others of the `count` likely ones, to the last sample."""
    if not defines(evaluator, "write_order_slots") or count < 2:
        return
    end = write_order_slots(evaluator, state, best, samples.integers, samples.starts[number + 1])
    wanted, left = MOST_ACTIONS - 1, count - 1
    for action in hooks.likely_actions(state):
        code = hooks.encode(state, action)
        if code != best and left > 0:
            if seed_for(seed, ~left) % left < wanted:
                end = write_order_slots(evaluator, state, code, samples.integers, end)
                wanted -= 1
            left -= 1
    samples.starts[number + 1] = end
