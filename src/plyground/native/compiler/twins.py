"""Gives every plain function a compiled twin, whose globals are the twins of its own globals."""

from types import CellType, FunctionType, ModuleType
from typing import Any

from numba.core import types
from numba.core.datamodel import models
from numba.core.dispatcher import Dispatcher
from numba.core.imputils import lower_constant
from numba.extending import register_model

from plyground.native.compiler.intrinsics import INTRINSICS, ConstantWords
from plyground.native.compiler.lowering import Lowered
from plyground.native.fingerprint import fingerprint, is_library, names_in
from plyground.native.generic import method_of

_twins: dict[FunctionType, Any] = {}
_fingerprints: dict[object, str] = {}


def forget_if_changed(roots: list[object]) -> None:
    """Twins hold their globals frozen, so start afresh if any of those has changed since."""
    if any(fingerprint(root) != known for root, known in _fingerprints.items()):
        _twins.clear()
        _fingerprints.clear()
    _fingerprints.update({root: fingerprint(root) for root in roots})


def twin(value: Any) -> Any:
    """What compiled code uses in place of a value."""
    if isinstance(value, Dispatcher):
        value = value.py_func
    if isinstance(value, FunctionType) and not is_library(value.__module__):
        if value not in _twins:
            _twins[value] = _twin_function(value)
        return _twins[value]
    if isinstance(value, ModuleType) and not is_library(value.__name__):
        return _TwinModule(value)
    if isinstance(value, memoryview) and value.readonly and value.format == "q":
        return ConstantWords(value)
    if type(value) in (list, tuple):
        return tuple(map(twin, value))
    return value


def _twin_function(function: FunctionType) -> Any:
    if function in INTRINSICS:
        return INTRINSICS[function]
    if "default" in vars(function):
        return _Typed(_OptionalMethod(vars(function)["default"]))
    return _Twin(function)


class _Twin(Lowered):
    """Its globals are filled in only when it is compiled, since functions may call each other."""

    def __init__(self, original: FunctionType) -> None:
        cells = tuple(CellType() for _ in original.__closure__ or ())
        namespace = {"__name__": __name__}
        copy = FunctionType(original.__code__, namespace, None, original.__defaults__, cells)
        copy.__kwdefaults__ = original.__kwdefaults__
        vars(copy).update(outlined=vars(original).get("outlined", False))
        super().__init__(copy)
        self._original = original

    def compile(self, signature: Any) -> Any:
        original, copy = self._original, self.py_func
        for name in names_in(original.__code__):
            if name in original.__globals__ and name not in copy.__globals__:
                copy.__globals__[name] = twin(original.__globals__[name])
        for cell, source in zip(copy.__closure__ or (), original.__closure__ or (), strict=True):
            cell.cell_contents = twin(source.cell_contents)
        return super().compile(signature)


class _TwinModule(ModuleType):
    def __init__(self, original: ModuleType) -> None:
        super().__init__(original.__name__)
        vars(self)["__getattr__"] = lambda name: twin(getattr(original, name))


class _Typed:
    """A global that is all type and no value."""

    def __init__(self, kind: Any) -> None:
        self._numba_type_ = kind


class _OptionalMethod(types.Callable, types.Opaque):
    """A function under `optional`: the class of its first argument decides what is called."""

    def __init__(self, default: FunctionType) -> None:
        self._default = default
        super().__init__(f"optional({default.__name__}, {id(self)})")

    def _chosen(self, owner: Any) -> Any:
        method = method_of(getattr(owner, "instance_class", object), self._default.__name__)
        return types.Dispatcher(twin(method or self._default))

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        return self._chosen(args[0]).get_call_type(context, args, kws)

    def get_impl_key(self, signature: Any) -> Any:
        return self._chosen(signature.args[0]).get_impl_key(signature)

    def get_call_signatures(self) -> tuple[tuple[()], bool]:
        return (), True


register_model(_OptionalMethod)(models.OpaqueModel)
lower_constant(_OptionalMethod)(lambda context, *_: context.get_dummy_value())
