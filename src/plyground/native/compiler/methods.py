"""Teaches Numba the methods, properties and class constants of a NamedTuple."""

import functools
import inspect
from types import FunctionType
from typing import Any

from numba.core import types
from numba.core.datamodel import default_manager, models
from numba.core.imputils import impl_ret_borrowed, lower_getattr_generic
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr
from numba.core.typing.typeof import Purpose, typeof
from numba.extending import register_model

from plyground.native.compiler.lowering import Lowered
from plyground.native.compiler.twins import twin

_MISSING = object()


class _Method(types.BoundFunction):
    def __init__(self, function: Any, owner: Any) -> None:
        self._function = types.Dispatcher(function)
        super().__init__(type("Method", (AbstractTemplate,), {"key": function}), owner)

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        signature = self._function.get_call_type(context, (self.this, *args), kws)
        if not (args or kws) and _leaks_if_left_early(signature.return_type):
            self._function = types.Dispatcher(_run_to_a_list(self._function.dispatcher))
            signature = self._function.get_call_type(context, (self.this, *args), kws)
        return signature.as_method()

    def get_impl_key(self, signature: Any) -> Any:
        return self._function.get_impl_key(signature)


def _leaks_if_left_early(kind: Any) -> bool:
    """Numba never frees the lists and arrays of a generator that is not run to its end."""
    return isinstance(kind, types.Generator) and any(
        default_manager[held].contains_nrt_meminfo() for held in kind.state_types
    )


@functools.cache
def _run_to_a_list(generator: Any) -> Any:
    def listed(owner: Any) -> list[Any]:
        return list(generator(owner))

    assert isinstance(listed, FunctionType)
    return Lowered(listed)


register_model(_Method)(models.handle_bound_function)


def _getter(context: Any, member: property, owner: Any) -> tuple[Any, Any]:
    getter = types.Dispatcher(twin(member.fget))
    return getter, getter.get_call_type(context, (owner,), {})


@infer_getattr
class _Members(AttributeTemplate):
    key = types.BaseNamedTuple

    def generic_resolve(self, owner: Any, name: str) -> Any:
        member = inspect.getattr_static(owner.instance_class, name, _MISSING)
        if member is _MISSING or name in owner.fields or name.startswith("__"):
            return None
        if isinstance(member, FunctionType):
            return _Method(twin(member), owner)
        if isinstance(member, property):
            return _getter(self.context, member, owner)[1].return_type
        try:
            return typeof(_constant(member), Purpose.constant)
        except ValueError:
            return None


def _constant(member: object) -> Any:
    return twin(member.__func__ if isinstance(member, staticmethod) else member)


@lower_getattr_generic(types.NamedTuple)
@lower_getattr_generic(types.NamedUniTuple)
def _get_member(context: Any, builder: Any, owner: Any, value: Any, name: str) -> Any:
    if name in owner.fields:
        index = owner.fields.index(name)
        field = builder.extract_value(value, index)
        return impl_ret_borrowed(context, builder, owner[index], field)
    if name == "__class__":
        return context.get_dummy_value()
    member = inspect.getattr_static(owner.instance_class, name)
    if isinstance(member, property):
        getter, signature = _getter(context.typing_context, member, owner)
        return context.get_function(getter, signature)(builder, [value])
    constant = _constant(member)
    return context.get_constant_generic(builder, typeof(constant, Purpose.constant), constant)
