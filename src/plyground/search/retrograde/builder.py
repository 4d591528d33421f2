"""Runs the passes on all cores: to build a table, or to prove one right."""

from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Final, NamedTuple

from plyground.game import State
from plyground.search import runner
from plyground.search.crew import Crew
from plyground.search.evaluator import OwnEstimate
from plyground.search.retrograde import passes
from plyground.search.retrograde.contract import Numbering
from plyground.search.retrograde.entries import LOST_NOW, WithTables
from plyground.search.worker import Worker

Pass = Callable[[Numbering, memoryview, int, int, int], int]

# Small enough to share out evenly and to stop at once.
_CHUNK: Final = 1 << 18
_PLAIN_CHUNK: Final = 1 << 10
# Among so many slots, a state that goes on is looked for, to try the rules from.
_SLOTS_FOR_A_MODEL: Final = 1000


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


def _run_pass(
    worker: Worker, judge: WithTables, model: State, step: Pass, first: int, end: int, entry: int
) -> int:
    """A pass in the shape of a search, so that it falls back to plain Python as a search does."""
    return step(judge.numbering, judge.values, first, end, entry)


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
            # So may one in which plain Python had to take over.
            if stage.is_final(slots):
                stage = stage._replace(latest=self._latest(slots))
            yield stage

    def check(self, slots: range) -> Iterator[tuple[range, int]]:
        """Each run of slots, with how many of its entries are wrong."""
        return self._run(passes.count_wrong, slots)

    def digest(self, slots: range) -> int:
        """A hash of how the rules and the numbering behave in these slots."""
        run, _ = self._prepared(passes.digest, slots)
        return run(slots, 0)

    def _latest(self, slots: range) -> int:
        import numpy as np

        return int(np.asarray(self.values[slots.start : slots.stop]).max())

    def _prepared(self, step: Pass, slots: range) -> tuple[Callable[[range, int], int], int]:
        """The pass as a function of some slots and an entry, and how many to give it at once."""
        crew, judge = Crew(), WithTables(OwnEstimate(), self.numbering, self.values)
        crew.hire(1)
        model = self._model(slots)
        kernel = runner.prepare(crew, _run_pass, judge, model, step, 0, 0, 0)

        def run(chunk: range, entry: int) -> int:
            return kernel(crew.workers[0], judge, model, step, chunk.start, chunk.stop, entry)

        return run, min(_CHUNK, _PLAIN_CHUNK) if kernel is _run_pass else _CHUNK

    def _model(self, slots: range) -> State:
        state: State
        for slot in slots[:_SLOTS_FOR_A_MODEL]:
            state = self.numbering.state_at(slot)
            if self.numbering.slot_of(state) == slot and not state.terminal():
                break
        return state

    def _run(self, step: Pass, slots: range, entry: int = 0) -> Iterator[tuple[range, int]]:
        if not slots:
            return
        run, size = self._prepared(step, slots)

        def work(start: int) -> tuple[range, int]:
            chunk = range(start, min(start + size, slots.stop))
            return chunk, run(chunk, entry)

        pool = ThreadPoolExecutor(self.threads)
        try:
            yield from pool.map(work, slots[::size])
        finally:
            pool.shutdown(cancel_futures=True)
