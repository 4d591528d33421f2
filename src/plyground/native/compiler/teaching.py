"""Gives Numba an operator, a built-in or a method that it lacks, written as plain Python."""

from collections.abc import Callable
from typing import Any

from numba.core import types
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    infer_getattr,
    infer_global,
)

from plyground.native.compiler.methods import BEFORE_NUMBAS_OWN, Method
from plyground.native.compiler.twins import twin
from plyground.native.generic import Function


def teach(operation: Any, accepts: Callable[..., object]) -> Callable[[Function], Function]:
    """Compile the function for the operation, wherever `accepts` the types of the arguments."""

    def register(function: Function) -> Function:
        class Lesson(AbstractTemplate):
            key = operation
            metadata = BEFORE_NUMBAS_OWN

            def generic(self, args: Any, kws: Any) -> Any:
                if kws or len(args) != function.__code__.co_argcount or not accepts(*args):
                    return None
                return types.Dispatcher(twin(function)).get_call_type(self.context, args, {})

            def get_impl_key(self, signature: Any) -> Any:
                return types.Dispatcher(twin(function)).get_impl_key(signature)

        infer_global(operation, types.Function(Lesson))
        return function

    return register


def teach_method(name: str, *owners: type) -> Callable[[Function], Function]:
    """Make the function a method of those kinds of type."""

    def register(function: Function) -> Function:
        for owner in owners:
            resolve = {f"resolve_{name}": lambda self, this: Method(twin(function), this)}
            infer_getattr(type("Lesson", (AttributeTemplate,), {"key": owner, **resolve}))
        return function

    return register
