"""What a game supplies to get endgame tables.

The players must take turns, and a finished game must be lost or drawn for the side to move.
"""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Protocol

from plyground.game import Action, InputError, State
from plyground.game.declaration import declaration_of
from plyground.game.errors import listed, quoted


class Numbering(Protocol):
    """A NamedTuple that gives each class of equivalent positions a slot. It is compiled."""

    def slot_of(self, state: Any, /) -> int:
        """The slot of the state's class, or -1 if no table has it."""

    def state_at(self, slot: int, /) -> Any:
        """A state for the slot. If its `slot_of` is another one, this slot stays unused."""

    def parents(self, state: Any, /) -> Iterable[Any]:
        """The states of the same table that have an action leading to this one."""

    def leaves_table(self, state: Any, action: Action, /) -> bool:
        """Whether the action leads to a smaller table, or to an end that no table has."""


class Table(NamedTuple):
    """Positions that can lead to one another, and so are solved together."""

    name: str
    parts: Mapping[str, range]  # adjoining runs of slots that are counted apart
    needs: tuple[str, ...] = ()  # the tables that its actions leave to

    @property
    def slots(self) -> range:
        """All its slots."""
        parts = self.parts.values()
        return range(min(part.start for part in parts), max(part.stop for part in parts))


class Endings(NamedTuple):
    """All the tables that a game can have, each after those that it needs."""

    name: str  # the game's, as users type it
    numbering: Numbering
    tables: tuple[Table, ...]

    def table(self, name: str) -> Table:
        """The table with this name, or with a part of this name."""
        for table in self.tables:
            if "".join(name.lower().split()) in (table.name, *table.parts):
                return table
        choices = listed(table.name for table in self.tables)
        raise InputError(f"{self.name} has no table {quoted(name)}; choose {choices}")

    def with_needs(self, table: Table) -> list[Table]:
        """The table and all that it rests on, in the order of building."""
        names = {table.name}
        for each in reversed(self.tables):
            if each.name in names:
                names.update(each.needs)
        return [each for each in self.tables if each.name in names]


def endings_of(state: State) -> Endings:
    """The tables that the state's game can have."""
    if (tables := declaration_of(state).tables(state)) is None:
        raise InputError(f"{type(state).__name__} has no endgame tables")
    endings: Endings = tables.endings
    return endings
