"""A learner's rounds, kept on disk as they finish."""

import csv
import io
import json
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Final, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from plyground.folders import data_folder
from plyground.game import InputError
from plyground.players.ranking import MAX_SEED
from plyground.search.crew import MAX_THREADS, available_cores
from plyground.search.limits import whole

Arrays: TypeAlias = dict[str, NDArray[Any]]

MAX_ROUNDS: Final = 100_000
# The checkpoint's entry for all that is not the learner's own.
_PROGRESS: Final = "course progress"


class Lesson(NamedTuple):
    """One round. What it learns must not depend on the number of workers."""

    seed: int
    round: int  # from 0
    rounds: int
    workers: int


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

    def run(self, workers: int | None = None) -> Iterator[dict[str, float]]:
        """Do the rounds that are left. Each is on disk before its row of the curve is given."""
        count = available_cores() if workers is None else whole("workers", workers, 0, MAX_THREADS)
        self.weights_file.parent.mkdir(parents=True, exist_ok=True)
        memory = self._memory or self._learner.begin(self.seed)
        for number in range(len(self.curve), self.rounds):
            lesson = Lesson(self.seed, number, self.rounds, max(count, 1))
            row = {"round": number + 1, **self._learner.improve(memory, lesson)}
            self._save(memory, [*self.curve, row])
            self.curve.append(row)
            yield row

    def _read_checkpoint(self) -> tuple[Arrays, dict[str, Any]]:
        try:
            with np.load(self.checkpoint_file) as stored:
                memory = dict(stored)
            return memory, json.loads(str(memory.pop(_PROGRESS)))
        except FileNotFoundError:
            return {}, {}
        except (ValueError, KeyError, EOFError, TypeError, zipfile.BadZipFile):
            raise InputError(
                f"{self.checkpoint_file} is not a checkpoint; delete it, or use another folder"
            ) from None

    def _save(self, memory: Arrays, curve: list[dict[str, float]]) -> None:
        table = io.StringIO()
        writer = csv.DictWriter(table, list(curve[-1]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(curve)
        _replace(self.curve_file, table.getvalue().encode())
        _replace(self.weights_file, _packed(self._learner.weights(memory)))
        # Last, so that the other two files are never behind it.
        progress = json.dumps({"seed": self.seed, "rounds": self.rounds, "curve": curve})
        _replace(self.checkpoint_file, _packed({**memory, _PROGRESS: np.array(progress)}))


def _packed(arrays: Arrays) -> bytes:
    content = io.BytesIO()
    np.savez_compressed(content, allow_pickle=False, **arrays)
    return content.getvalue()


def _replace(path: Path, content: bytes) -> None:
    """Write the whole file or nothing."""
    draft = path.with_name(f"{path.name}.part")
    draft.write_bytes(content)
    draft.replace(path)
