import random

import numpy as np
import pytest

import plyground
from plyground import new_game
from plyground.games.morris import network
from plyground.games.morris.features import FEATURES, ROWS, describe
from plyground.games.morris.numbering import SYMMETRIES, image
from plyground.native import compiled
from plyground.search.engine import Engine
from plyground.search.evaluator import OwnEstimate
from tests.native.ours import as_ours

VARIANTS = ["morris", "morris:twelve", "morris:lasker"]


class Rows(list):
    def add(self, row):
        return Rows([*self, row])


def random_states(variant):
    dice = random.Random(2)
    for _ in range(3):
        board = new_game(variant)
        while not board.outcome():
            yield board.state
            board.push(dice.choice(board.legal_actions))


@pytest.mark.parametrize("variant", VARIANTS)
def test_symmetric_positions_pick_the_same_rows(variant):
    for number, state in enumerate(random_states(variant)):
        rows, symmetry = describe(state, Rows()), number % SYMMETRIES
        twin = state._replace(
            mine=image(state.mine, symmetry), theirs=image(state.theirs, symmetry)
        )
        assert sorted(describe(twin, Rows())) == sorted(rows)
        assert len(rows) == FEATURES
        assert 0 <= min(rows) <= max(rows) < ROWS


@as_ours
def in_whole_numbers(weights, state):
    return round(network.estimate(weights, state) * network.MAN)


def test_packed_lanes_add_up_as_a_matrix_does():
    matrix = np.random.default_rng(0).integers(-1500, 1500, (ROWS, network.LANES))
    weights = network.packed(matrix)
    kernel = compiled(in_whole_numbers, weights, new_game("morris").state)
    for state in random_states("morris"):
        lanes = np.maximum(matrix[describe(state, Rows())].sum(axis=0), 0)
        lead = (state.my_count - state.their_count) * network.MAN
        expected = lead + lanes[:8].sum() - lanes[8:].sum()
        assert kernel(weights, state) == in_whole_numbers(weights, state) == expected


def test_the_engine_blocks_the_last_free_man():
    result = plyground.analyse(
        new_game("morris", position="a4,d1,d7,f4/a1,a7,g1,g7/0/0/w"), depth=4
    )
    assert (result.best, result.proven, result.plies) == ("f4-g4", "win", 1)


def test_a_side_far_behind_repeats_and_one_ahead_does_not():
    position = "a1,b2,c3,d5/g7,f6,e5,d3,f2,d7,b6,e3/0/0/"
    white, black = ["a1-a4", "a4-a1"], ["g7-g4", "g4-g7"]
    behind = [black[0], white[0], black[1], white[1]] * 2
    result = plyground.analyse(
        new_game("morris", position=position + "b", moves=behind[:-1]), depth=6
    )
    assert (result.best, result.score) == (behind[-1], 0)
    ahead = [white[0], black[0], white[1], black[1]] * 2
    result = plyground.analyse(
        new_game("morris", position=position + "w", moves=ahead[:-1]), depth=6
    )
    assert result.best != ahead[-1]
    assert result.score > 0


def test_openings_vary():
    engine = Engine(time=5, depth=3)
    assert len({engine(new_game("morris")) for _ in range(24)}) > 1


@pytest.mark.parametrize(
    "variant",
    ["morris", *(pytest.param(each, marks=pytest.mark.extended) for each in VARIANTS[1:])],
)
def test_the_shipped_weights_beat_counting_men(variant):
    counter = Engine(depth=4, evaluate=OwnEstimate())
    result = plyground.match(
        variant, "engine,depth=3", counter, 12, seed=0, random_plies=2, workers=0
    )
    assert result.score >= 0.75


def test_a_file_of_other_weights_is_refused(tmp_path, run):
    np.savez(path := tmp_path / "morris.npz", rows=np.zeros((3, network.LANES), np.int16))
    done = run("analyse", "morris", "--player", f"engine,evaluate={path}")
    assert (done.status, "`train morris` writes other rows" in done.err) == (2, True)
