"""Runs the passes on all cores: to build a table, or to prove one right."""

from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Final, NamedTuple

from plyground.native import compiled, compiling_is_on
from plyground.search.retrograde import passes
from plyground.search.retrograde.contract import Numbering
from plyground.search.retrograde.entries import LOST_NOW

# Small enough to share out evenly and to stop at once.
_CHUNK: Final = 1 << 18


class Stage(NamedTuple):
    """How far a table has come."""

    seeded: int = 0  # slots
    entry: int = LOST_NOW  # the next to be spread
    latest: int = 0  # the highest entry so far

    def is_final(self, slots: range) -> bool:
        """Whether nothing is left to do."""
        return self.seeded == len(slots) and self.entry > self.latest

    def describe(self, slots: range) -> str:
        """For a progress line."""
        if self.seeded < len(slots):
            return f"first pass, {self.seeded / len(slots):.0%}"
        return f"{self.entry - LOST_NOW} plies from the end, of at least {self.latest - LOST_NOW}"


def ready(function: Callable[..., int], *examples: object) -> Callable[..., int]:
    """The function, compiled unless that is turned off."""
    return compiled(function, *examples) if compiling_is_on() else function


class Builder(NamedTuple):
    """The means to work on the tables in `values`."""

    numbering: Numbering
    values: memoryview
    threads: int

    def build(self, slots: range, stage: Stage) -> Generator[Stage, None, None]:
        """Go on from a stage. The slots as they are, with any stage given, can be resumed."""
        for chunk, latest in self._run(passes.seed, slots[stage.seeded :]):
            stage = Stage(stage.seeded + len(chunk), stage.entry, max(stage.latest, latest))
            yield stage
        # A pass that was cut short may have made entries that its stage does not show.
        stage = stage._replace(latest=self._latest(slots))
        while not stage.is_final(slots):
            made = [latest for _, latest in self._run(passes.spread, slots, stage.entry)]
            stage = Stage(stage.seeded, stage.entry + 1, max(stage.latest, *made))
            yield stage

    def check(self, slots: range) -> Iterator[tuple[range, int]]:
        """Each run of slots, with how many of its entries are wrong."""
        return self._run(passes.count_wrong, slots)

    def _latest(self, slots: range) -> int:
        import numpy as np

        return int(np.asarray(self.values[slots.start : slots.stop]).max())

    def _run(
        self, function: Callable[..., int], slots: range, entry: int = 0
    ) -> Iterator[tuple[range, int]]:
        kernel = ready(function, self.numbering, self.values, 0, 0, 0)

        def work(start: int) -> tuple[range, int]:
            chunk = range(start, min(start + _CHUNK, slots.stop))
            return chunk, kernel(self.numbering, self.values, chunk.start, chunk.stop, entry)

        pool = ThreadPoolExecutor(self.threads)
        try:
            yield from pool.map(work, slots[::_CHUNK])
        finally:
            pool.shutdown(cancel_futures=True)
