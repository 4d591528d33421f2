"""The function that Python calls: it rebuilds the arguments from their words."""

import collections
import itertools
from collections.abc import Callable, Hashable, Iterator
from types import FunctionType
from typing import Any

import numpy as np
from numba import from_dtype
from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.extending import intrinsic, register_model
from numba.np.arrayobj import populate_array

from plyground.native.arguments import FLOAT, Array, Pointer, Record
from plyground.native.compiler.lowering import Lowered
from plyground.native.compiler.twins import twin
from plyground.native.source import is_users


class _NoFields(types.NamedTuple):
    """Numba forgets to pass `self` to a method if its type is false, as an empty tuple's is."""

    def __bool__(self) -> bool:
        return True


register_model(_NoFields)(models.TupleModel)


def lower_entry(function: Callable[..., int], shape: Hashable) -> Any:
    """Numba's result for a function of one pointer, which calls `function` on what is there."""
    kind, callee = _type_of(shape), twin(function)

    @intrinsic
    def unpack(typing: Any, block: Any) -> Any:
        def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            places = (cgutils.gep(builder, arguments[0], index) for index in itertools.count())
            return _build(context, builder, kind, map(builder.load, places))

        return kind(block), generate

    def entry(block: Any) -> Any:
        return callee(*unpack(block))

    assert isinstance(entry, FunctionType)
    lowered, signature = Lowered(entry), types.int64(types.CPointer(types.int64))
    lowered.compile(signature)
    return lowered.overloads[signature.args]


def users_records(shape: Hashable) -> dict[type, Any]:
    """The type of each of a user's NamedTuples in the shape, unless it has several there."""
    found: dict[type, set[Hashable]] = collections.defaultdict(set)
    records = [shape]
    for record in records:
        if isinstance(record, Record):
            records += record.fields
            if is_users(record.cls.__module__) and not any(map(callable, record.fields)):
                found[record.cls].add(record)
    return {cls: _type_of(shapes.pop()) for cls, shapes in found.items() if len(shapes) == 1}


def _type_of(shape: Hashable) -> Any:
    if isinstance(shape, Record):
        fields = [_type_of(field) for field in shape.fields]
        if not fields and shape.cls is not tuple:
            return _NoFields((), shape.cls)
        # Numba would turn a tuple of nothing but functions into one of function pointers.
        if any(isinstance(field, types.Dispatcher) for field in fields) and shape.cls is not tuple:
            return types.NamedTuple(fields, shape.cls)
        return types.BaseTuple.from_types(fields, shape.cls)
    if isinstance(shape, Pointer):
        return types.CPointer(from_dtype(np.dtype(shape.format)))
    if isinstance(shape, Array):
        return types.Array(from_dtype(np.dtype(shape.dtype)), shape.dimensions, "C")
    if isinstance(shape, FunctionType):
        return types.Dispatcher(twin(shape))
    return types.float64 if shape == FLOAT else types.int64


def _build(context: Any, builder: Any, kind: Any, words: Iterator[Any]) -> Any:
    if isinstance(kind, types.BaseTuple):
        fields = [_build(context, builder, field, words) for field in kind]
        return context.make_tuple(builder, kind, fields)
    if isinstance(kind, types.CPointer):
        return builder.inttoptr(next(words), context.get_value_type(kind))
    if isinstance(kind, types.Array):
        return _build_array(context, builder, kind, words)
    if isinstance(kind, types.Dispatcher):
        return context.get_dummy_value()
    return builder.bitcast(next(words), context.get_value_type(kind))


def _build_array(context: Any, builder: Any, kind: Any, words: Iterator[Any]) -> Any:
    array = context.make_array(kind)(context, builder)
    data = builder.inttoptr(next(words), array.data.type)
    shape = [next(words) for _ in range(kind.ndim)]
    item_size = cgutils.intp_t(context.get_abi_sizeof(context.get_data_type(kind.dtype)))
    strides = list(itertools.accumulate(reversed(shape[1:]), builder.mul, initial=item_size))
    populate_array(array, data, shape, strides[::-1][: kind.ndim], item_size, meminfo=None)
    return array._getvalue()
