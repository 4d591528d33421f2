import pytest

from plyground import analyse, new_game
from plyground.games.tictactoe.weights import SHIPPED_FILE
from tests.games.short_training import share_of_error_left, short_model, trained_twice


@pytest.mark.extended
def test_training_repeats_and_lowers_the_error_and_the_engine_reads_its_file(tmp_path):
    model = short_model("gomoku", batch_nodes=20_000)
    run = trained_twice(model, tmp_path)
    assert share_of_error_left(model, run, SHIPPED_FILE) < 0.9
    first, second = run.curve
    assert second["order"] > first["order"]
    player = f"engine,depth=2,evaluate={run.weights_file}"
    assert analyse(new_game("gomoku", moves="h8 a1 i8 a3 j8"), player=player).best in ("g8", "k8")
