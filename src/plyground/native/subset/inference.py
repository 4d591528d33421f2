"""What the passes over one function have learned of its types, and how two types are joined."""

import functools
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Final

from plyground.native.subset.types import (
    FLOAT,
    INTEGER,
    NEVER,
    NONE,
    UNBOUND,
    UNKNOWN,
    Conflict,
    Contents,
    List,
    Maybe,
    Obstacle,
    Row,
    Struct,
    Transient,
    Type,
    is_number,
    is_plain_tuple,
    types_in,
)

_MIXED: Final = "{} and {} meet here; keep to one kind of value"


class Inference:
    """Facts about types, by the site in the code that they are about. They only ever widen."""

    def __init__(self) -> None:
        self.facts: dict[Hashable, Any] = {}
        self.has_changed = False

    def learn(self, site: Hashable, fact: object) -> None:
        """Note a fact that the code so far was written without."""
        if self.facts.get(site) != fact:
            self.facts[site], self.has_changed = fact, True

    def widen(self, site: Hashable, kind: Type) -> Type:
        """Join the type into the site's, and give the result."""
        self.learn(site, joined := self.join(self.facts.get(site, NEVER), kind))
        return joined

    def contents(self, site: Hashable, *, is_global: bool = False) -> Contents:
        """What is known of the lists that are made at the site."""
        found: Contents = self.facts.setdefault((site, Contents), Contents(is_global=is_global))
        return found

    def admit(self, contents: Contents, item: Type) -> Type:
        """Widen the contents to hold the item, and give the type of their items."""
        for part in types_in(item):
            if isinstance(part, Transient):
                raise Obstacle("{} cannot be kept in a list; keep its items or results", part)
            if isinstance(part, List) and part.contents.root is contents.root:
                raise Obstacle("a list holds lists of its own kind; keep to one depth")
        joined = self.join(contents.root.item, item)
        if joined != contents.root.item:
            contents.root.item, self.has_changed = joined, True
        return joined

    def join_all(self, kinds: Iterable[Type]) -> Type:
        """The narrowest type that each converts to."""
        return functools.reduce(self.join, [NEVER, *kinds])

    def join_variable(self, one: Type, other: Type) -> Type:
        """As `join`, but a conflict is no obstacle until the variable is read."""
        for kind in (one, other):
            if isinstance(kind, Conflict):
                return kind
        try:
            return self.join(one, other)
        except Obstacle:
            first, second = (
                _present(each, UNBOUND) if each is not UNBOUND else each for each in (one, other)
            )
            return Conflict(f"is {first} on one path and {second} on another; keep it to one kind")

    def join(self, one: Type, other: Type) -> Type:
        """The narrowest type that both convert to with no change of meaning."""
        if one == other or other is NEVER or (other is UNKNOWN and one is not NEVER):
            return one
        if one is NEVER or one is UNKNOWN:
            return other
        if isinstance(one, Transient) or isinstance(other, Transient):
            raise Obstacle(f"{_MIXED}, such as a list", one, other)
        for absent in (UNBOUND, NONE):
            if absent in (one, other) or _is(one, absent) or _is(other, absent):
                return Maybe(self.join(_present(one, absent), _present(other, absent)), absent)
        if is_number(one) and is_number(other):
            return FLOAT
        if isinstance(one, List) and isinstance(other, List) and one.cls is other.cls:
            return List(self._unite(one.contents, other.contents), one.cls)
        if isinstance(one, Struct) and isinstance(other, Struct) and one.is_like(other):
            return Struct(tuple(map(self.join, one.fields, other.fields)), one.cls)
        if is_plain_tuple(one) and is_plain_tuple(other):
            return Row(self.join_all((*one.parts, *other.parts)))
        return self._join_sequences(one, other)

    def _join_sequences(self, one: Type, other: Type) -> Type:
        lists = [each for each in (one, other) if isinstance(each, List)]
        if not all(map(is_sequence, (one, other))):
            raise Obstacle(_MIXED, one, other)
        contents = lists[0].contents if lists else self.contents(range)
        for each in (one, other):
            if isinstance(each, List):
                self._unite(contents, each.contents)
            else:
                self.admit(contents, self.join_all(each.parts) if is_plain_tuple(each) else INTEGER)
        return List(contents, Sequence)

    def _unite(self, one: Contents, other: Contents) -> Contents:
        if one.root is not other.root:
            self.admit(one, other.root.item)
            one.root.is_global |= other.root.is_global
            other.root.parent, self.has_changed = one.root, True
        return one


def is_sequence(kind: Type) -> bool:
    """Whether it is a list, a plain tuple or a range."""
    if isinstance(kind, List):
        return kind.cls in (list, Sequence)
    return is_plain_tuple(kind) or (isinstance(kind, Struct) and hasattr(kind.cls, "_IS_RANGE"))


def _is(kind: Type, absent: Type) -> bool:
    return isinstance(kind, Maybe) and kind.absent is absent


def _present(kind: Type, absent: Type) -> Type:
    return NEVER if kind is absent else kind.parts[0] if _is(kind, absent) else kind
