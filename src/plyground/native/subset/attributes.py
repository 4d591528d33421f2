"""Translates `owner.name`: fields, methods, properties and constants."""

import enum
import inspect
from collections.abc import Sequence
from types import FunctionType, MemberDescriptorType, ModuleType
from typing import Any, Final

from plyground.native.classes import field_names
from plyground.native.source import is_library
from plyground.native.subset.constants import constant
from plyground.native.subset.context import Context
from plyground.native.subset.conversion import present
from plyground.native.subset.library import METHODS, primitives
from plyground.native.subset.operations import is_tuple
from plyground.native.subset.types import (
    INTEGER,
    List,
    Method,
    Obstacle,
    Static,
    Struct,
    Value,
    is_dataclass,
    is_library_record,
    is_plain_tuple,
    require_usual,
)

_MISSING: Final = object()
_FIELD_OF_TUPLE: Final = "_tuplegetter"


def get_attribute(context: Context, owner: Value, name: str) -> Value:
    """The attribute, looked up as Python would."""
    kind = (owner := present(context, owner)).type
    if name.startswith("__") and name != "__class__":
        raise Obstacle(f"`{name}` does not compile; use a name with one `_` before it, or none")
    if isinstance(kind, Static) and isinstance(kind.value, type | ModuleType):
        return _of_namespace(context, owner, kind.value, name)
    is_hidden = is_library_record(kind) and name.startswith("_") and context.frame.is_users
    if isinstance(kind, Struct) and kind.cls is not tuple and not is_hidden:
        return _of_record(context, owner, kind, name)
    cls = int if kind is INTEGER else kind.cls if isinstance(kind, List) else None
    if method := METHODS.get((tuple if is_plain_tuple(kind) or cls is Sequence else cls, name)):  # type: ignore[arg-type]
        return bind(method, owner)
    advice = "; an `IntEnum` is an integer as it is" if kind is INTEGER else ""
    raise Obstacle(f"`.{name}` does not compile for {{}}{advice}", kind)


def bind(function: object, owner: Value) -> Value:
    """The function as a method of the owner."""
    return Value(Method(Static(function), owner.type), owner.words)


def _of_namespace(context: Context, owner: Value, home: Any, name: str) -> Value:
    if isinstance(home, ModuleType) or is_library(home.__module__) or issubclass(home, enum.Enum):
        member = getattr(home, name, _MISSING)
    else:
        member = inspect.getattr_static(home, name, _MISSING)
    if member is _MISSING or name == "__class__":
        raise Obstacle(f"{{}} has no `{name}`", owner.type)
    return _member(context, member, owner)


def _of_record(context: Context, owner: Value, kind: Struct, name: str) -> Value:
    require_usual(kind, "__getattribute__")
    cls = Value(Static(kind.cls))
    member = next((vars(base)[name] for base in kind.cls.__mro__ if name in vars(base)), _MISSING)
    if name == "__class__":
        return cls
    if name in (names := field_names(kind.cls)) and _is_field(kind, member):
        return owner.fields[names.index(name)]
    if isinstance(member, property):
        return context.call(Value(Static(member.fget)), owner)
    if isinstance(member, FunctionType):
        is_replace = name == "_replace" and is_library(member.__module__)
        return bind(primitives.replaced if is_replace else member, owner)
    if (tuple, name) in METHODS and member is getattr(tuple, name) and is_tuple(kind):
        return bind(METHODS[tuple, name], owner)
    if member is _MISSING:
        raise Obstacle(f"`.{name}` does not compile for {{}}", kind)
    return _member(context, member, cls)


def _is_field(kind: Struct, member: object) -> bool:
    if is_dataclass(kind):
        return isinstance(member, MemberDescriptorType) or not hasattr(type(member), "__set__")
    return type(member).__name__ == _FIELD_OF_TUPLE


def _member(context: Context, member: Any, cls: Value) -> Value:
    if isinstance(member, classmethod):
        return bind(member.__func__, cls)
    if isinstance(member, staticmethod):
        return constant(context, member.__func__)
    if hasattr(type(member), "__get__") and not callable(member):
        raise Obstacle(f"a `{type(member).__name__}` does not compile here; write a plain method")
    return constant(context, member)
