"""Games with weights: a race whose weights need no compiler, and one trained Connect Four."""

import functools
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from plyground import new_game, plain_python
from plyground.catalog.learners import learner_for
from plyground.folders import weights_folder
from tests.exported import CONNECT_FOUR

RACE = '''
from typing import NamedTuple

from plyground import game


@game
class Race(NamedTuple):
    """Add one to three; whoever reaches the goal wins."""

    total: int = 0
    turn: int = 0
    goal: int = 21

    def player(self):
        return self.turn

    def actions(self):
        return [1, 2, 3]

    def result(self, step):
        return self._replace(total=self.total + step, turn=1 - self.turn)

    def terminal(self):
        return self.total >= self.goal

    def utility(self, player):
        return -1 if player == self.turn else 1
'''


def write_race(folder, old="", new=""):
    """The file of the race, with one edit."""
    assert old in RACE
    folder.mkdir(exist_ok=True)
    (path := folder / "race.py").write_text(RACE.replace(old, new))
    return path


@functools.cache
def race_weights(parameters=""):
    """The name and the arrays of a file of random weights."""
    with tempfile.TemporaryDirectory() as folder, plain_python():
        learner = learner_for(new_game(f"{write_race(Path(folder))}{parameters}").state)
        arrays = learner.weights(learner.begin(0))
    rows = np.random.default_rng(0).integers(-20, 20, arrays["rows"].shape, np.int8)
    return learner.file_name, arrays | {"rows": rows}


def save_race_weights(folder=None, parameters="", **changes):
    name, arrays = race_weights(parameters)
    (folder := folder or weights_folder()).mkdir(exist_ok=True)
    np.savez_compressed(folder / name, **arrays | changes)
    return folder / name


def trained_data(tmp_path_factory):
    """A data folder in which Connect Four has been trained. No test changes it."""
    folder = tmp_path_factory.getbasetemp() / "trained"
    if not folder.exists():
        draft = tmp_path_factory.mktemp("training")
        command = [sys.executable, "-m", "plyground", "train", CONNECT_FOUR, "--time", "1"]
        environment = os.environ | {"PLYGROUND_DATA": str(draft)}
        output = subprocess.check_output(command, text=True, env=environment, timeout=1000)
        (draft / "output.txt").write_text(output)
        draft.rename(folder)
    return folder


def copy_trained_weights(tmp_path_factory, data):
    """Give a data folder those weights and their ladder, and return the file of weights."""
    source, skipped = (
        trained_data(tmp_path_factory) / "weights",
        shutil.ignore_patterns("*.checkpoint"),
    )
    return next(shutil.copytree(source, data / "weights", ignore=skipped).glob("*.npz"))
