"""How the engine and the solver get at a game's tables."""

import functools
import logging
from collections.abc import Hashable
from typing import Final

from plyground.game import State
from plyground.game.declaration import declaration_of
from plyground.search.evaluator import Evaluator
from plyground.search.tablebase.contract import Endings, Table
from plyground.search.tablebase.entries import WithTables
from plyground.search.tablebase.store import TablebaseStore, cost_of, files_of

# `solve` builds tables of up to so many slots unasked.
_SMALL_SLOTS: Final = 13_000_000

log = logging.getLogger(__name__)


class Lookup:
    """One game's tables, which are read again only once their files have changed."""

    def __init__(self, endings: Endings) -> None:
        self.endings = endings
        self._read = functools.lru_cache(maxsize=1)(self._read_store)
        self._latest: WithTables | None = None

    def evaluator(self, estimate: Evaluator) -> Evaluator:
        """The estimate, with whatever tables there are."""
        store = self._store()
        if not store.built:
            return estimate
        # The engine keeps what it knows for as long as it is given the same evaluator.
        evaluator = self._latest
        if (
            evaluator is None
            or evaluator.estimate is not estimate
            or evaluator.values is not store.values
        ):
            evaluator = self._latest = WithTables(estimate, self.endings.numbering, store.values)
        return evaluator

    def prepare(self, state: State) -> None:
        """Build the state's table if it is small, and otherwise warn of what that would take."""
        slot = self.endings.numbering.slot_of(state)
        for table in self.endings.tables:
            if slot in table.slots and (cost := self.provide(table)):
                log.warning("The table %s would settle this, and take %s.", table.name, cost)

    def provide(self, table: Table) -> str | None:
        """Build what the table lacks if that is little. Otherwise say what it would take."""
        store = self._store()
        missing = store.missing(table)
        if (slots := sum(len(each.slots) for each in missing)) > _SMALL_SLOTS:
            return cost_of(slots)
        for each in missing:
            log.warning("Building the table %s.", each.name)
            store.build_for_now(each)
        return None

    def _store(self) -> TablebaseStore:
        return self._read(files_of(self.endings.name))

    def _read_store(self, files: Hashable) -> TablebaseStore:
        return TablebaseStore(self.endings)


def use_tables(rules: type, endings: Endings) -> None:
    """Add tables to a game's declaration: short for a `tables` that returns `Lookup(endings)`."""
    lookup = Lookup(endings)
    parts = {"rules": rules, "tables": lambda self, state: lookup}
    type("WithTables", (type(declaration_of(rules)),), parts)
