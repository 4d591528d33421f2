"""A learner's rounds, kept on disk as they finish."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO, Final, NamedTuple, Protocol, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from plyground import jobs
from plyground.folders import data_folder
from plyground.game import InputError
from plyground.players.randomness import MAX_SEED
from plyground.search.threads import MAX_THREADS, available_cores
from plyground.training.files import Layout, first_misfit, load_arrays
from plyground.validation import whole
from plyground.writing import new_binary_file, new_file

Task = TypeVar("Task")
Result = TypeVar("Result")
Arrays: TypeAlias = dict[str, NDArray[Any]]

MAX_ROUNDS: Final = 100_000
# The checkpoint's entry for all that is not the learner's own.
_PROGRESS: Final = "course progress"
_NO_CHECKPOINT: Final = "is not a checkpoint of this learner; delete it, or use another folder"


class Lesson(NamedTuple):
    """One round. What it learns must not depend on the number of workers."""

    seed: int
    round: int  # from 0
    rounds: int
    workers: int  # on this machine
    cluster: str | None = None

    def run(self, work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """`work(task)` for each task, in order: on the cluster, or else on this machine."""
        workers = None if self.cluster else self.workers
        return jobs.run(work, tasks, workers=workers, cluster=self.cluster)


class Learner(Protocol):
    """What a game gives `train`."""

    @property
    def file_name(self) -> str:
        """The name of the weights' file, which ends in `.npz`."""

    @property
    def rounds(self) -> int:
        """How many rounds made the shipped weights."""

    def begin(self, seed: int) -> Arrays:
        """All that learning has to remember, as it is before the first round."""

    def improve(self, memory: Arrays, lesson: Lesson) -> dict[str, float]:
        """Learn for one round, by changing the memory, and return a row of the learning curve."""

    def weights(self, memory: Arrays) -> Arrays:
        """The part of the memory that a player needs."""


def weights_folder() -> Path:
    """Where the user's own weights go."""
    return data_folder() / "weights"


class Course:
    """A run of training in a folder. It resumes one that was stopped there."""

    def __init__(
        self,
        learner: Learner,
        folder: Path | None = None,
        *,
        seed: int | None = None,
        rounds: int | None = None,
    ) -> None:
        self._learner = learner
        self.weights_file = (folder or weights_folder()).expanduser() / learner.file_name
        self.curve_file = self.weights_file.with_suffix(".curve.csv")
        self.checkpoint_file = self.weights_file.with_suffix(".checkpoint")
        self._memory, stored = self._read_checkpoint()
        self.seed = whole("seed", stored.get("seed", 0) if seed is None else seed, 0, MAX_SEED)
        usual = stored.get("rounds", learner.rounds)
        self.rounds = whole("rounds", usual if rounds is None else rounds, 1, MAX_ROUNDS)
        self.curve: list[dict[str, float]] = stored.get("curve", [])
        if stored and (stored["seed"], stored["rounds"]) != (self.seed, self.rounds):
            raise InputError(
                f"{self.checkpoint_file} is of a run with seed {stored['seed']} and "
                f"{stored['rounds']} rounds; resume it unchanged, delete it, or use another folder"
            )

    def run(
        self, workers: int | None = None, cluster: str | None = None
    ) -> Iterator[dict[str, float]]:
        """Do the rounds that are left. Each is on disk before its row of the curve is given."""
        count = available_cores() if workers is None else whole("workers", workers, 0, MAX_THREADS)
        self.weights_file.parent.mkdir(parents=True, exist_ok=True)
        memory = self._memory or self._learner.begin(self.seed)
        if self.curve and not self.weights_file.exists():
            self._publish(memory, self.curve)
        for number in range(len(self.curve), self.rounds):
            lesson = Lesson(self.seed, number, self.rounds, max(count, 1), cluster)
            # It is opened first, to refuse a folder that cannot be written before the work is done,
            # and it appears last, so that the other two files are never behind it.
            with new_binary_file(self.checkpoint_file, overwrite=True) as checkpoint:
                row = {"round": number + 1, **self._learner.improve(memory, lesson)}
                self._publish(memory, curve := [*self.curve, row])
                progress = json.dumps({"seed": self.seed, "rounds": self.rounds, "curve": curve})
                _write_arrays(checkpoint, {**memory, _PROGRESS: np.array(progress)})
            self.curve.append(row)
            yield row

    def _read_checkpoint(self) -> tuple[Arrays, dict[str, Any]]:
        if not self.checkpoint_file.exists():
            return {}, {}
        memory = load_arrays(self.checkpoint_file, _NO_CHECKPOINT)
        # Compiled code would run off the end of arrays that are meant for another game.
        if _PROGRESS not in memory or first_misfit(memory, _layout_of(self._learner.begin(0))):
            raise InputError(f"{self.checkpoint_file} {_NO_CHECKPOINT}")
        return memory, json.loads(str(memory.pop(_PROGRESS)))

    def _publish(self, memory: Arrays, curve: list[dict[str, float]]) -> None:
        with new_file(self.curve_file, overwrite=True) as table:
            writer = csv.DictWriter(table, list(curve[-1]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(curve)
        with new_binary_file(self.weights_file, overwrite=True) as file:
            _write_arrays(file, self._learner.weights(memory))


def _layout_of(first_memory: Arrays) -> Layout:
    """An array that starts with one row or none may grow."""
    return {
        name: (array.dtype, tuple(length if length > 1 else None for length in array.shape))
        for name, array in first_memory.items()
    }


def _write_arrays(file: BinaryIO, arrays: Arrays) -> None:
    np.savez_compressed(file, allow_pickle=False, **arrays)
