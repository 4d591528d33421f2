"""`jitted`, which wraps a plain function for Numba, with all the functions that it calls."""

import collections
import itertools
from collections.abc import Callable, Hashable
from types import CellType, FunctionType, ModuleType
from typing import Any, Final

from numba.core import types
from numba.core.datamodel import models
from numba.core.imputils import lower_constant
from numba.extending import intrinsic, register_model

from plyground.native.arguments import RecordShape, code_in
from plyground.native.compiler.lowering import Lowered
from plyground.native.compiler.shapes import (
    ConstantWords,
)
from plyground.native.compiler.users_calls import Translator
from plyground.native.fingerprint import fingerprint, names_in
from plyground.native.generic import method_of
from plyground.native.source import is_library, is_translated

Emit = Callable[..., Any]
_OVERLOADS: Final[dict[object, Any]] = {}
# The most arguments that the search passes to a user's function.
_MAX_ARGUMENTS: Final = 6

_jitted: dict[object, Any] = {}
_fingerprints: dict[object, str] = {}
# Numba remembers how it typed a call, with weak references to the dispatchers of that time.
_retired: list[object] = []
# Numba takes two types of one name for the same.
_serials = itertools.count()


def overload(function: object) -> Callable[[Emit], Emit]:
    """Register the code that Numba emits wherever the function is called."""

    def register(typer: Emit) -> Emit:
        _OVERLOADS[function] = intrinsic(prefer_literal=True)(typer)
        return typer

    return register


def emitting(signature: Any, emit: Emit) -> tuple[Any, Emit]:
    """An overload's result, for code that needs only the builder and the arguments."""
    return signature, lambda context, builder, _, arguments: emit(builder, *arguments)


def start_program(function: object, shape: Hashable) -> None:
    """Drop all jitted functions if a global or a record's shape, which they freeze, has changed."""
    global translator
    roots, records = [function, *code_in(shape)], _records_in(shape)
    is_reshaped = any(translator.models.get(cls, it) != it for cls, it in records.items())
    if is_reshaped or any(fingerprint(root) != known for root, known in _fingerprints.items()):
        _retired.extend(_jitted.values())
        _jitted.clear()
        _fingerprints.clear()
        translator = Translator(jitted)
    _fingerprints.update({root: fingerprint(root) for root in roots})
    translator.models.update(records)


def _records_in(shape: Hashable) -> dict[type, Hashable]:
    """The shape of each class of record in the shape, unless it has several there."""
    found: dict[type, set[Hashable]] = collections.defaultdict(set)
    records = [shape]
    for record in records:
        if isinstance(record, RecordShape):
            records += record.fields
            is_state = is_translated(record.cls.__module__) or hasattr(record.cls, "actions")
            if is_state and not any(map(callable, record.fields)):
                found[record.cls].add(record)
    return {cls: shapes.pop() for cls, shapes in found.items() if len(shapes) == 1}


def jitted(value: Any) -> Any:
    """The value as compiled code sees it: a function as a dispatcher, a table as constant data."""
    if isinstance(value, FunctionType) and not is_library(value.__module__):
        if value not in _jitted:
            _jitted[value] = _jit_function(value)
        return _jitted[value]
    if isinstance(value, ModuleType) and not is_library(value.__name__):
        return _Namespace(value)
    if isinstance(value, memoryview) and value.readonly and value.format == "q":
        return ConstantWords(value)
    return tuple(map(jitted, value)) if type(value) in (list, tuple) else value


translator = Translator(jitted)


def jitted_lambda(text: str, defaults: tuple[object, ...] = (), **namespace: object) -> Any:
    """Jit a lambda that is given as text."""
    function = eval(text, {"__name__": __name__, **namespace})
    function.__defaults__ = defaults or None
    return _Jitted(function)


def _jit_function(function: FunctionType) -> Any:
    if function in _OVERLOADS:
        return _OVERLOADS[function]
    if is_translated(function.__module__):
        names = ", ".join(f"given{index}" for index in range(_MAX_ARGUMENTS))
        invoke = translator.invoker(function)
        made = jitted_lambda(
            f"lambda {names}: invoke(({names}))", (...,) * _MAX_ARGUMENTS, invoke=invoke
        )
        made.original = function
        return made
    if "default" in vars(function):
        return _Typed(_OptionalMethod(vars(function)["default"]))
    return _Jitted(function)


class _Jitted(Lowered):
    """A copy of a function. Its globals are jitted only as it compiles, since calls may recurse."""

    def __init__(self, original: FunctionType) -> None:
        cells = tuple(CellType() for _ in original.__closure__ or ())
        copy = FunctionType(
            original.__code__, {"__name__": __name__}, None, original.__defaults__, cells
        )
        copy.__kwdefaults__ = original.__kwdefaults__
        vars(copy).update(outlined=vars(original).get("outlined", False))
        super().__init__(copy)
        self.original = self._source = original

    def compile(self, signature: Any) -> Any:
        source, copy = self._source, self.py_func
        for name in names_in(source.__code__):
            if name in source.__globals__ and name not in copy.__globals__:
                copy.__globals__[name] = jitted(source.__globals__[name])
        for cell, content in zip(copy.__closure__ or (), source.__closure__ or (), strict=True):
            cell.cell_contents = jitted(content.cell_contents)
        return super().compile(signature)


class _Namespace(ModuleType):
    """One of our modules, with its members jitted."""

    def __init__(self, original: ModuleType) -> None:
        super().__init__(original.__name__)
        vars(self)["__getattr__"] = lambda name: jitted(getattr(original, name))


class _Typed:
    """A global that is all type and no value."""

    def __init__(self, kind: Any) -> None:
        self._numba_type_ = kind


class _OptionalMethod(types.Callable, types.Opaque):
    """A function under `optional`: the class of its first argument decides what is called."""

    def __init__(self, default: FunctionType) -> None:
        self._default = default
        super().__init__(f"optional({default.__name__}, {next(_serials)})")

    def _chosen(self, args: Any) -> Any:
        method = method_of(getattr(args[0], "instance_class", object), self._default.__name__)
        return types.Dispatcher(jitted(method or self._default))

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        return self._chosen(args).get_call_type(context, args, kws)

    def get_impl_key(self, signature: Any) -> Any:
        return self._chosen(signature.args).get_impl_key(signature)

    def get_call_signatures(self) -> tuple[tuple[()], bool]:
        return (), True


register_model(_OptionalMethod)(models.OpaqueModel)
lower_constant(_OptionalMethod)(lambda context, *_: context.get_dummy_value())


def call_emitter(typing: Any, function: Any, *kinds: Any) -> Any:
    """A function that emits a call of `function` on arguments of these types."""
    callee = types.Dispatcher(jitted(function))
    signature = callee.get_call_type(typing, kinds, {})
    return lambda context, builder, *values: context.get_function(callee, signature)(
        builder, values
    )
