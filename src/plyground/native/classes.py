"""What the compiler asks of a class: its fields, and its special methods such as `__eq__`.

A record is a NamedTuple or a dataclass. Compiled code treats the two alike.
"""

import dataclasses
import enum
import functools
from types import FunctionType
from typing import Any, Final, TypeGuard

from plyground.native.source import is_library, is_users

_CLASSES_KEPT: Final = 256
_MADE_BY_DATACLASS: Final = "__create_fn__"
_MADE_BY_NAMEDTUPLE: Final = "namedtuple_"
# Compiled code never calls these.
_HARMLESS: Final = frozenset(
    {"__str__", "__repr__", "__format__", "__getnewargs__", "__getstate__", "__setstate__"}
    | {"__reduce__", "__copy__", "__deepcopy__", "__annotate__", "__annotate_func__"}
)


def is_record(cls: type) -> bool:
    """Whether the class is a NamedTuple or a dataclass."""
    return dataclasses.is_dataclass(cls) or (issubclass(cls, tuple) and hasattr(cls, "_fields"))


@functools.lru_cache(maxsize=_CLASSES_KEPT)
def field_names(cls: Any) -> tuple[str, ...]:
    """The names of a record's fields, in order."""
    if dataclasses.is_dataclass(cls):
        return tuple(field.name for field in dataclasses.fields(cls))
    return tuple(cls._fields)


def field_values(record: Any) -> list[object]:
    """The values of a record's fields, in order."""
    return [getattr(record, name) for name in field_names(record.__class__)]


def is_made_plainly(cls: Any) -> bool:
    """Whether a call of the record's class does no more than fill in its fields, in order."""
    has_init = not dataclasses.is_dataclass(cls) or cls.__dataclass_params__.init  # type: ignore[union-attr]
    is_plain = (
        has_init and type(cls).__call__ is type.__call__ and not hasattr(cls, "__post_init__")
    )
    return is_plain and cls.__match_args__ == field_names(cls)


def is_integer(value: object) -> TypeGuard[int]:
    """Whether it is an integer, a bool, or a member of an `IntEnum` that acts as its number."""
    cls = type(value)
    return cls is int or cls is bool or (issubclass(cls, enum.IntEnum) and not special_methods(cls))


def special_methods(cls: type) -> list[str]:
    """The special methods that the class's author wrote, if they can change an operation."""
    return [
        name
        for base in cls.__mro__
        if not is_library(base.__module__)
        for name, member in vars(base).items()
        if name.startswith("__") and name not in _HARMLESS and _is_written(name, member)
    ]


def _is_made_by_dataclass(method: object) -> bool:
    code = getattr(method, "__code__", None)
    return code is not None and code.co_qualname.startswith(_MADE_BY_DATACLASS)


def _is_written(name: str, member: object) -> bool:
    function = getattr(member, "__func__", member)
    if not isinstance(function, FunctionType):
        return callable(member) and not (isinstance(member, type) or _is_inherited(name, member))
    module = str(function.__module__)
    is_made = _is_made_by_dataclass(function) or module.startswith(_MADE_BY_NAMEDTUPLE)
    # `@game` wraps a state's hash.
    return not (is_made or is_library(module) or (name == "__hash__" and not is_users(module)))


def _is_inherited(name: str, member: object) -> bool:
    """Whether `enum` has put it there."""
    return member is getattr(int, name, None) or member is getattr(enum.IntEnum, name, None)


@functools.lru_cache(maxsize=_CLASSES_KEPT)
def compared_fields(cls: Any) -> tuple[str, ...] | None:
    """The fields of a record that `==` compares. None if its `__eq__` is another."""
    if issubclass(cls, tuple):
        return field_names(cls) if cls.__eq__ is tuple.__eq__ else None
    if not _is_made_by_dataclass(cls.__eq__):
        return None
    owner = next(base for base in cls.__mro__ if "__eq__" in vars(base))
    return tuple(field.name for field in dataclasses.fields(owner) if field.compare)
