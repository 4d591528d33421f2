"""The special methods, such as `__eq__`, through which a class changes what an operation means."""

import enum
from types import FunctionType
from typing import Final, TypeGuard

from plyground.native.fingerprint import is_library
from plyground.native.source import is_users

_MADE_BY_DATACLASS: Final = "__create_fn__"
_MADE_BY_NAMEDTUPLE: Final = "namedtuple_"
# Compiled code never calls these.
_HARMLESS: Final = frozenset(
    {"__str__", "__repr__", "__format__", "__getnewargs__", "__getstate__", "__setstate__"}
    | {"__reduce__", "__copy__", "__deepcopy__", "__annotate__", "__annotate_func__"}
)


def is_integer(value: object) -> TypeGuard[int]:
    """Whether it is an integer, a bool, or a member of an `IntEnum` that acts as its number."""
    cls = type(value)
    return cls is int or cls is bool or (issubclass(cls, enum.IntEnum) and not special_methods(cls))


def special_methods(cls: type) -> list[str]:
    """Those that the class's author wrote, and that could change what an operation means."""
    return [
        name
        for base in cls.__mro__
        if not is_library(base.__module__)
        for name, member in vars(base).items()
        if name.startswith("__") and name not in _HARMLESS and _is_written(name, member)
    ]


def _is_written(name: str, member: object) -> bool:
    function = getattr(member, "__func__", member)
    if not isinstance(function, FunctionType):
        return callable(member) and not (isinstance(member, type) or _is_inherited(name, member))
    module, title = str(function.__module__), function.__code__.co_qualname
    is_made = title.startswith(_MADE_BY_DATACLASS) or module.startswith(_MADE_BY_NAMEDTUPLE)
    # `@game` wraps a state's hash.
    return not (is_made or is_library(module) or (name == "__hash__" and not is_users(module)))


def _is_inherited(name: str, member: object) -> bool:
    """Whether `enum` has put it there."""
    return member is getattr(int, name, None) or member is getattr(enum.IntEnum, name, None)
