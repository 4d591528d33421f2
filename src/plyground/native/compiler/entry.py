"""Entry points that take their arguments as words in memory, for Python and for users' code."""

from collections.abc import Callable, Hashable
from types import FunctionType
from typing import Any, Final

from numba.core import types
from numba.extending import intrinsic

from plyground.native.arguments import INTEGER
from plyground.native.compiler import shapes
from plyground.native.compiler.lowering import Lowered
from plyground.native.compiler.shapes import shape_of_type
from plyground.native.errors import NotCompilableError
from plyground.native.subset.translation import MAX_ITEMS_OF_OURS, Routine

_ADDRESS: Final = types.CPointer(types.int64)


def lower_entry(function: Callable[..., int], shape: Hashable, jitted: Callable[[Any], Any]) -> Any:
    """Numba's result for a function of one pointer, which calls `function` on what is there."""
    callee, load = jitted(function), _loading(shapes.type_of(shape, jitted))

    def entry(block: Any) -> Any:
        return callee(*load(block))

    return _lowered(entry, _ADDRESS)


def lower_routine(
    function: Any, shape: Hashable, jitted: Callable[[Any], Any]
) -> tuple[Routine, Any]:
    """One of our functions for a user's code to call, and its library."""
    kind, callee = shapes.type_of(shape, jitted), jitted(function)
    load = _loading(kind)

    def result(block: Any) -> Any:
        return callee(*load(block))

    def write_value(block: Any, output: Any) -> Any:
        return _store(callee(*load(block)), output)

    def write_items(block: Any, output: Any) -> Any:
        count = 0
        for item in callee(*load(block)):
            if count == MAX_ITEMS_OF_OURS:
                raise NotCompilableError("a generator gives too many items")
            output[count] = item
            count += 1
        return count

    typing = Lowered(result).get_call_template((_ADDRESS,), {})[0].cases[0]  # type: ignore[arg-type]
    gives_items = isinstance(typing.return_type, types.Generator)
    given = shape_of_type(typing.return_type.yield_type if gives_items else typing.return_type)
    if gives_items and given != INTEGER:
        raise NotCompilableError("a generator gives other items than integers")
    lowered = _lowered(write_items if gives_items else write_value, _ADDRESS, _ADDRESS)
    return Routine(lowered.fndesc.llvm_func_name, given, gives_items), lowered.library


def _lowered(function: Callable[..., Any], *arguments: Any) -> Any:
    assert isinstance(function, FunctionType)
    (lowered := Lowered(function)).compile(types.int64(*arguments))
    return lowered.overloads[arguments]


def _loading(kind: Any) -> Any:
    @intrinsic
    def load(typing: Any, block: Any) -> Any:
        return kind(block), lambda context, builder, _, given: shapes.load(
            context, builder, kind, *given
        )

    return load


@intrinsic
def _store(typing: Any, value: Any, output: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, given: Any) -> Any:
        return context.get_constant(types.int64, shapes.store(context, builder, value, *given))

    return types.int64(value, output), generate
