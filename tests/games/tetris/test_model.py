import shutil
from pathlib import Path

import numpy as np
import pytest

from plyground import InputError, new_game, score
from plyground.catalog.learners import learner_for
from plyground.games.tetris import start
from plyground.games.tetris.model import TetrisModel
from plyground.games.tetris.network import usual_file
from plyground.training import TrainingRun
from plyground.training.learner import SelfPlayLearner
from tests.games.short_training import share_of_error_left, short_model

SMALL = SelfPlayLearner(short_model("tetris:4x7", batch_nodes=256, steps=2))


def trained(folder, workers=1, **options):
    run = TrainingRun(SMALL, folder, **options)
    list(run.run(workers))
    with np.load(run.weights_file) as stored:
        return stored["weights"].tobytes(), run.curve_file.read_text()


def test_the_seed_alone_decides_the_weights(tmp_path):
    first = trained(tmp_path / "a", seed=1)
    assert trained(tmp_path / "b", workers=2, seed=1) == first
    assert trained(tmp_path / "c", seed=2)[0] != first[0]


def test_a_stopped_run_resumes_to_the_same_weights(tmp_path):
    rounds = TrainingRun(SMALL, tmp_path / "stopped", seed=1).run(1)
    next(rounds)
    rounds.close()
    assert trained(tmp_path / "stopped") == trained(tmp_path / "whole", seed=1)
    with pytest.raises(InputError, match="seed 1"):
        TrainingRun(SMALL, tmp_path / "stopped", seed=2)


def test_a_damaged_checkpoint_is_named_and_left(tmp_path):
    (checkpoint := tmp_path / "tetris-4x7.checkpoint").write_text("notes")
    with pytest.raises(InputError, match="not a checkpoint"):
        TrainingRun(SMALL, tmp_path)
    assert checkpoint.read_text() == "notes"


def test_the_checkpoint_of_another_size_is_refused(tmp_path):
    trained(tmp_path)
    (tmp_path / "tetris-4x7.checkpoint").rename(tmp_path / "tetris-10x20.checkpoint")
    with pytest.raises(InputError, match="not a checkpoint"):
        TrainingRun(learner_for(new_game("tetris").state), tmp_path)


def test_a_checkpoint_of_0_2_0_is_named_and_kept_with_its_weights(run, tmp_path):
    weights = Path(shutil.copy(usual_file(start(10, 6).GRID), tmp_path))
    with (checkpoint := weights.with_suffix(".checkpoint")).open("wb") as file:
        progress = {"course progress": '{"seed": 0, "rounds": 30, "curve": [{"round": 1}]}'}
        np.savez(file, weights=np.zeros((9, 64)), uses=[0], walks=[[0]], **progress)
    before = weights.read_bytes(), checkpoint.read_bytes()
    status, _, err = run("train", "tetris:10x6", "--out", tmp_path)
    assert (status, "earlier version" in err, "tetris-10x6.npz still load" in err) == (
        2,
        True,
        True,
    )
    assert (weights.read_bytes(), checkpoint.read_bytes()) == before


def test_weights_that_were_deleted_come_back_from_the_checkpoint(tmp_path):
    first = trained(tmp_path)
    (tmp_path / "tetris-4x7.npz").unlink()
    assert trained(tmp_path) == first


def test_a_game_with_nothing_to_learn_is_refused(run):
    status, _, err = run("train", "tictactoe")
    assert (status, "only five in a row" in err) == (2, True)


@pytest.mark.extended
def test_two_rounds_lower_the_error_and_make_a_player_that_beats_dt10(tmp_path):
    model = TetrisModel(start(10, 6))
    list((run := TrainingRun(SelfPlayLearner(model), tmp_path, rounds=2)).run(1))
    assert share_of_error_left(model, run, usual_file(model.start.GRID)) < 0.5
    learned = f"engine,preview=0,lookahead=none,weights={run.weights_file}"
    ours, theirs = (score("tetris:10x6", name, 500, seed=1) for name in (learned, "dt10"))
    assert ours.mean > 1.5 * theirs.mean
