import csv

import numpy as np
import pytest

from plyground import InputError, score
from plyground.games.tetris import start
from plyground.games.tetris.learner import RiskLearner
from plyground.training import TrainingRun

SMALL = RiskLearner(start(4, 7).GRID, rounds=2, steps=2, trial_pieces=800)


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
        TrainingRun(RiskLearner(start().GRID), tmp_path)


def test_weights_that_were_deleted_come_back_from_the_checkpoint(tmp_path):
    first = trained(tmp_path)
    (tmp_path / "tetris-4x7.npz").unlink()
    assert trained(tmp_path) == first


def test_a_game_with_nothing_to_learn_is_refused(run):
    status, _, err = run("train", "tictactoe")
    assert (status, "only five in a row" in err) == (2, True)


@pytest.mark.extended
def test_two_rounds_make_a_player_that_beats_dt10(run, tmp_path):
    assert run("train", "tetris:10x6", "--rounds", 2, "--out", tmp_path).status == 0
    with (tmp_path / "tetris-10x6.curve.csv").open() as file:
        first, second = csv.DictReader(file)
    assert float(second["error"]) < float(first["error"])
    pupil = f"engine,preview=0,lookahead=none,weights={tmp_path}/tetris-10x6.npz"
    ours, theirs = (score("tetris:10x6", name, 500, seed=1) for name in (pupil, "dt10"))
    assert ours.mean > 1.5 * theirs.mean
