"""Sets and dicts: hash tables that keep their keys in the order in which they came.

That is a dict's order in Python too. A set's order in Python follows from its history, so nothing
here depends on it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Final

from plyground.native.generic import outlined
from plyground.native.subset.library.primitives import (
    give_up,
    hash_key,
    is_instance,
    item_at,
    sequence,
)

_FIRST_SLOTS: Final = 128
_GROWTH: Final = 4
# A hash is a product, whose low bits depend on few of the key's.
_WEAK_BITS: Final = 38


@dataclass(frozen=True)
class Table:
    """Keys and their values. A slot has a key's index plus 1, or 0, and at most half are taken."""

    _keys: list[Any]
    _values: list[Any]
    _slots: list[int]

    def _slot(self, key: Any) -> int:
        mask = len(self._slots) - 1
        at: int = hash_key(key) >> _WEAK_BITS & mask
        while (entry := item_at(self._slots, at)) and item_at(self._keys, entry - 1) != key:
            at = at + 1 & mask
        return at

    def _find(self, key: Any) -> int:
        """The key's index, or -1."""
        entry: int = item_at(self._slots, self._slot(key))
        return entry - 1

    @outlined
    def _put(self, key: Any, value: Any) -> None:
        at = self._slot(key)
        if entry := item_at(self._slots, at):
            self._values[entry - 1] = value
            return
        self._keys.append(key)
        self._values.append(value)
        self._slots[at] = len(self._keys)
        if 2 * len(self._keys) > len(self._slots):
            self._grow()

    def _grow(self) -> None:
        wider = [0] * (_GROWTH * len(self._slots))
        self._slots.clear()
        self._slots.extend(wider)
        for number in range(len(self._keys)):
            self._slots[self._slot(item_at(self._keys, number))] = number + 1


def empty(cls: Any) -> Any:
    """A table of one of the classes here."""
    return cls([], [], [0] * _FIRST_SLOTS)


class FrozenSet(Table):
    """`frozenset`. A key's value says whether it is still a member."""

    _DESCRIPTION: ClassVar = "a set"
    _FAMILY: ClassVar = set

    def _members(self) -> list[Any]:
        return [self._keys[at] for at in range(len(self._keys)) if self._values[at]]

    def __contains__(self, item: Any) -> Any:
        at = self._find(item)
        return at >= 0 and item_at(self._values, at)

    def __len__(self) -> int:
        count: int = sum(self._values)
        return count

    def __eq__(self, other: Any) -> bool:
        return len(self) == len(other) and self <= other

    def __le__(self, other: Any) -> bool:
        return all(item in other for item in self._members())

    def __ge__(self, other: Any) -> Any:
        return other <= self

    def __or__(self, other: Any) -> Any:
        return self._alike(self._members() + other._members())

    def __and__(self, other: Any) -> Any:
        return self._alike([item for item in self._members() if item in other])

    def __sub__(self, other: Any) -> Any:
        return self._alike([item for item in self._members() if item not in other])

    def _alike(self, items: Any) -> Any:
        return set_(items) if is_instance(self, Set) else frozenset_(items)

    def union(self, items: Any, /) -> Any:
        """`|`, for a list, a tuple or a set."""
        return self | _as_set(items)

    def intersection(self, items: Any, /) -> Any:
        """`&`, for a list, a tuple or a set."""
        return self & _as_set(items)

    def difference(self, items: Any, /) -> Any:
        """`-`, for a list, a tuple or a set."""
        return self - _as_set(items)

    def issubset(self, items: Any, /) -> Any:
        """`<=`, for a list, a tuple or a set."""
        return self <= _as_set(items)

    def isdisjoint(self, items: Any, /) -> bool:
        """Whether a list, a tuple or a set has none of the members."""
        return not self.intersection(items)

    def copy(self, /) -> Any:
        """A set with the same members."""
        return self._alike(self)


class GlobalSet(FrozenSet):
    """A set that exists before compiling, so that its order is known."""

    def __iter__(self) -> Iterator[Any]:
        return iter(self._keys)


class Set(FrozenSet):
    """`set`."""

    def add(self, item: Any, /) -> None:
        """Make it a member."""
        self._put(item, True)

    def discard(self, item: Any, /) -> None:
        """Make it no member."""
        if (at := self._find(item)) >= 0:
            self._values[at] = False

    def remove(self, item: Any, /) -> None:
        """Take a member out."""
        if item not in self:
            raise KeyError("the item is not in the set")
        self.discard(item)

    def update(self, items: Any, /) -> None:
        """Make each a member."""
        for item in in_any_order(items):
            self.add(item)

    def __ior__(self, other: Any) -> Any:
        self.update(other)
        return self

    def __isub__(self, other: Any) -> Any:
        for item in other._members():
            self.discard(item)
        return self


def _as_set(items: Any) -> Any:
    """An iterator would not do, as Python need not take all its items."""
    return items if is_instance(items, FrozenSet) else set(sequence(items))


def in_any_order(items: Any) -> Any:
    """The items, for a function whose result does not depend on their order."""
    return items._members() if is_instance(items, FrozenSet) else items


def set_(items: Any = (), /) -> Any:
    """`set`."""
    made = empty(Set)
    made.update(items)
    return made


def frozenset_(items: Any = (), /) -> Any:
    """`frozenset`."""
    made = set_(items)
    return FrozenSet(made._keys, made._values, made._slots)


@dataclass(frozen=True)
class _View:
    """A dict's keys or values, or both in pairs."""

    _firsts: list[Any]
    _seconds: Any

    _DESCRIPTION: ClassVar = "a view of a dict"

    def __len__(self) -> int:
        return len(self._firsts)

    def __iter__(self) -> Iterator[Any]:
        return self._first(len(self))

    def _first(self, count: int) -> Iterator[Any]:
        at = 0
        while len(self) == count:
            if at == count:
                return
            first = item_at(self._firsts, at)
            yield first if self._seconds is None else (first, item_at(self._seconds, at))
            at += 1
        give_up()


class _Values(_View):
    def __contains__(self, value: Any) -> bool:
        return value in self._firsts


@dataclass(frozen=True)
class _Keys(_View):
    _table: Table

    def __contains__(self, key: Any) -> bool:
        return self._table._find(key) >= 0


class Dict(Table):
    """`dict`. No key is ever taken out."""

    _DESCRIPTION: ClassVar = "a dict"

    def __len__(self) -> int:
        return len(self._keys)

    def __contains__(self, key: Any) -> bool:
        return self._find(key) >= 0

    def __iter__(self) -> Iterator[Any]:
        return iter(self.keys())

    def __getitem__(self, key: Any) -> Any:
        if (at := self._find(key)) < 0:
            raise KeyError("the key is not in the dict")
        return item_at(self._values, at)

    def __setitem__(self, key: Any, value: Any) -> None:
        self._put(key, value)

    def get(self, key: Any, default: Any = None, /) -> Any:
        """The key's value, or the default."""
        return default if (at := self._find(key)) < 0 else item_at(self._values, at)

    def setdefault(self, key: Any, default: Any = None, /) -> Any:
        """The key's value, which is the default if it had none."""
        self._put(key, value := self.get(key, default))
        return value

    def keys(self, /) -> _View:
        """A view of them."""
        return _Keys(self._keys, None, self)

    def values(self, /) -> _View:
        """A view of them."""
        return _Values(self._values, None)

    def items(self, /) -> _View:
        """A view of the pairs of a key and its value."""
        return _View(self._keys, self._values)

    def copy(self, /) -> "Dict":
        """A dict with the same items."""
        return Dict(list(self._keys), list(self._values), list(self._slots))


def dict_(pairs: Any = (), /) -> Any:
    """`dict`."""
    if is_instance(pairs, Dict):
        return pairs.copy()
    made = empty(Dict)
    for key, value in pairs:
        made[key] = value
    return made
