"""A slot's byte. The side to move wins at an odd distance from the end, and loses at an even."""

from typing import Any, Final, NamedTuple

from plyground.search.evaluator import Evaluator
from plyground.search.tablebase.contract import Numbering

# Zero, so that the slots of a missing table take no memory.
UNKNOWN: Final = 0
UNUSED: Final = 1
DRAWN: Final = 2
LOST_NOW: Final = 3  # and one more for each ply to the end
LAST_ENTRY: Final = 255


def is_won(entry: int) -> bool:
    """Whether the side to move wins."""
    return entry >= LOST_NOW and (entry - LOST_NOW) & 1 == 1


def is_lost(entry: int) -> bool:
    """Whether the side to move loses."""
    return entry >= LOST_NOW and (entry - LOST_NOW) & 1 == 0


def result_of(values: memoryview, slot: int) -> tuple[bool, int, int]:
    """What an evaluator's `known_result` returns: whether found, the utility, and the plies."""
    entry = UNKNOWN if slot < 0 else int(values[slot])
    if entry < LOST_NOW:
        return entry == DRAWN, 0, 0
    return True, 1 if is_won(entry) else -1, entry - LOST_NOW


class WithTables(NamedTuple):
    """An evaluator that keeps no incremental work, overruled wherever a table has the position."""

    estimate: Evaluator
    numbering: Numbering
    values: memoryview

    def value(self, state: Any, player: int, ply: int) -> float:
        return self.estimate.value(state, player, ply)

    def known_result(self, state: Any) -> tuple[bool, int, int]:
        return result_of(self.values, self.numbering.slot_of(state))
