"""`TrainingRun`: a learner's rounds, kept on disk as they finish."""

import csv
import json
import logging
import math
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, Final, NamedTuple, Protocol, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from plyground import jobs
from plyground.folders import weights_folder
from plyground.game import InputError
from plyground.players.randomness import MAX_SEED
from plyground.search.threads import MAX_THREADS, available_cores
from plyground.training.curve import curve_page
from plyground.training.files import Layout, first_misfit, load_arrays
from plyground.validation import positive, whole
from plyground.writing import new_binary_file, new_file, set_aside

Task = TypeVar("Task")
Result = TypeVar("Result")
Arrays: TypeAlias = dict[str, NDArray[Any]]

MAX_ROUNDS: Final = 100_000
MAX_SECONDS: Final = 1_000_000
# On the clock a run has about this many rounds, but for very short and very long ones.
_ROUNDS_ON_THE_CLOCK: Final = 12
_SHORTEST_ROUND, _LONGEST_ROUND = 15.0, 300.0
# The checkpoint's entry for all that is not the learner's own.
_PROGRESS: Final = "course progress"
_NO_CHECKPOINT: Final = "is not a checkpoint of this learner; delete it, or use another folder"

log = logging.getLogger(__name__)


class Clock(NamedTuple):
    """The times at which a run seems to have begun and will end, and this round's end."""

    start: float
    end: float
    end_of_round: float


class Round(NamedTuple):
    """One round. Unless it is on the clock, what it learns must not depend on the workers."""

    seed: int
    number: int  # from 0
    rounds: int
    workers: int  # on this machine
    cluster: str | None = None
    clock: Clock | None = None

    @property
    def is_local(self) -> bool:
        """Whether the workers start as copies of this process."""
        return self.cluster is None

    def steps(self, count: int) -> Iterator[float]:
        """The share of the run that is done before each step: `count`, or as many as fit."""
        if self.clock is None:
            yield from ((self.number + step / count) / self.rounds for step in range(count))
            return
        start, end, end_of_round = self.clock
        while True:
            yield min(1.0, (time.monotonic() - start) / (end - start))
            if time.monotonic() >= end_of_round:
                return

    def run(self, work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """`work(task)` for each task, in order: on the cluster, or else on this machine."""
        workers = self.workers if self.is_local else None
        return jobs.run(work, tasks, workers=workers, cluster=self.cluster)


class Learner(Protocol):
    """What a run drives: `SelfPlayLearner`, or the builder of an opening book."""

    @property
    def file_name(self) -> str:
        """The name of the weights' file, which ends in `.npz`."""

    @property
    def rounds(self) -> int:
        """The usual length of a run. A learner that has `seconds` goes by those instead."""

    def begin(self, seed: int) -> Arrays:
        """All that learning has to remember, as it is before the first round."""

    def improve(self, memory: Arrays, this: Round, /) -> dict[str, float]:
        """Learn for one round, by changing the memory, and return a row of the learning curve."""

    def weights(self, memory: Arrays) -> Arrays:
        """The part of the memory that a player needs."""


class TrainingRun:
    """A run of training in a folder. It resumes one that was stopped there.

    Its length is either `rounds`, which repeat exactly, or `seconds` in all. More seconds than a
    finished run has had continue it.
    """

    def __init__(
        self,
        learner: Learner,
        folder: Path | None = None,
        *,
        seed: int | None = None,
        rounds: int | None = None,
        seconds: float | None = None,
    ) -> None:
        self._learner = learner
        self.weights_file = (folder or weights_folder()).expanduser() / learner.file_name
        self.curve_file = self.weights_file.with_suffix(".curve.csv")
        self.page_file = self.weights_file.with_suffix(".curve.html")
        self.checkpoint_file = self.weights_file.with_suffix(".checkpoint")
        self._memory, stored = self._read_checkpoint()
        self.seed = whole("seed", stored.get("seed", 0) if seed is None else seed, 0, MAX_SEED)
        if rounds is not None and seconds is not None:
            raise InputError("give a time or a number of rounds, not both")
        if rounds is None and seconds is None:
            seconds = stored.get("seconds") if stored else getattr(learner, "seconds", None)
        self.seconds = None if seconds is None else positive("time", seconds, MAX_SECONDS)
        usual = stored.get("rounds", learner.rounds)
        self.rounds = whole("rounds", usual if rounds is None else rounds, 1, MAX_ROUNDS)
        self.curve: list[dict[str, float]] = stored.get("curve", [])
        self.spent: float = stored.get("spent", 0.0)
        self.began: float | None = None  # once it runs: when, had it never been stopped
        is_same_length = not stored.get("seconds") and stored.get("rounds") == self.rounds
        if stored and (stored["seed"] != self.seed or not (self.seconds or is_same_length)):
            length = f"{stored['seconds']:g} s" if stored.get("seconds") else f"{usual} rounds"
            raise InputError(
                f"{self.checkpoint_file} is of a run with seed {stored['seed']} and {length}; "
                "resume it unchanged, delete it, or use another folder"
            )

    @property
    def is_finished(self) -> bool:
        """Whether it has had all its rounds, or all its time."""
        return self.spent >= self.seconds if self.seconds else len(self.curve) >= self.rounds

    def run(
        self, workers: int | None = None, cluster: str | None = None
    ) -> Iterator[dict[str, float]]:
        """Do the rounds that are left. Each is on disk before its row of the curve is given."""
        count = available_cores() if workers is None else whole("workers", workers, 0, MAX_THREADS)
        self.weights_file.parent.mkdir(parents=True, exist_ok=True)
        memory = self._memory or self._learner.begin(self.seed)
        if self.curve and not self._has_published(memory):
            self._keep_other_weights()
            self._publish(memory, self.curve)
        if not self.is_finished and hasattr(self._learner, "warm_up"):
            self._learner.warm_up(memory)
        start = self.began = time.monotonic() - self.spent
        while not self.is_finished:
            clock = self._clock(start)
            this = Round(self.seed, len(self.curve), self.rounds, max(count, 1), cluster, clock)
            # It is opened first, to refuse a folder that cannot be written before the work is done,
            # and it appears last, so that the other files are never behind it.
            with new_binary_file(self.checkpoint_file, overwrite=True) as checkpoint:
                row = {"round": this.number + 1, **self._learner.improve(memory, this)}
                if not self.curve:
                    self._keep_other_weights()
                self._publish(memory, curve := [*self.curve, row])
                spent = time.monotonic() - start
                length = {"rounds": self.rounds, "seconds": self.seconds, "spent": spent}
                progress = np.array(json.dumps({"seed": self.seed, **length, "curve": curve}))
                np.savez(checkpoint, allow_pickle=False, **memory, **{_PROGRESS: progress})
            self.curve, self.spent = curve, spent
            yield row

    def _clock(self, start: float) -> Clock | None:
        if self.seconds is None:
            return None
        now, end = time.monotonic(), start + self.seconds
        usual = max(_SHORTEST_ROUND, min(self.seconds / _ROUNDS_ON_THE_CLOCK, _LONGEST_ROUND))
        return Clock(start, end, now + (end - now) / max(1, math.floor((end - now) / usual)))

    def _read_checkpoint(self) -> tuple[Arrays, dict[str, Any]]:
        if not self.checkpoint_file.exists():
            return {}, {}
        memory = load_arrays(self.checkpoint_file, _NO_CHECKPOINT)
        layout = _layout_of(self._learner.begin(0))
        if _PROGRESS in memory and not memory.keys() >= layout.keys():
            raise InputError(
                f"{self.checkpoint_file} is of an earlier version, and cannot be resumed. "
                f"Its weights in {self.weights_file.name} still load, and a new run would replace "
                "them; move both files, or use another folder"
            )
        # Compiled code would run off the end of arrays that are meant for another game.
        if _PROGRESS not in memory or first_misfit(memory, layout):
            raise InputError(f"{self.checkpoint_file} {_NO_CHECKPOINT}")
        return memory, json.loads(str(memory.pop(_PROGRESS)))

    def _has_published(self, memory: Arrays) -> bool:
        try:
            found = load_arrays(self.weights_file, "is damaged")
        except InputError:
            return False
        weights = self._learner.weights(memory)
        return all(
            name in found and np.array_equal(it, found[name]) for name, it in weights.items()
        )

    def _keep_other_weights(self) -> None:
        """Those that were copied here, or whose checkpoint is gone, may be the better ones."""
        if self.weights_file.is_file():
            kept = set_aside(self.weights_file, "earlier")
            log.warning("%s is not of this run, and is kept as %s.", self.weights_file, kept.name)

    def _publish(self, memory: Arrays, curve: list[dict[str, float]]) -> None:
        with new_file(self.curve_file, overwrite=True) as table:
            writer = csv.DictWriter(table, list(curve[-1]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(curve)
        with new_file(self.page_file, overwrite=True) as page:
            page.write(curve_page(self.weights_file.name, curve))
        with new_binary_file(self.weights_file, overwrite=True) as file:
            np.savez_compressed(file, allow_pickle=False, **self._learner.weights(memory))


def _layout_of(first_memory: Arrays) -> Layout:
    """An array that starts with one row or none may grow."""
    return {
        name: (array.dtype, tuple(length if length > 1 else None for length in array.shape))
        for name, array in first_memory.items()
    }
