import operator
import os
from dataclasses import dataclass

import numpy as np
import pytest

from plyground import InputError
from plyground.training import TrainingRun
from tests.arena.test_resuming import cluster  # noqa: F401
from tests.games.tetris.test_model import SMALL


@dataclass
class Roll:
    """It learns who has done its work."""

    file_name = "roll.npz"
    rounds = 2

    def begin(self, seed):
        return {"parents": np.zeros(0, np.int64)}

    def improve(self, memory, this):
        parents = this.run(operator.call, [os.getppid] * 4)
        memory["parents"] = np.array([*memory["parents"], *parents])
        return {"tasks": len(memory["parents"])}

    def weights(self, memory):
        return memory


def test_a_memory_that_has_grown_is_resumed(tmp_path):
    assert next(TrainingRun(Roll(), tmp_path).run(1)) == {"round": 1, "tasks": 4}
    assert list(TrainingRun(Roll(), tmp_path).run(1)) == [{"round": 2, "tasks": 8}]


def test_a_checkpoint_that_is_cut_short_or_altered_is_refused_or_unharmed(tmp_path):
    list((run := TrainingRun(Roll(), tmp_path)).run(1))
    whole = run.checkpoint_file.read_bytes()
    for at, byte in enumerate(whole):
        for content in (whole[:at], whole[:at] + bytes([byte ^ 0xFF]) + whole[at + 1 :]):
            run.checkpoint_file.write_bytes(content)
            try:
                assert TrainingRun(Roll(), tmp_path).curve == run.curve
            except InputError:
                assert run.checkpoint_file.read_bytes() == content


@pytest.mark.extended
def test_a_cluster_does_the_work_and_gives_the_same_curve(tmp_path, cluster):  # noqa: F811
    address, workers = cluster
    list((run := TrainingRun(Roll(), tmp_path)).run(cluster=address))
    with np.load(run.weights_file) as stored:
        assert set(stored["parents"]) <= {worker.pid for worker in workers}
    there = list(TrainingRun(SMALL, tmp_path / "there").run(1, address))
    assert there == list(TrainingRun(SMALL, tmp_path / "here").run(1))


def test_weights_that_a_run_would_replace_are_kept(tmp_path, caplog):
    (weights := tmp_path / "roll.npz").write_bytes(b"handed out")
    list(TrainingRun(Roll(), tmp_path).run(1))
    learned = weights.read_bytes()
    list(TrainingRun(Roll(), tmp_path).run(1))
    weights.write_bytes(b"damaged")
    assert list(TrainingRun(Roll(), tmp_path).run(1)) == []
    found = {path.name: path.read_bytes() for path in tmp_path.glob("roll.npz*")}
    assert found == {
        "roll.npz": learned,
        "roll.npz.earlier": b"handed out",
        "roll.npz.earlier1": b"damaged",
    }
    assert f"{weights} is not of this run, and is kept as roll.npz.earlier." in caplog.messages
