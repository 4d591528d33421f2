"""Gives every plain function a compiled twin, whose globals are the twins of its own globals."""

import enum
import functools
import itertools
from types import CellType, FunctionType, ModuleType
from typing import Any, Final

from numba.core import types
from numba.core.datamodel import default_manager, models
from numba.core.dispatcher import Dispatcher
from numba.core.errors import TypingError
from numba.core.imputils import lower_constant
from numba.extending import register_model

from plyground.native.arguments import NOT_MADE_PLAINLY
from plyground.native.compiler.blocks import ConstantWords
from plyground.native.compiler.constants import as_constant
from plyground.native.compiler.diagnosis import failures
from plyground.native.compiler.intrinsics import INTRINSICS
from plyground.native.compiler.lowering import Lowered
from plyground.native.compiler.records import MODELS, builder_of
from plyground.native.compiler.rewriting import rewrite
from plyground.native.fields import field_defaults, field_names, is_made_plainly, is_record
from plyground.native.fingerprint import fingerprint, is_library, names_in
from plyground.native.generic import method_of
from plyground.native.source import is_users

_CACHED: Final[Any] = type(functools.cache(len))

_twins: dict[object, Any] = {}
_fingerprints: dict[object, str] = {}
# Numba remembers how it typed a call, with weak references to the twins of that time.
_retired: list[object] = []
# Numba takes two types of one name for the same.
_serials = itertools.count()


def forget_if_changed(roots: list[object], record_types: dict[type, Any]) -> None:
    """Twins hold their globals and the types of records frozen, so start afresh if one changed."""
    retyped = any(MODELS.get(cls, kind) != kind for cls, kind in record_types.items())
    unmodelled = any(cls in _twins and cls not in MODELS for cls in record_types)
    if (
        retyped
        or unmodelled
        or any(fingerprint(root) != known for root, known in _fingerprints.items())
    ):
        _retired.extend(_twins.values())
        for memory in (_twins, _fingerprints, MODELS):
            memory.clear()
    _fingerprints.update({root: fingerprint(root) for root in roots})
    MODELS.update(record_types)


def twin(value: Any, *, for_user: bool = False) -> Any:
    """What compiled code uses in place of a value, which is ours or belongs to a user's code."""
    if isinstance(value, Dispatcher):
        value = value.py_func
    if isinstance(value, _CACHED):
        value = value.__wrapped__
    if isinstance(value, FunctionType) and not is_library(value.__module__):
        if value not in _twins:
            _twins[value] = _twin_function(value)
        return _twins[value]
    if isinstance(value, type) and is_users(value.__module__):
        if is_record(value):
            return _twins.setdefault(value, _Typed(UsersClass(value)))
        if not issubclass(value, enum.Enum | BaseException):
            return _Namespace(value, for_user=True)
    if isinstance(value, ModuleType) and not is_library(value.__name__):
        return _Namespace(value, for_user=is_users(value.__name__))
    if isinstance(value, memoryview) and value.readonly and value.format == "q":
        return ConstantWords(value)
    if for_user and (constant := as_constant(value)):
        return constant
    if type(value) in (list, tuple):
        return tuple(twin(item, for_user=for_user) for item in value)
    return value


def users_functions() -> list[FunctionType]:
    """The users' functions that have twins, the latest first."""
    found = (each for each in reversed(_twins) if isinstance(each, FunctionType))
    return [function for function in found if is_users(function.__module__)]


def made_twin(text: str, defaults: tuple[object, ...] = (), **namespace: object) -> Any:
    """The twin of a lambda, given as text."""
    function = eval(text, {"__name__": __name__, **namespace})
    function.__defaults__ = defaults or None
    return _Twin(function)


def _twin_function(function: FunctionType) -> Any:
    if function in INTRINSICS:
        return INTRINSICS[function]
    if "taught" in vars(function):
        return function
    if "default" in vars(function):
        return _Typed(_OptionalMethod(vars(function)["default"]))
    return _Twin(function)


class _Twin(Lowered):
    """Its globals are filled in only when it is compiled, since functions may call each other."""

    def __init__(self, original: FunctionType, *, as_list: bool = False) -> None:
        self._is_users = is_users(original.__module__)
        source = (self._is_users and rewrite(original, as_list=as_list)) or original
        cells = tuple(CellType() for _ in source.__closure__ or ())
        copy = FunctionType(
            source.__code__, {"__name__": __name__}, None, source.__defaults__, cells
        )
        copy.__kwdefaults__ = source.__kwdefaults__
        vars(copy).update(outlined=vars(original).get("outlined", False), is_users=self._is_users)
        super().__init__(copy)
        self._original, self._source = original, source

    def compile(self, signature: Any) -> Any:
        source, copy = self._source, self.py_func
        for name in names_in(source.__code__):
            if name in source.__globals__ and name not in copy.__globals__:
                copy.__globals__[name] = twin(source.__globals__[name], for_user=self._is_users)
        for cell, content in zip(copy.__closure__ or (), source.__closure__ or (), strict=True):
            cell.cell_contents = twin(content.cell_contents, for_user=self._is_users)
        if not self._is_users:
            return super().compile(signature)
        earlier = len(failures)
        try:
            if "print" in source.__code__.co_names:
                raise TypingError("`print` does not compile")
            entry_point = self._compile_without_leaks(tuple(signature))
        except Exception as error:
            failures.append((self._original, error))
            raise
        # Numba tries a call with several types, so a failure within may have been harmless.
        del failures[earlier:]
        return entry_point

    def _compile_without_leaks(self, arguments: tuple[Any, ...]) -> Any:
        """Numba frees nothing that a generator holds, so one that holds a list becomes a list."""
        super().compile(arguments)
        kind = self.overloads[arguments].signature.return_type
        held = (*kind.arg_types, *kind.state_types) if isinstance(kind, types.Generator) else ()
        if any(default_manager[each].contains_nrt_meminfo() for each in held):
            del self.overloads[arguments]
            if self._source is self._original:
                raise TypingError("a generator holds a list; return a list instead of yielding")
            self._listing.compile(arguments)
            self.overloads[arguments] = self._listing.overloads[arguments]
        return self.overloads[arguments].entry_point

    @functools.cached_property
    def _listing(self) -> "_Twin":
        return _Twin(self._original, as_list=True)


class _Namespace(ModuleType):
    """A module, or a class that only groups constants and functions."""

    def __init__(self, original: ModuleType | type, *, for_user: bool) -> None:
        super().__init__(original.__name__)
        vars(self)["__getattr__"] = lambda name: twin(getattr(original, name), for_user=for_user)


class _Typed:
    """A global that is all type and no value."""

    def __init__(self, kind: Any) -> None:
        self._numba_type_ = kind


class _Indirect(types.Callable, types.Opaque):
    """Something callable that passes each call on to a function."""

    def _chosen(self, args: Any) -> Any:
        raise NotImplementedError

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        return types.Dispatcher(self._chosen(args)).get_call_type(context, args, kws)

    def get_impl_key(self, signature: Any) -> Any:
        return types.Dispatcher(self._chosen(signature.args)).get_impl_key(signature)

    def get_call_signatures(self) -> tuple[tuple[()], bool]:
        return (), True


class _OptionalMethod(_Indirect):
    """A function under `optional`: the class of its first argument decides what is called."""

    def __init__(self, default: FunctionType) -> None:
        self._default = default
        super().__init__(f"optional({default.__name__}, {next(_serials)})")

    def _chosen(self, args: Any) -> Any:
        method = method_of(getattr(args[0], "instance_class", object), self._default.__name__)
        return twin(method or self._default)


class UsersClass(_Indirect):
    """A user's record class. Calling it fills in the defaults and keeps the fields' types."""

    def __init__(self, cls: Any) -> None:
        self.instance_class = cls
        super().__init__(f"class({cls.__name__}, {next(_serials)})")

    @functools.cached_property
    def _constructor(self) -> Any:
        if not is_made_plainly(cls := self.instance_class):
            raise TypingError(NOT_MADE_PLAINLY)
        fields = ", ".join(field_names(cls))
        text = f"lambda {fields}: _build(({fields},))"
        return made_twin(text, field_defaults(cls), _build=builder_of(cls))

    def _chosen(self, args: Any) -> Any:
        return self._constructor


for _kind in (_OptionalMethod, UsersClass):
    register_model(_kind)(models.OpaqueModel)
    lower_constant(_kind)(lambda context, *_: context.get_dummy_value())
