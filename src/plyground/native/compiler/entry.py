"""The function that Python calls: it rebuilds the arguments from their words."""

import collections
import itertools
from collections.abc import Callable, Hashable, Iterator
from types import FunctionType
from typing import Any

import numpy as np
from numba import from_dtype
from numba.core import cgutils, types
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

from plyground.native.arguments import FLOAT, Array, Pointer, Record
from plyground.native.compiler.blocks import Block
from plyground.native.compiler.lowering import Lowered
from plyground.native.compiler.records import record_type
from plyground.native.compiler.twins import twin
from plyground.native.memory import CHECKS_BOUNDS
from plyground.native.source import is_users


def lower_entry(function: Callable[..., int], shape: Hashable) -> Any:
    """Numba's result for a function of one pointer, which calls `function` on what is there."""
    kind, callee = _type_of(shape), twin(function)

    @intrinsic
    def unpack(typing: Any, block: Any) -> Any:
        def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            places = (cgutils.gep(builder, arguments[0], index) for index in itertools.count())
            return _build(context, builder, kind, places)

        return kind(block), generate

    def entry(block: Any) -> Any:
        return callee(*unpack(block))

    assert isinstance(entry, FunctionType)
    lowered, signature = Lowered(entry), types.int64(types.CPointer(types.int64))
    lowered.compile(signature)
    return lowered.overloads[signature.args]


def users_records(shape: Hashable) -> dict[type, Any]:
    """The type of each of a user's records in the shape, unless it has several there."""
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
        return record_type(shape.cls, [_type_of(field) for field in shape.fields])
    if isinstance(shape, Pointer):
        return Block(from_dtype(np.dtype(shape.format)))
    if isinstance(shape, Array):
        return types.Array(from_dtype(np.dtype(shape.dtype)), shape.dimensions, "C")
    if isinstance(shape, FunctionType):
        return types.Dispatcher(twin(shape))
    return types.float64 if shape == FLOAT else types.int64


def _build(context: Any, builder: Any, kind: Any, places: Iterator[Any]) -> Any:
    """Emit a value of the type from the words at the next few places."""
    if isinstance(kind, types.BaseTuple):
        fields = [_build(context, builder, field, places) for field in kind]
        return context.make_tuple(builder, kind, fields)
    if isinstance(kind, types.Array):
        return _build_array(context, builder, kind, map(builder.load, places))
    if isinstance(kind, types.Dispatcher):
        return context.get_dummy_value()
    place, machine_type = next(places), context.get_value_type(kind)
    if isinstance(kind, Block) and CHECKS_BOUNDS:
        next(places)  # the length
        return builder.bitcast(place, machine_type)
    convert = builder.inttoptr if isinstance(kind, Block) else builder.bitcast
    return convert(builder.load(place), machine_type)


def _build_array(context: Any, builder: Any, kind: Any, words: Iterator[Any]) -> Any:
    array = context.make_array(kind)(context, builder)
    data = builder.inttoptr(next(words), array.data.type)
    shape = [next(words) for _ in range(kind.ndim)]
    item_size = cgutils.intp_t(context.get_abi_sizeof(context.get_data_type(kind.dtype)))
    strides = list(itertools.accumulate(reversed(shape[1:]), builder.mul, initial=item_size))
    populate_array(array, data, shape, strides[::-1][: kind.ndim], item_size, meminfo=None)
    return array._getvalue()
