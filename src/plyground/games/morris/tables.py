"""Morris's endgame tables, as the engine and the solver get them."""

import functools
import math

from plyground import Endings, Evaluator, Lookup
from plyground.search.evaluator import MissingTableError
from plyground.search.tablebase.store import cost_of, files_of

from .bitboards import POINTS
from .numbering import MOST_MEN, SYMMETRIES, endings, table_name
from .rules import FEWEST_MEN, Morris, TwelveMens


class MorrisTables:
    """A variant's tables. Numbering them takes a moment, so that waits until one is needed."""

    def __init__(self, name: str, model: Morris) -> None:
        self._name, self._model = name, model
        self._is_prepared = False

    @functools.cached_property
    def _lookup(self) -> Lookup:
        return Lookup(endings(self._name, self._model))

    @property
    def endings(self) -> Endings:
        return self._lookup.endings

    def evaluator(self, estimate: Evaluator) -> Evaluator:
        # A table that `prepare` could not save is only in memory.
        may_have_some = self._is_prepared or files_of(self._name)
        return self._lookup.evaluator(estimate) if may_have_some else estimate

    def prepare(self, state: Morris) -> None:
        """Build the tables that the position leads to if they are small, or else ask for them."""
        mine, theirs = state.my_count, state.their_count
        wanted = table_name(mine, theirs)
        if max(mine, theirs) > MOST_MEN:
            cost = cost_of(_slots_up_to(mine, theirs))
            need = (
                f"tables stop at {MOST_MEN} men a side, and those to {wanted} would exceed {cost}"
            )
        elif price := self._lookup.provide(self.endings.table(wanted)):
            need = f"`plyground tables build {self._name} {wanted}` would take {price}"
        else:
            self._is_prepared = True
            return
        raise MissingTableError(f"no forced win is near, and a draw takes a table to prove: {need}")


_NINE_MENS = MorrisTables("morris", Morris())
_TWELVE_MENS = MorrisTables("morris:twelve", TwelveMens())


def tables_of(state: Morris) -> MorrisTables:
    """The variant's tables. Once its hands are empty, Lasker's game is Nine Men's."""
    return _TWELVE_MENS if isinstance(state, TwelveMens) else _NINE_MENS


def _slots_up_to(mine: int, theirs: int) -> int:
    """About how many slots an ending and all below it have."""
    pairs = {
        pair
        for first in range(FEWEST_MEN, mine + 1)
        for second in range(FEWEST_MEN, theirs + 1)
        for pair in ((first, second), (second, first))
    }
    return sum(math.comb(POINTS, a) * math.comb(POINTS - a, b) for a, b in pairs) // SYMMETRIES
