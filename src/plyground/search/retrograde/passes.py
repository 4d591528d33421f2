"""The compiled passes over a run of slots.

A slot counts as drawn until shown otherwise. The pass for a distance reads only entries up to that
distance and writes only later ones, and whoever writes a slot writes the same. So threads need no
lock, and a pass that was cut short can be run again.
"""

from typing import Any, Final

from plyground.game import RulesError, hooks
from plyground.native import hash_fields, outlined
from plyground.search.retrograde.contract import Numbering
from plyground.search.retrograde.entries import (
    DRAWN,
    LAST_ENTRY,
    LOST_NOW,
    UNUSED,
    is_lost,
    is_won,
)

_DIGEST_SAMPLES: Final = 64


def seed(numbering: Numbering, values: memoryview, first: int, end: int, unused: int) -> int:
    """Enter what the end of the game and the smaller tables decide. Returns the latest entry."""
    latest = 0
    for slot in range(first, end):
        entry = _looking_ahead(numbering, values, slot, False)
        values[slot] = entry
        latest = max(latest, entry)
    return latest


def spread(numbering: Numbering, values: memoryview, first: int, end: int, entry: int) -> int:
    """Pass the news of each slot with this entry to its parents. Returns the latest entry made."""
    latest = 0
    for slot in range(first, end):
        if values[slot] == entry:
            latest = max(latest, _tell_parents(numbering, values, slot, entry))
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
def _tell_parents(numbering: Numbering, values: memoryview, slot: int, entry: int) -> int:
    latest = 0
    for parent in numbering.parents(numbering.state_at(slot)):
        place = numbering.slot_of(parent)
        known = verdict = int(values[place])
        if is_lost(entry):
            # A win that leaves the table may be slower than this one.
            if known == DRAWN or known > entry:
                verdict = _one_ply_before(entry)
        elif known == DRAWN:
            verdict = _loss_if_forced(numbering, values, parent, entry)
        if verdict != known:
            values[place] = verdict
            latest = max(latest, verdict)
    return latest


def _loss_if_forced(numbering: Numbering, values: memoryview, state: Any, settled: int) -> int:
    slowest = 0
    for action in state.actions():
        child = _child_entry(numbering, values, state, action)
        if not is_won(child) or (child > settled and not numbering.leaves_table(state, action)):
            return DRAWN
        slowest = max(slowest, child)
    return _one_ply_before(slowest)
