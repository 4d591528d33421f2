"""What the engine and the solver are given: the network, and the endgame tables that there are."""

import functools
import logging
import math
from typing import Final, NamedTuple

from plyground.game import Board, InputError
from plyground.games.morris.bitboards import POINTS
from plyground.games.morris.network import Network
from plyground.games.morris.numbering import (
    MOST_MEN,
    SYMMETRIES,
    MorrisNumbering,
    endings,
    table_name,
)
from plyground.games.morris.rules import FEWEST_MEN, Morris, TwelveMens
from plyground.games.morris.weights import file_name_of, shipped_network
from plyground.search.engine import Engine
from plyground.search.evaluator import Evaluator
from plyground.search.retrograde import Endings, Shelf, result_of
from plyground.search.retrograde.shelf import cost_of, files_of

# `solve` builds tables of up to so many slots unasked.
_SMALL_SLOTS: Final = 13_000_000
# Before a large table is called for, a search of this size looks for a forced win.
_QUICK_NODES: Final = 10_000_000

log = logging.getLogger(__name__)


class WithTables(NamedTuple):
    """The network, overruled wherever a table has the position."""

    network: Network
    numbering: MorrisNumbering
    values: memoryview

    def value(self, state: Morris, player: int, ply: int) -> float:
        return self.network.value(state, player, ply)

    def known_result(self, state: Morris) -> tuple[bool, int, int]:
        return result_of(self.values, self.numbering.slot_of(state))


def _game_of_endings(state: Morris) -> tuple[str, Morris]:
    # Once its hands are empty, Lasker's game is Nine Men's.
    return (
        ("morris:twelve", TwelveMens()) if isinstance(state, TwelveMens) else ("morris", Morris())
    )


def morris_endings(state: Morris) -> Endings:
    """The tables that the variant can have."""
    return endings(*_game_of_endings(state))


def playing_evaluator(state: Morris) -> Evaluator:
    """With whatever tables the user has built."""
    name, model = _game_of_endings(state)
    return _evaluator(file_name_of(state), name, model, files_of(name))


@functools.lru_cache(maxsize=4)
def _evaluator(
    file_name: str, name: str, model: Morris, table_files: tuple[object, ...]
) -> Evaluator:
    network = shipped_network(file_name)
    if not table_files:
        return network
    shelf = _shelf(name, model, table_files)
    assert isinstance(shelf.endings.numbering, MorrisNumbering)
    return WithTables(network, shelf.endings.numbering, shelf.values)


@functools.lru_cache(maxsize=1)
def _shelf(name: str, model: Morris, table_files: tuple[object, ...]) -> Shelf:
    """The tables are read again only once their files have changed."""
    return Shelf(endings(name, model))


def proving_evaluator(state: Morris) -> Evaluator:
    """With the tables that the position leads to: built if small, and otherwise asked for."""
    name, model = _game_of_endings(state)
    wanted = table_name(state.my_count, state.their_count)
    if max(state.my_count, state.their_count) > MOST_MEN:
        cost = cost_of(_slots_up_to(state.my_count, state.their_count))
        need = f"tables stop at {MOST_MEN} men a side, and those to {wanted} would take {cost}"
    else:
        shelf = _shelf(name, model, files_of(name))
        missing = shelf.missing(shelf.endings.table(wanted))
        slots = sum(len(table.slots) for table in missing)
        if slots <= _SMALL_SLOTS:
            for table in missing:
                log.warning("Building the table %s, which is kept for next time.", table.name)
                shelf.build(table)
            return playing_evaluator(state)
        need = f"`plyground tables build {name} {wanted}` would take {cost_of(slots)}"
    judge = playing_evaluator(state)
    if not Engine(nodes=_QUICK_NODES, evaluate=judge).analyse(Board(state)).proven:
        if not (state.my_hand or state.their_hand):
            raise InputError(f"no forced win is near, and a draw takes a table to prove: {need}")
        log.warning("Searching for a forced win, which may never end: %s.", need)
    return judge


def _slots_up_to(mine: int, theirs: int) -> int:
    """About how many slots an ending and all below it have."""
    pairs = {
        pair
        for first in range(FEWEST_MEN, mine + 1)
        for second in range(FEWEST_MEN, theirs + 1)
        for pair in ((first, second), (second, first))
    }
    return sum(math.comb(POINTS, a) * math.comb(POINTS - a, b) for a, b in pairs) // SYMMETRIES
