"""Adds the methods, properties and class constants of a record to Numba's typing."""

import functools
import inspect
from types import FunctionType
from typing import Any, Final

from numba.core import types
from numba.core.datamodel import models
from numba.core.errors import TypingError
from numba.core.imputils import impl_ret_borrowed, lower_getattr_generic
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    infer_getattr,
)
from numba.core.typing.typeof import Purpose, typeof
from numba.extending import intrinsic, register_model

from plyground.native.compiler.jit import jitted, jitted_lambda
from plyground.native.compiler.lowering import is_compiling_ours
from plyground.native.compiler.shapes import convert, fits, record_type
from plyground.native.errors import FIELD_CHANGES

_MISSING: Final = object()


class Method(types.BoundFunction):
    """A jitted function, bound to its first argument."""

    def __init__(self, function: Any, owner: Any) -> None:
        self._function = function
        super().__init__(type("Method", (AbstractTemplate,), {"key": function}), owner)

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        function = types.Dispatcher(self._function)
        return function.get_call_type(context, (self.this, *args), kws).as_method()

    def get_impl_key(self, signature: Any) -> Any:
        return types.Dispatcher(self._function).get_impl_key(signature)


register_model(Method)(models.handle_bound_function)


@intrinsic
def _given_or(typing: Any, given: Any, old: Any) -> Any:
    chosen = int(isinstance(given, types.EllipsisType))
    kind = (given, old)[chosen]
    return kind(given, old), lambda context, builder, _, values: impl_ret_borrowed(
        context, builder, kind, values[chosen]
    )


@functools.cache
def _replacing(owner: Any) -> Any:
    @intrinsic
    def build(typing: Any, fields: Any) -> Any:
        given = record_type(owner.instance_class, [types.unliteral(kind) for kind in fields])
        if not fits(given, owner):
            raise TypingError(FIELD_CHANGES)

        def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            record = convert(context, builder, arguments[0], given, owner)
            return impl_ret_borrowed(context, builder, owner, record)

        return owner(types.BaseTuple.from_types(list(given))), generate

    fields = "".join(f"_given_or({name}, _old.{name}), " for name in owner.fields)
    text = f"lambda _old, {', '.join(owner.fields)}: _build(({fields}))"
    return jitted_lambda(text, (...,) * len(owner), _build=build, _given_or=_given_or)


def _getter(context: Any, member: property, owner: Any) -> tuple[Any, Any]:
    getter = types.Dispatcher(jitted(member.fget))
    return getter, getter.get_call_type(context, (owner,), {})


@infer_getattr
class _Members(AttributeTemplate):
    key = types.BaseNamedTuple

    def generic_resolve(self, owner: Any, name: str) -> Any:
        if not is_compiling_ours():
            return None
        member = inspect.getattr_static(owner.instance_class, name, _MISSING)
        if name == "_replace":
            return Method(_replacing(owner), owner)
        if member is _MISSING or name in owner.fields or name.startswith("__"):
            return None
        if isinstance(member, FunctionType):
            return Method(jitted(member), owner)
        if isinstance(member, property):
            return _getter(self.context, member, owner)[1].return_type
        return _type_of_constant(owner, name)


def _constant(owner: Any, name: str) -> Any:
    member = inspect.getattr_static(owner.instance_class, name)
    value = member.__func__ if isinstance(member, staticmethod) else member
    return jitted(value)


def _type_of_constant(owner: Any, name: str) -> Any:
    try:
        return typeof(_constant(owner, name), Purpose.constant)
    except ValueError:
        return None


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
    return context.get_constant_generic(
        builder, _type_of_constant(owner, name), _constant(owner, name)
    )
