"""Every feature of every game, timed through each interface that has it.

An interface is a module here, with a function for each of its features. That does a `Job` and
returns the work done, in moves, nodes, games or positions.
"""

import importlib
import math
import multiprocessing
import os
import resource
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Final, NamedTuple

import psutil

from benchmarks.interfaces.jobs import FEATURES, Job, new_job
from plyground.folders import cache_folder
from plyground.game import InputError
from plyground.validation import one_of

_USUAL_FEATURES: Final = ",".join(name for name in FEATURES if name != "train")
_BYTES_OF_PEAK: Final = 1 if sys.platform == "darwin" else 1024


class _Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float  # the process's peak so far, and what the server's search process holds now
    work: float


class Row(NamedTuple):
    """Each list has the usual size, and then ten times it."""

    feature: str
    game: str
    interface: str
    first_seconds: float  # from the start of a process to its first result
    seconds: list[float]
    processor_seconds: list[float]
    megabytes: list[float]
    ratios: list[float]  # of its time to the library's, for the same work

    def __str__(self) -> str:
        sizes = (
            f"{1000 * seconds:9,.1f} ms {ratio:5.1f}x {megabytes:4.0f} MB"
            for seconds, ratio, megabytes in zip(
                self.seconds, self.ratios, self.megabytes, strict=True
            )
        )
        names = f"{self.feature:8}{self.game:16}{self.interface:8}"
        return f"{names} first {self.first_seconds:5.2f} s |" + " |".join(sizes)


def figures(features: str = _USUAL_FEATURES, game: str = "", cold: bool = False) -> Iterator[Row]:
    """Time, time over the library's, and peak memory: at the usual size and at ten times it.

    `--features` may include train, which takes minutes. With `--cold`, the first result of each
    feature is the library's with nothing compiled.
    """
    for feature in [one_of("feature", name, FEATURES) for name in features.split(",")]:
        for name in FEATURES[feature].games:
            if game in ("", name):
                with tempfile.TemporaryDirectory() as folder:
                    yield from _rows(feature, name, Path(folder), cold)


def _rows(feature: str, game: str, folder: Path, is_cold: bool) -> Iterator[Row]:
    sizes = FEATURES[feature].sizes
    # The first run has inputs of its own, so that it leaves no answer in a table for the second.
    jobs = [
        new_job(feature, game, size, seed, folder) for seed, size in enumerate((sizes[0], *sizes))
    ]
    cache = folder / "cache" if is_cold else cache_folder()
    library: list[_Cost] = []
    for interface in FEATURES[feature].interfaces(game):
        settings = {"PLYGROUND_CACHE": str(cache), "PLYGROUND_DATA": str(folder / interface)}
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            measuring = process.submit(_measure, feature, interface, jobs, settings, time.time())
            try:
                first, costs = measuring.result()
            except BrokenProcessPool as error:
                raise InputError(f"the process that timed {feature} was killed") from error
        library = library or costs
        ratios = [
            cost.seconds / cost.work / (own.seconds / own.work)
            for cost, own in zip(costs, library, strict=True)
        ]
        seconds, processor_seconds, megabytes, _ = map(list, zip(*costs, strict=True))
        yield Row(feature, game, interface, first, seconds, processor_seconds, megabytes, ratios)


def _measure(
    feature: str, interface: str, jobs: list[Job], settings: dict[str, str], asked: float
) -> tuple[float, list[_Cost]]:
    os.environ.update(settings)
    run = getattr(importlib.import_module(f"{__name__}.{interface}"), feature)
    first, costs = math.nan, []
    for job in jobs:
        before = _seconds_of_children() + time.process_time()
        started = time.perf_counter()
        work = run(job)
        seconds = time.perf_counter() - started
        spent = time.process_time() + _seconds_of_children() - before
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _BYTES_OF_PEAK
        peak += sum(child.memory_info().rss for child in psutil.Process().children())
        costs.append(_Cost(seconds, spent, peak / 1e6, work))
        first = time.time() - asked if math.isnan(first) else first
    return first, costs[1:]


def _seconds_of_children() -> float:
    children = (child.cpu_times() for child in psutil.Process().children())
    return math.fsum(each.user + each.system for each in children)
