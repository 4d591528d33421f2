"""Numba's type for a shape, and how a value of it is built from its words in memory."""

import itertools
from collections.abc import Callable, Hashable, Iterator
from types import FunctionType
from typing import Any

import numpy as np
from numba import from_dtype
from numba.core import cgutils, types
from numba.np.arrayobj import populate_array

from plyground.native.arguments import FLOAT, Array, Pointer, Record
from plyground.native.compiler.blocks import Block
from plyground.native.compiler.records import CodedAction, record_type, words_of
from plyground.native.memory import CHECKS_BOUNDS
from plyground.native.subset.shapes import CODE


def type_of(shape: Hashable, twin: Callable[[FunctionType], Any]) -> Any:
    """The type of the values of a shape. `twin` gives what stands for a function."""
    if isinstance(shape, Record):
        return record_type(shape.cls, [type_of(field, twin) for field in shape.fields])
    if isinstance(shape, Pointer):
        return Block(from_dtype(np.dtype(shape.format)))
    if isinstance(shape, Array):
        return types.Array(from_dtype(np.dtype(shape.dtype)), shape.dimensions, "C")
    if isinstance(shape, FunctionType):
        return types.Dispatcher(twin(shape))
    if shape == CODE:
        return CodedAction()
    return types.none if shape is None else types.float64 if shape == FLOAT else types.int64


def store(context: Any, builder: Any, kind: Any, value: Any, start: Any) -> int:
    """Emit the value's words into memory, and give their number."""
    words = list(words_of(context, builder, kind, value))
    for index, word in enumerate(words):
        builder.store(word, cgutils.gep(builder, start, index))
    return len(words)


def load(context: Any, builder: Any, kind: Any, start: Any) -> Any:
    """Emit a value of the type from the words at an address."""
    places = (cgutils.gep(builder, start, index) for index in itertools.count())
    return _build(context, builder, kind, places)


def _build(context: Any, builder: Any, kind: Any, places: Iterator[Any]) -> Any:
    if isinstance(kind, types.BaseTuple):
        fields = [_build(context, builder, field, places) for field in kind]
        return context.make_tuple(builder, kind, fields)
    if isinstance(kind, types.Array):
        return _build_array(context, builder, kind, map(builder.load, places))
    if isinstance(kind, types.Dispatcher | types.NoneType):
        return context.get_dummy_value()
    place, machine_type = next(places), context.get_value_type(kind)
    if isinstance(kind, Block) and CHECKS_BOUNDS:
        next(places)  # the length
        return builder.bitcast(place, machine_type)
    if isinstance(kind, Block | types.Float):
        convert = builder.inttoptr if isinstance(kind, Block) else builder.bitcast
        return convert(builder.load(place), machine_type)
    return context.cast(builder, builder.load(place), types.int64, kind)


def _build_array(context: Any, builder: Any, kind: Any, words: Iterator[Any]) -> Any:
    array = context.make_array(kind)(context, builder)
    data = builder.inttoptr(next(words), array.data.type)
    shape = [next(words) for _ in range(kind.ndim)]
    item_size = cgutils.intp_t(context.get_abi_sizeof(context.get_data_type(kind.dtype)))
    strides = list(itertools.accumulate(reversed(shape[1:]), builder.mul, initial=item_size))
    populate_array(array, data, shape, strides[::-1][: kind.ndim], item_size, meminfo=None)
    return array._getvalue()
