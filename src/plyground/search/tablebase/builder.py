"""Retrograde analysis: builds a table in passes over its slots, on all cores, or proves one right.

A slot counts as drawn until shown otherwise. The pass for a distance reads only entries up to that
distance and writes only later ones, and whoever writes a slot writes the same. So threads need no
lock, and a pass that was cut short can be run again.
"""

from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Final, NamedTuple

from plyground.game import RulesError, State, hooks
from plyground.native import hash_fields, outlined
from plyground.search import runner
from plyground.search.evaluator import OwnEstimate
from plyground.search.tablebase.contract import Numbering
from plyground.search.tablebase.entries import (
    DRAWN,
    LAST_ENTRY,
    LOST_NOW,
    UNUSED,
    WithTables,
    is_lost,
    is_won,
)
from plyground.search.threads import SearchThreads
from plyground.search.worker import Worker

Pass = Callable[[Numbering, memoryview, int, int, int], int]

# Small enough to share out evenly and to stop at once.
_CHUNK: Final = 1 << 18
_PLAIN_CHUNK: Final = 1 << 10
# Among so many slots, a state that goes on is looked for, to try the rules from.
_SLOTS_FOR_A_MODEL: Final = 1000


_DIGEST_SAMPLES: Final = 64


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
    worker: Worker,
    evaluator: WithTables,
    model: State,
    step: Pass,
    first: int,
    end: int,
    entry: int,
) -> int:
    """A pass in the shape of a search, so that it falls back to plain Python as a search does."""
    return step(evaluator.numbering, evaluator.values, first, end, entry)


class Builder(NamedTuple):
    """The means to work on the tables in `values`."""

    numbering: Numbering
    values: memoryview
    threads: int

    def build(self, slots: range, stage: Stage) -> Generator[Stage, None, None]:
        """Go on from a stage. The slots as they are, with any stage given, can be resumed."""
        for chunk, latest in self._run(seed, slots[stage.seeded :]):
            stage = Stage(stage.seeded + len(chunk), stage.entry, max(stage.latest, latest))
            yield stage
        # A pass that was cut short may have made entries that its stage does not show.
        stage = stage._replace(latest=self._latest(slots))
        while not stage.is_final(slots):
            made = [latest for _, latest in self._run(spread, slots, stage.entry)]
            stage = Stage(stage.seeded, stage.entry + 1, max(stage.latest, *made))
            # So may one in which plain Python had to take over.
            if stage.is_final(slots):
                stage = stage._replace(latest=self._latest(slots))
            yield stage

    def check(self, slots: range) -> Iterator[tuple[range, int]]:
        """Each run of slots, with how many of its entries are wrong."""
        return self._run(count_wrong, slots)

    def digest(self, slots: range) -> int:
        """A hash of how the rules and the numbering behave in these slots."""
        run, _ = self._prepared(digest, slots)
        return run(slots, 0)

    def _latest(self, slots: range) -> int:
        import numpy as np

        return int(np.asarray(self.values[slots.start : slots.stop]).max())

    def _prepared(self, step: Pass, slots: range) -> tuple[Callable[[range, int], int], int]:
        """The pass as a function of some slots and an entry, and how many to give it at once."""
        pool, evaluator = SearchThreads(), WithTables(OwnEstimate(), self.numbering, self.values)
        model = self._model(slots)
        kernel = runner.prepare(pool, _run_pass, evaluator, model, step, 0, 0, 0)

        def run(chunk: range, entry: int) -> int:
            return kernel(pool.workers[0], evaluator, model, step, chunk.start, chunk.stop, entry)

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


def seed(numbering: Numbering, values: memoryview, first: int, end: int, unused: int) -> int:
    """Enter what the end of the game and the smaller tables decide. Returns the latest entry."""
    latest = 0
    for slot in range(first, end):
        entry = _looking_ahead(numbering, values, slot, False)
        values[slot] = entry
        latest = max(latest, entry)
    return latest


def spread(numbering: Numbering, values: memoryview, first: int, end: int, entry: int) -> int:
    """Propagate each slot with this entry to its parents. Returns the latest entry made."""
    latest = 0
    for slot in range(first, end):
        if values[slot] == entry:
            latest = max(latest, _update_parents(numbering, values, slot, entry))
    return latest


def count_wrong(numbering: Numbering, values: memoryview, first: int, end: int, unused: int) -> int:
    """How many entries do not follow from those of their children. It uses no `parents`."""
    wrong = 0
    for slot in range(first, end):
        wrong += values[slot] != _looking_ahead(numbering, values, slot, True)
    return wrong


def digest(numbering: Numbering, values: memoryview, first: int, end: int, unused: int) -> int:
    """A hash of how the rules and the numbering behave, which a mere clean-up leaves alone."""
    total = hash_fields((first, end))
    for slot in range(first, end, (end - first) // _DIGEST_SAMPLES + 1):
        state = numbering.state_at(slot)
        total ^= hash_fields((slot, numbering.slot_of(state)))
        if state.terminal():
            total ^= hash_fields((slot, _final_entry(state), 0))
            continue
        children = 0
        for action in state.actions():
            children += numbering.slot_of(hooks.play(state, action))
        total ^= hash_fields((slot, children, 1))
    return total


def _final_entry(state: Any) -> int:
    utility = state.utility(state.player())
    if utility > 0:
        raise RulesError("tables need a finished game to be lost or drawn for the side to move")
    return LOST_NOW if utility < 0 else DRAWN


def _child_entry(numbering: Numbering, values: memoryview, state: Any, action: int) -> int:
    child = hooks.play(state, action)
    if child.player() == state.player():
        raise RulesError("tables need the players to take turns")
    slot = numbering.slot_of(child)
    return _final_entry(child) if slot < 0 else int(values[slot])


def _one_ply_before(entry: int) -> int:
    if entry == LAST_ENTRY:
        raise RulesError("a table cannot hold a win that takes over 252 plies")
    return entry + 1


def _looking_ahead(numbering: Numbering, values: memoryview, slot: int, is_built: bool) -> int:
    """A slot's entry by its children. Until the table is built, those inside it count as drawn."""
    state = numbering.state_at(slot)
    if numbering.slot_of(state) != slot:
        return UNUSED
    if state.terminal():
        return _final_entry(state)
    quickest_win, slowest_loss, can_draw = LAST_ENTRY + 1, 0, False
    for action in state.actions():
        child = DRAWN
        if is_built or numbering.leaves_table(state, action):
            child = _child_entry(numbering, values, state, action)
        if is_lost(child):
            quickest_win = min(quickest_win, child)
        elif is_won(child):
            slowest_loss = max(slowest_loss, child)
        else:
            can_draw = True
    if quickest_win <= LAST_ENTRY:
        return _one_ply_before(quickest_win)
    return DRAWN if can_draw else _one_ply_before(slowest_loss)


@outlined
def _update_parents(numbering: Numbering, values: memoryview, slot: int, entry: int) -> int:
    latest = 0
    for parent in numbering.parents(numbering.state_at(slot)):
        place = numbering.slot_of(parent)
        known = updated = int(values[place])
        if is_lost(entry):
            # A win that leaves the table may be slower than this one.
            if known == DRAWN or known > entry:
                updated = _one_ply_before(entry)
        elif known == DRAWN:
            updated = _loss_if_forced(numbering, values, parent, entry)
        if updated != known:
            values[place] = updated
            latest = max(latest, updated)
    return latest


def _loss_if_forced(numbering: Numbering, values: memoryview, state: Any, settled: int) -> int:
    slowest = 0
    for action in state.actions():
        child = _child_entry(numbering, values, state, action)
        if not is_won(child) or (child > settled and not numbering.leaves_table(state, action)):
            return DRAWN
        slowest = max(slowest, child)
    return _one_ply_before(slowest)
