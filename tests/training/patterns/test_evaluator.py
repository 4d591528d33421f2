"""The network that is updated move by move, against the same sums made afresh."""

import functools
import random

import numpy as np
import pytest

from plyground import CHANCE, Board, Engine, plain_python
from plyground.training.patterns.evaluator import ROW_STEP, SLOTS
from plyground.training.patterns.model import PatternModel
from plyground.training.patterns.wiring import network_of
from tests.training.games import Heaps, Keeper, Noughts

pytestmark = [
    pytest.mark.extended,
    pytest.mark.parametrize(
        "start", [Noughts(), Keeper(), Heaps()], ids=lambda it: type(it).__name__
    ),
]


@functools.cache
def random_weights(start):
    model, rng = PatternModel(start), np.random.default_rng(0)
    parameters = model.first_parameters(rng)
    for array in (parameters.rows, parameters.layers, parameters.order):
        array += rng.normal(0, 0.2, array.shape).astype(np.float32)
    return model.stored(parameters, np.ones((1, 32, 32), np.float32))


def afresh(stored, state):
    """For the side to move, by NumPy, from the rows that the state picks in a new network."""
    network, picked = network_of(stored), np.zeros(stored["sizes"][0], np.int64)
    network.write_rows(state, picked, 0)
    bias, slope, curve = stored["layers"][3 * network.stage(state) :][:3]
    hidden = stored["rows"][picked].sum(axis=0) * ROW_STEP + bias
    unit, has_sigmoid, _, gain, _ = stored["scales"]
    output = hidden @ slope + hidden.clip(-2, 2) ** 2 @ curve + gain * network.prior(state)
    return unit * (output / np.sqrt(1 + output**2) if has_sigmoid else output)


@pytest.mark.parametrize("first_ply", [0, SLOTS - 3])
def test_any_walk_through_the_tree_gives_the_values_made_afresh(start, first_ply):
    stored, rng = random_weights(start), random.Random(0)
    network, line = network_of(stored), [start]
    network.reset(start)
    for ply in range(first_ply):
        network.push(start, None, ply)
    for _ in range(200):
        if line[-1].terminal() or rng.random() < 0.2:
            del line[rng.randrange(len(line)) + 1 :]
        if not line[-1].terminal():
            action = rng.choice(line[-1].actions())
            network.push(line[-1], action, first_ply + len(line) - 1)
            line.append(state := line[-1].result(action))
            mover = 0 if state.player() == CHANCE else state.player()
            estimate = network.value(state, mover, first_ply + len(line) - 1)
            assert estimate == pytest.approx(afresh(stored, state), abs=1e-3)


def test_compiled_and_plain_searches_agree(start):
    board = Board(start.result(3) if start.player() == CHANCE else start)
    machine = Engine(depth=3, evaluate=network_of(random_weights(start))).analyse(board)
    with plain_python():
        plain = Engine(depth=3, evaluate=network_of(random_weights(start))).analyse(board)
    assert (machine.best, machine.nodes) == (plain.best, plain.nodes)
    assert machine.score == pytest.approx(plain.score, abs=1e-4)
