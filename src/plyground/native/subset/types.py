"""The types of the subset. A value is a type and a few machine words, as the type lays them out."""

import ast
import dataclasses
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Final, NamedTuple, TypeAlias

from plyground.native.bits import wrap
from plyground.native.classes import compared_fields, field_names, special_methods
from plyground.native.source import Place

# An operand in LLVM's syntax, or an integer that is known while compiling.
Word: TypeAlias = str | int

WORD: Final = "i64"
DOUBLE: Final = "double"
POINTER: Final = "ptr"
LIBRARY: Final = "plyground.native.subset.library"


class Type:
    """What is known of a value while compiling. `str` gives it in a user's words."""

    @property
    def layout(self) -> tuple[str, ...]:
        """LLVM's type for each of a value's words."""
        return ()

    @property
    def parts(self) -> tuple["Type", ...]:
        """The types of the values that it holds."""
        return ()


@dataclass(frozen=True)
class Simple(Type):
    """A type with no parts."""

    name: str
    words: tuple[str, ...] = ()

    @property
    def layout(self) -> tuple[str, ...]:
        return self.words

    def __str__(self) -> str:
        return self.name


# Also a bool or an `IntEnum`. Nothing that could tell them apart is in the subset.
INTEGER: Final = Simple("an integer", (WORD,))
# In Python it may be an integer, which is then small enough for a float to be exact. Never NaN.
FLOAT: Final = Simple("a float", (DOUBLE,))
# A constant string, which can only be told from others. Its word is a number for it.
LABEL: Final = Simple("text", (WORD,))
NONE: Final = Simple("None")
UNBOUND: Final = Simple("no value")
# The item of a list that is always empty, or the result of a call that never returns.
NEVER: Final = Simple("nothing")
# The result of an obstacle. It fits everywhere, so that the next obstacle can be found.
UNKNOWN: Final = Simple("an unknown value")


@dataclass(frozen=True)
class Conflict(Type):
    """A variable that must not be read, as one that has two types by the path that was taken."""

    reason: str = field(compare=False)


@dataclass(frozen=True)
class Maybe(Type):
    """A value, or else `NONE` or `UNBOUND`. The first word is 1 if the value is there."""

    inner: Type
    absent: Type = NONE

    @property
    def layout(self) -> tuple[str, ...]:
        return WORD, *self.inner.layout

    @property
    def parts(self) -> tuple[Type, ...]:
        return (self.inner,)

    def __str__(self) -> str:
        return f"{self.inner} or {self.absent}"


@dataclass(frozen=True)
class Struct(Type):
    """A tuple of a known length, a NamedTuple or a dataclass. Its words are those of its fields."""

    fields: tuple[Type, ...]
    cls: type = tuple

    @property
    def layout(self) -> tuple[str, ...]:
        return tuple(word for each in self.fields for word in each.layout)

    @property
    def parts(self) -> tuple[Type, ...]:
        return self.fields

    def is_like(self, other: "Struct") -> bool:
        """Whether they differ at most in the types of their fields."""
        return self.cls is other.cls and len(self.fields) == len(other.fields)

    def __str__(self) -> str:
        if self.cls is tuple:
            return f"a tuple of {len(self.fields)}"
        return getattr(self.cls, "_DESCRIPTION", f"a `{self.cls.__name__}`")


@dataclass(frozen=True)
class Row(Type):
    """A tuple of any length, with one type of item: their address and their number."""

    item: Type

    @property
    def layout(self) -> tuple[str, ...]:
        return POINTER, WORD

    @property
    def parts(self) -> tuple[Type, ...]:
        return (self.item,)

    def __str__(self) -> str:
        return "a tuple"


class Contents:
    """What is known of all the lists that may be one and the same. They form a union-find tree."""

    def __init__(self, *, is_global: bool = False) -> None:
        self.parent = self
        self.item: Type = NEVER
        self.is_global = is_global

    @property
    def root(self) -> "Contents":
        """The representative of them all."""
        return self if self.parent is self else self.parent.root


@dataclass(frozen=True, eq=False)
class List(Type):
    """A list or a deque: the address of its header.

    With `Sequence` as its class, it stands for a list, a tuple or a range, and can only be read.
    """

    contents: Contents
    cls: type = list

    @property
    def item(self) -> Type:
        """The type of every item."""
        return self.contents.root.item

    @property
    def layout(self) -> tuple[str, ...]:
        return (POINTER,)

    @property
    def parts(self) -> tuple[Type, ...]:
        return (self.item,)

    def __eq__(self, other: object) -> bool:
        is_alike = isinstance(other, List) and self.cls is other.cls
        return is_alike and self.contents.root is other.contents.root  # type: ignore[attr-defined]

    def __str__(self) -> str:
        names: dict[type, str] = {
            list: "a list",
            deque: "a deque",
            Sequence: "a value that is not always a list",
        }
        return names[self.cls]


@dataclass(frozen=True, eq=False)
class Static(Type):
    """A function, a class or a module. It is all type and no words."""

    value: Any

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Static) and self.value is other.value

    def __str__(self) -> str:
        return f"`{getattr(self.value, '__name__', type(self.value).__name__)}`"


class Transient(Type):
    """A type whose values depend on the call that made them, so that nothing may hold them."""


@dataclass(frozen=True)
class Closure(Transient):
    """An inner function or a lambda, with the frame whose variables it sees."""

    definition: ast.FunctionDef | ast.Lambda
    frame: Any

    def __str__(self) -> str:
        return "an inner function"


@dataclass(frozen=True, eq=False)
class Generator(Transient):
    """An iterator. `run` writes its loop, around the code that a callback writes for each item."""

    run: Callable[[Callable[["Value"], None]], None]

    def __str__(self) -> str:
        return "an iterator"


@dataclass(frozen=True)
class Method(Type):
    """A function with its first argument, whose words it has."""

    function: Static
    owner: Type

    @property
    def layout(self) -> tuple[str, ...]:
        return self.owner.layout

    @property
    def parts(self) -> tuple[Type, ...]:
        return (self.owner,)

    def __str__(self) -> str:
        return "a method that is not called"


class Value(NamedTuple):
    """The result of an expression."""

    type: Type
    words: tuple[Word, ...] = ()
    # Of an integer: a flag that is set at run time if the word has only its low 64 bits.
    overflow: str | None = None

    @property
    def word(self) -> Word:
        """The first word, as an operand."""
        return wrap(first) if isinstance(first := self.words[0], int) else first

    @property
    def known(self) -> int | None:
        """The integer, if it is known while compiling."""
        is_known = self.type is INTEGER and isinstance(self.words[0], int)
        return int(self.words[0]) if is_known else None

    @property
    def fields(self) -> list["Value"]:
        """The values in a struct, or the one in a `Maybe` or a `Method`."""
        start, found = int(isinstance(self.type, Maybe)), []
        for part in self.type.parts:
            found.append(Value(part, self.words[start : (start := start + len(part.layout))]))
        return found


NOTHING: Final = Value(NONE)

_labels: dict[str, int] = {}


def integer(word: Word) -> Value:
    """The value of a word, or of a Python integer of any size."""
    if isinstance(word, str):
        return Value(INTEGER, (word,))
    return Value(INTEGER, (int(word),), None if wrap(word) == word else "true")


def number_of_label(text: str) -> int:
    """A number that no other string has. It never leaves the code that it is compiled into."""
    return _labels.setdefault(text, len(_labels))


def struct(fields: Sequence[Value], cls: type = tuple) -> Value:
    """A tuple or a record of these values."""
    kind = Struct(tuple(each.type for each in fields), cls)
    return Value(kind, tuple(word for each in fields for word in each.words))


def types_in(kind: Type) -> Iterator[Type]:
    """The type and all that it holds, to any depth."""
    yield kind
    for part in kind.parts:
        yield from types_in(part)


def is_number(kind: Type) -> bool:
    """Whether it is an integer or a float."""
    return kind is INTEGER or kind is FLOAT


def is_plain_tuple(kind: Type) -> bool:
    """Whether its class is `tuple` itself."""
    return isinstance(kind, Row) or (isinstance(kind, Struct) and kind.cls is tuple)


def is_dataclass(kind: Type) -> bool:
    """Whether it is a record that is no tuple."""
    return isinstance(kind, Struct) and dataclasses.is_dataclass(kind.cls)


class Obstacle(Exception):  # noqa: N818 - it is a finding about the code, and no error in it
    """Something that is not in the subset. The text's `{}` stand for the types."""

    def __init__(self, text: str, *types: Type) -> None:
        super().__init__(text.format(*types) if types else text)
        self.follows_another = any(UNKNOWN in types_in(each) for each in types)
        self.place: Place | None = None


def is_library_record(kind: Type) -> bool:
    """Whether it is the library's range, set or dict, whose special methods give its operations."""
    return isinstance(kind, Struct) and kind.cls.__module__.startswith(LIBRARY)


def require_usual(kind: Type, *methods: str) -> None:
    """Raise `Obstacle` if the record has one of these special methods, or any if none is named."""
    if isinstance(kind, Struct) and kind.cls is not tuple and not is_library_record(kind):
        for name in special_methods(kind.cls):
            if name in methods or not methods:
                advice = "give the method an ordinary name, and call it"
                raise Obstacle(f"`{kind.cls.__name__}.{name}` does not compile; {advice}")


def require_comparable(kind: Struct) -> None:
    """Raise `Obstacle` unless `==` compares all the record's fields and nothing else."""
    require_usual(kind, "__eq__", "__ne__")
    if is_dataclass(kind) and compared_fields(kind.cls) != field_names(kind.cls):
        raise Obstacle("`==` on {} compiles only if it compares every field", kind)
