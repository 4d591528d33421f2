"""The learner on games that give only their rules, against their exact values."""

import statistics

import numpy as np
import pytest

from plyground import Board, Engine, InputError
from plyground.training import TrainingRun
from plyground.training.learner import SelfPlayLearner
from plyground.training.model import Schedule
from plyground.training.patterns.model import PatternModel
from plyground.training.patterns.wiring import network_of
from plyground.training.run import Round
from tests.arena.test_resuming import cluster  # noqa: F401
from tests.training.games import Brief, Heaps, Keeper, Noughts, decisions, value

pytestmark = pytest.mark.extended


def trained(start, folder, seed=0, **where):
    run = TrainingRun(SelfPlayLearner(Brief(start)), folder, rounds=1, seed=seed)
    curve = list(run.run(**where or {"workers": 1}))
    return dict(np.load(run.weights_file)), curve


def share_of_mistakes(states, engine):
    mistakes = 0
    for state in states:
        board = Board(state)
        chosen = state.result(board.action_of(engine(board)))
        mistakes += value(chosen) != pytest.approx(value(state))
    return mistakes / len(states)


@pytest.mark.parametrize("rules", [Noughts, Keeper])
def test_a_search_of_one_ply_learns_to_play_almost_perfectly(rules, tmp_path):
    start = rules()
    learner, states = SelfPlayLearner(Brief(start)), decisions(start)[:600]
    blank = network_of(learner.weights(learner.begin(0)))
    before = share_of_mistakes(states, Engine(depth=1, evaluate=blank))
    weights, _ = trained(start, tmp_path)
    after = share_of_mistakes(states, Engine(depth=1, evaluate=network_of(weights)))
    assert after < 0.03 < 0.15 < before


def test_rules_that_run_as_plain_python_learn_who_wins(tmp_path):
    network, won, is_right = network_of(trained(Heaps(), tmp_path)[0]), [], []
    for state in decisions(Heaps()):
        network.reset(state)
        won.append(value(state) == 1 - 2 * state.turn)
        is_right.append(network.value(state, 0, 0) * value(state) > 0)
    # It has to beat the guess that the side to move always wins.
    assert is_right.count(False) < won.count(False) / 2


def test_with_dice_the_estimate_is_the_expected_utility(tmp_path):
    network, errors = network_of(trained(Keeper(), tmp_path)[0]), []
    for state in decisions(Keeper()):
        network.reset(state)
        errors.append(abs(network.value(state, 0, 0) - value(state)))
    assert statistics.fmean(errors) < 0.2


def test_the_move_order_learns_to_put_a_best_move_first(tmp_path):
    network = network_of(trained(Noughts(), tmp_path)[0])
    hits = chance = 0
    for state in (states := decisions(Noughts())[:600]):
        network.reset(state)
        is_best = {it: value(state.result(it)) == value(state) for it in state.actions()}
        hits += is_best[max(is_best, key=lambda it: network.action_priority(state, it, 0))]
        chance += statistics.fmean(is_best.values())
    assert chance / len(states) < 0.6 < 0.85 < hits / len(states)


def test_a_seed_gives_the_same_weights_wherever_the_games_are_played(tmp_path, cluster):  # noqa: F811
    places = ({"workers": 1}, {"workers": 2}, {"cluster": cluster[0]}, {"seed": 1})
    alone, both, remote, other = (
        trained(Noughts(), tmp_path / str(number), **where) for number, where in enumerate(places)
    )
    np.testing.assert_equal(both, alone)
    np.testing.assert_equal(remote, alone)
    assert not np.array_equal(other[0]["rows"], alone[0]["rows"])


def test_a_round_that_makes_the_weights_worse_does_not_replace_the_best():
    class Idle(Brief):
        def schedule(self, progress):
            return Schedule(super().schedule(0).settings, steps=0, error_batches=1)

    learner = SelfPlayLearner(Brief(Noughts()))
    memory = learner.begin(0)
    assert learner.improve(memory, Round(0, 0, 2, 1))["score"] > 0.55
    best = learner.weights(memory)["rows"].copy()
    memory["rows"] *= -1
    row = SelfPlayLearner(Idle(Noughts())).improve(memory, Round(0, 1, 2, 1))
    assert row["score"] < 0.5
    assert row["kept"] == 0
    assert np.array_equal(learner.weights(memory)["rows"], best)


def test_a_game_that_is_over_at_once_is_refused():
    with pytest.raises(InputError, match="nothing to learn"):
        PatternModel(Keeper(slots=0))
