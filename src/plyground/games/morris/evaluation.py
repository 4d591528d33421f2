"""What the engine and the solver are given: the network, and the endgame tables that there are."""

import functools
import math

from plyground.games.morris.bitboards import POINTS
from plyground.games.morris.numbering import MOST_MEN, SYMMETRIES, endings, table_name
from plyground.games.morris.rules import FEWEST_MEN, Morris, TwelveMens
from plyground.games.morris.weights import shipped_network
from plyground.search.evaluator import Evaluator, MissingTableError
from plyground.search.retrograde import Endings, Lookup
from plyground.search.retrograde.shelf import cost_of, files_of


def _game_of_endings(state: Morris) -> tuple[str, Morris]:
    # Once its hands are empty, Lasker's game is Nine Men's.
    return (
        ("morris:twelve", TwelveMens()) if isinstance(state, TwelveMens) else ("morris", Morris())
    )


def morris_endings(state: Morris) -> Endings:
    """The tables that the variant can have."""
    return endings(*_game_of_endings(state))


@functools.cache
def _lookup(name: str, model: Morris) -> Lookup:
    return Lookup(endings(name, model))


def playing_evaluator(state: Morris) -> Evaluator:
    """With whatever tables the user has built."""
    name, model = _game_of_endings(state)
    network = shipped_network(state)
    # Numbering the endings takes a moment, which most users need never wait for.
    return _lookup(name, model).evaluator(network) if files_of(name) else network


def proving_evaluator(state: Morris) -> Evaluator:
    """With the tables that the position leads to: built if small, and otherwise asked for."""
    name, model = _game_of_endings(state)
    wanted = table_name(state.my_count, state.their_count)
    if max(state.my_count, state.their_count) > MOST_MEN:
        cost = cost_of(_slots_up_to(state.my_count, state.their_count))
        need = f"tables stop at {MOST_MEN} men a side, and those to {wanted} would exceed {cost}"
    else:
        lookup = _lookup(name, model)
        if (price := lookup.provide(lookup.endings.table(wanted))) is None:
            return lookup.evaluator(shipped_network(state))
        need = f"`plyground tables build {name} {wanted}` would take {price}"
    raise MissingTableError(f"no forced win is near, and a draw takes a table to prove: {need}")


def _slots_up_to(mine: int, theirs: int) -> int:
    """About how many slots an ending and all below it have."""
    pairs = {
        pair
        for first in range(FEWEST_MEN, mine + 1)
        for second in range(FEWEST_MEN, theirs + 1)
        for pair in ((first, second), (second, first))
    }
    return sum(math.comb(POINTS, a) * math.comb(POINTS - a, b) for a, b in pairs) // SYMMETRIES
