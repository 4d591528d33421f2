"""Translates calls of functions, methods, built-ins and classes."""

import dataclasses
import enum
import functools
import inspect
from collections.abc import Hashable, Sequence
from types import FunctionType
from typing import Any, Final

from plyground.native import action_codes
from plyground.native.arguments import NOT_MADE_PLAINLY
from plyground.native.classes import field_names, is_integer, is_made_plainly, is_record
from plyground.native.source import definition_of, is_library, is_translated
from plyground.native.subset import operations
from plyground.native.subset.constants import TEXT, constant
from plyground.native.subset.context import Context
from plyground.native.subset.conversion import present
from plyground.native.subset.inlining import Callee, Finish, inline
from plyground.native.subset.library import COUNTERPARTS, primitives
from plyground.native.subset.scopes import signature_of
from plyground.native.subset.types import (
    LIBRARY,
    Closure,
    Method,
    Obstacle,
    Static,
    Struct,
    Transient,
    Value,
    is_dataclass,
    require_usual,
    struct,
    types_in,
)

_DEBUGGING: Final = "remove it when you have finished debugging"
_NEW_STATE: Final = "copy a list with `list(...)`, and make a new state with all its fields"
_LOOPS: Final = "write the loop out"
# What to write, by the name of a function or of its module.
_INSTEAD: Final = {
    "print": _DEBUGGING,
    "breakpoint": _DEBUGGING,
    "bin": "count bits with `number.bit_count()`",
    "isinstance": "keep each value to one kind",
    "defaultdict": "use a plain dict, with `get` or `setdefault`",
    "Counter": "count in a list or a plain dict",
    "copy": _NEW_STATE,
    "itertools": _LOOPS,
    "_heapq": "take the `min` of a list",
    "random": "let `player` return CHANCE for dice",
    "numpy": "use tuples and lists",
}
# Our modules whose functions are translated too, where the rest are left to Numba.
_IN_THE_SUBSET: Final = (LIBRARY, action_codes.__name__)
_SIGNATURES_KEPT: Final = 1024


def call(
    context: Context,
    function: Value,
    arguments: Sequence[Value],
    options: dict[str, Value],
    variant: Hashable = None,
    finish: Finish = lambda value: value,
) -> Value:
    """Write a call. For `variant` and `finish`, see `inline`."""
    kind = present(context, function).type
    if isinstance(kind, Method):
        return call(context, Value(kind.function), [*function.fields, *arguments], options)
    if isinstance(kind, Closure):
        given = _bind(context, signature_of(kind.definition), kind, arguments, options)
        return inline(context, Callee(kind.definition, kind.frame.function, kind.frame), given)
    if not isinstance(kind, Static):
        raise Obstacle("{} cannot be called", kind)
    require_compilable(function)
    target = _counterpart(kind.value)
    if isinstance(target, primitives.Primitive):
        _bind(context, target.signature, kind, [function, *arguments], options)
        return target.emit(context, *arguments, **options)
    if target is dataclasses.replace and len(arguments) == 1 and is_dataclass(arguments[0].type):
        return _replace(context, arguments[0], options)
    if isinstance(target, type) and is_record(target):
        return _construct(context, target, arguments, options)
    if isinstance(target, type) and issubclass(target, enum.IntEnum) and len(arguments) == 1:
        return _member(context, target, arguments[0])
    if not isinstance(target, FunctionType) or is_library(target.__module__):
        raise Obstacle("this call of {} does not compile", kind)
    given = _bind(context, _signature(target), kind, arguments, options)
    if not (is_translated(target.__module__) or target.__module__.startswith(_IN_THE_SUBSET)):
        return finish(context.call_ours(target, list(given.values()) if options else arguments))
    if (definition := definition_of(target.__code__)) is None:
        raise Obstacle("the text of {} cannot be found; keep it in a file or a notebook", kind)
    return inline(context, Callee(definition, target, None), given, variant, finish)


def _counterpart(target: object) -> Any:
    return COUNTERPARTS.get(target, target) if isinstance(target, Hashable) else target


def require_compilable(function: Value) -> None:
    """Raise `Obstacle` if no call of the function compiles, whatever its arguments."""
    if not isinstance(function.type, Static):
        return
    target = _counterpart(function.type.value)
    if isinstance(target, type):
        is_known = is_record(target) or issubclass(target, enum.IntEnum)
    elif isinstance(target, FunctionType):
        is_known = not is_library(target.__module__) or target is dataclasses.replace
    else:
        is_known = isinstance(target, primitives.Primitive)
    if not is_known:
        raise Obstacle(_why_not(target))


def pack(values: Sequence[Value], cls: type = tuple) -> Value:
    """A tuple or a record that a user's code makes."""
    made = struct(values, cls)
    for kind in types_in(made.type):
        if isinstance(kind, Transient):
            raise Obstacle("{} cannot be kept in a tuple; keep its items or results", kind)
    return made


@functools.lru_cache(maxsize=_SIGNATURES_KEPT)
def _library_signature(function: FunctionType) -> inspect.Signature:
    return inspect.signature(function)


def _signature(function: FunctionType) -> inspect.Signature:
    if not is_translated(function.__module__):
        return _library_signature(function)
    # A decorator may have given it another function's.
    bare = FunctionType(function.__code__, {}, None, function.__defaults__, function.__closure__)
    bare.__kwdefaults__ = function.__kwdefaults__
    signature = inspect.signature(bare)
    if any(each.kind is each.VAR_KEYWORD for each in signature.parameters.values()):
        name = function.__name__
        raise Obstacle(f"`{name}` takes `**`, or has a decorator that does; name its parameters")
    return signature


def _bind(
    context: Context,
    signature: inspect.Signature,
    callee: Static | Closure,
    arguments: Sequence[Value],
    options: dict[str, Value],
) -> dict[str, Value]:
    try:
        given = signature.bind(*arguments, **options).arguments
    except TypeError as error:
        raise Obstacle(f"this call of {callee} does not compile: {error}") from None
    is_builtin = isinstance(callee, Static) and not is_translated(
        getattr(callee.value, "__module__", None)
    )
    bound = {}
    for name, parameter in signature.parameters.items():
        if parameter.kind is parameter.VAR_POSITIONAL:
            bound[name] = (struct if is_builtin else pack)(given.get(name, ()))
        elif name in given:
            bound[name] = given[name]
        elif not (parameter.default is parameter.empty or isinstance(parameter.default, Value)):
            bound[name] = constant(context, parameter.default)
    return bound


def _construct(
    context: Context, cls: Any, arguments: Sequence[Value], options: dict[str, Value]
) -> Value:
    require_usual(Struct((), cls), "__new__", "__init__", "__setattr__")
    if not is_made_plainly(cls):
        raise Obstacle(NOT_MADE_PLAINLY)
    names = field_names(cls)
    if dataclasses.is_dataclass(cls):
        for field in dataclasses.fields(cls)[len(arguments) :]:
            if field.name not in options and field.default_factory is not dataclasses.MISSING:
                made = call(context, Value(Static(field.default_factory)), [], {}, field.name)
                options = options | {field.name: made}
    given = _bind(context, inspect.signature(cls), Static(cls), arguments, options)
    return pack([given[name] for name in names], cls)


def _replace(context: Context, record: Value, changes: dict[str, Value]) -> Value:
    assert isinstance(record.type, Struct)
    fields = dict(zip(field_names(record.type.cls), record.fields, strict=True))
    return _construct(context, record.type.cls, [], fields | changes)


def _member(context: Context, cls: type[enum.IntEnum], number: Value) -> Value:
    if not all(map(is_integer, cls)):
        raise Obstacle("an `IntEnum` compiles only if it has no special methods")
    number = primitives.index.emit(context, number)
    members = struct([constant(context, member) for member in cls])
    is_member = operations.contains(context, members, number).word
    context.give_up_if(context.code.compare("eq", is_member, 0))
    return number


def _why_not(target: Any) -> str:
    name = getattr(target, "__name__", type(target).__name__)
    if hasattr(target, "cache_info"):
        return f"`{name}` has `@cache`, which does not compile; remove it, or fill a global table"
    if target in (str, repr, format, chr, ord):
        return TEXT
    home = getattr(target, "__module__", None) or type(getattr(target, "__self__", 0)).__module__
    usual = "use a function of your own, a NamedTuple or a dataclass"
    advice = _INSTEAD.get(name) or _INSTEAD.get(home.partition(".")[0], usual)
    return f"`{name}` does not compile; {advice}"
