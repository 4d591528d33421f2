import pytest

from plyground import Engine, match
from plyground.games.morris.network import shipped_file
from plyground.search.evaluator import OwnEstimate
from tests.games.short_training import share_of_error_left, short_model, trained_twice


@pytest.mark.extended
def test_training_repeats_lowers_the_error_and_beats_counting_men(tmp_path):
    model = short_model("morris", batch_nodes=200_000, steps=2)
    run = trained_twice(model, tmp_path)
    assert share_of_error_left(model, run, shipped_file(model.start)) < 0.8
    learned, counter = (Engine(depth=3, evaluate=it) for it in (run.weights_file, OwnEstimate()))
    assert match("morris", learned, counter, 20, seed=0, random_plies=2, workers=0).score >= 0.75
