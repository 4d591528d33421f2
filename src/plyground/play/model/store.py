"""Where the app keeps its documents: games, and ratings."""

import copy
from collections.abc import Sequence
from typing import Any, Final, Protocol, TypeAlias

Json: TypeAlias = dict[str, Any]

PAGE_SIZE: Final = 200


class Store(Protocol):
    """Documents by key. Each has a "version", which counts from 1, and a time, "updated"."""

    def load(self, key: str) -> Json | None:
        """The document, if there is one."""

    def save(self, key: str, document: Json, holders: Sequence[str]) -> bool:
        """Store it for good, unless the stored version is not the one just before it.

        `holders` are the visitors, two at most, in whose lists it stands.
        """

    def held_by(self, visitor: str, offset: int = 0) -> list[Json]:
        """A page of a visitor's documents, newest first, after the newest `offset`."""

    def count_held_by(self, visitor: str) -> int:
        """How many documents a visitor has."""

    def delete(self, key: str) -> None:
        """Remove a document."""


class MemoryStore:
    """A `Store` over a dictionary, from each key to a document and its holders."""

    def __init__(self, rows: dict[str, list[Any]] | None = None) -> None:
        self.rows = rows or {}

    def load(self, key: str) -> Json | None:
        return copy.deepcopy(self.rows[key][0]) if key in self.rows else None

    def save(self, key: str, document: Json, holders: Sequence[str]) -> bool:
        stored = self.rows[key][0]["version"] if key in self.rows else 0
        if document["version"] != stored + 1:
            return False
        self.rows[key] = [copy.deepcopy(document), list(holders)]
        return True

    def held_by(self, visitor: str, offset: int = 0) -> list[Json]:
        held = [document for document, holders in self.rows.values() if visitor in holders]
        return sorted(held, key=lambda document: -document["updated"])[offset : offset + PAGE_SIZE]

    def count_held_by(self, visitor: str) -> int:
        return sum(visitor in holders for _, holders in self.rows.values())

    def delete(self, key: str) -> None:
        self.rows.pop(key, None)
