import pytest

from plyground import Engine, match, plain_python, solve
from plyground.games.reversi.network import SHIPPED_FILE
from plyground.search.evaluator import best_evaluator
from plyground.training.self_play import play_games
from tests.games.short_training import share_of_error_left, short_model, trained_twice
from tests.search.test_agreement import random_board


@pytest.mark.parametrize("seed", range(5))
def test_late_targets_are_the_solvers(seed):
    board, model = random_board(seed, 54), short_model("reversi", batch_nodes=1)
    settings = model.schedule(1).settings._replace(longest_opening=0)
    evaluator = best_evaluator(board.state)
    with plain_python():
        played = play_games(evaluator, None, board.state, settings, model.architecture, seed)
    assert played.samples.targets[0] * settings.unit == played.utilities[0] == solve(board).value


@pytest.mark.extended
def test_training_repeats_lowers_the_error_and_beats_greedy(tmp_path):
    model = short_model("reversi", batch_nodes=200_000)
    run = trained_twice(model, tmp_path)
    assert share_of_error_left(model, run, SHIPPED_FILE) < 0.9
    learned = Engine(depth=2, evaluate=run.weights_file)
    assert match("reversi", learned, "greedy", games=100, seed=1).wins > 80
