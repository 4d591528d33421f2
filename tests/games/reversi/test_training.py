import itertools

import numpy as np
import pytest

from plyground import Board, Engine, match, solve
from plyground.games.reversi import Reversi
from plyground.games.reversi.search_errors import fitted_errors
from plyground.games.reversi.self_play import PARTS, Effort, play_games, positions_of
from plyground.games.reversi.training import ReversiLearner
from plyground.search.evaluator import best_evaluator
from plyground.training import TrainingRun


def test_the_fitted_table_recovers_known_deviations():
    dice = np.random.default_rng(1)
    samples = [
        (empties, depth, shallow, dice.normal(0, (depth - shallow) ** 0.5 if depth else 5))
        for empties, depth, _ in itertools.product(range(12, 56, 4), range(9), range(60))
        for shallow in range(depth or 9)
    ]
    discs = fitted_errors(samples) / 16
    assert [discs[30, 8, 4], discs[22, 12, 3], discs[20, 0, 4]] == pytest.approx([2, 3, 5], rel=0.1)


@pytest.mark.extended
def test_late_worths_are_the_solvers():
    games = play_games(best_evaluator(Reversi()), Effort(2, 10, 0.7), seed=1, count=30)
    late = [row for row in positions_of(games).tolist() if Reversi(*row[:2]).moves_left() <= 10]
    assert len(late) > 250
    for mine, theirs, worth in late:
        assert worth == PARTS * solve(Board(Reversi(mine, theirs))).value


@pytest.mark.extended
def test_a_resumed_run_equals_an_unbroken_one_and_learns(tmp_path):
    learner = ReversiLearner(Reversi())
    learner.games_per_batch, learner.depth_measured = 150, 6
    whole, broken = (
        TrainingRun(learner, tmp_path / name, rounds=6) for name in ("whole", "broken")
    )
    list(whole.run(2))
    next(broken.run(1))
    resumed = TrainingRun(learner, tmp_path / "broken")
    assert len(list(resumed.run(1))) == 5
    first, second = np.load(whole.weights_file), np.load(resumed.weights_file)
    assert all(np.array_equal(first[name], second[name]) for name in first)
    pupil = Engine(depth=2, evaluate=whole.weights_file)
    assert match("reversi", pupil, "greedy", games=100, seed=1).wins > 80
