"""Teaches Numba the methods, properties and class constants of a record."""

import functools
import inspect
from types import FunctionType
from typing import Any, Final

from numba.core import types
from numba.core.datamodel import models
from numba.core.imputils import impl_ret_borrowed, lower_getattr, lower_getattr_generic
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    infer_getattr,
    infer_global,
)
from numba.core.typing.typeof import Purpose, typeof
from numba.extending import intrinsic, register_model

from plyground.native.compiler.records import MODELS, builder_of
from plyground.native.compiler.twins import UsersClass, made_twin, twin
from plyground.native.source import is_users

# Numba asks the templates of a particular target before its generic ones.
BEFORE_NUMBAS_OWN: Final = {"target": "cpu"}
_MISSING: Final = object()


class Method(types.BoundFunction):
    """A twin, bound to its first argument."""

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
def _replacing(owner: Any, model: Any) -> Any:
    fields = "".join(f"_given_or({name}, _old.{name}), " for name in owner.fields)
    text = f"lambda _old, {', '.join(owner.fields)}: _build(({fields}))"
    build = builder_of(owner.instance_class)
    return made_twin(text, (...,) * len(owner), _build=build, _given_or=_given_or)


@infer_global(type)
class _TypeOf(AbstractTemplate):
    metadata = BEFORE_NUMBAS_OWN

    def generic(self, args: Any, kws: Any) -> Any:
        match args:
            case [types.BaseNamedTuple(instance_class=cls)] if is_users(cls.__module__):
                return typeof(twin(cls))(*args)
        return None


def _getter(context: Any, member: property, owner: Any) -> tuple[Any, Any]:
    getter = types.Dispatcher(twin(member.fget))
    return getter, getter.get_call_type(context, (owner,), {})


@infer_getattr
class _Members(AttributeTemplate):
    key = types.BaseNamedTuple

    def generic_resolve(self, owner: Any, name: str) -> Any:
        member = inspect.getattr_static(owner.instance_class, name, _MISSING)
        if name == "_replace":
            return Method(_replacing(owner, MODELS.get(owner.instance_class)), owner)
        if member is _MISSING or name in owner.fields or name.startswith("__"):
            return None
        if isinstance(member, FunctionType):
            return Method(twin(member), owner)
        if isinstance(member, property):
            return _getter(self.context, member, owner)[1].return_type
        return _type_of_constant(owner, name)


@infer_getattr
class _ClassMembers(AttributeTemplate):
    key = UsersClass

    def generic_resolve(self, owner: Any, name: str) -> Any:
        member = inspect.getattr_static(owner.instance_class, name, _MISSING)
        if isinstance(member, classmethod):
            return Method(twin(member.__func__), owner)
        return None if member is _MISSING else _type_of_constant(owner, name)


@infer_getattr
class _MemberOfIntEnum(AttributeTemplate):
    """In a field it is compiled as an integer, which therefore has a `value`."""

    key = types.Integer

    def resolve_value(self, number: Any) -> Any:
        return number


lower_getattr(types.Integer, "value")(lambda context, builder, kind, number: number)


def _constant(owner: Any, name: str) -> Any:
    member = inspect.getattr_static(owner.instance_class, name)
    value = member.__func__ if isinstance(member, staticmethod) else member
    return twin(value, for_user=is_users(owner.instance_class.__module__))


def _type_of_constant(owner: Any, name: str) -> Any:
    try:
        return typeof(_constant(owner, name), Purpose.constant)
    except ValueError:
        return None


@lower_getattr_generic(UsersClass)
def _get_constant(context: Any, builder: Any, owner: Any, value: Any, name: str) -> Any:
    return context.get_constant_generic(
        builder, _type_of_constant(owner, name), _constant(owner, name)
    )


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
    return _get_constant(context, builder, owner, value, name)
