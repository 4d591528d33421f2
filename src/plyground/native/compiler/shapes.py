"""Numba's types for memoryviews and records, and how their values are loaded and stored.

A memoryview is a bare pointer. In a checked build it points to two words instead: the address of
the items, and their number.
"""

import itertools
import operator
from collections.abc import Callable, Hashable, Iterator
from types import FunctionType, SimpleNamespace
from typing import Any, Final

import numpy as np
from llvmlite import ir
from numba import from_dtype
from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.core.imputils import lower_builtin, lower_constant
from numba.extending import lower_cast, register_model
from numba.np.arrayobj import populate_array

from plyground.native.arguments import FLOAT, INTEGER, ArrayShape, PointerShape, RecordShape
from plyground.native.bits import WORD_BITS
from plyground.native.classes import field_names
from plyground.native.memory import CHECKS_BOUNDS, Words
from plyground.native.subset.shapes import CODE

_WORD: Final = ir.IntType(WORD_BITS)
_CACHE_LINE_BYTES: Final = 64


class Block(types.CPointer):
    """The type of a memoryview."""


register_model(Block)(models.PointerModel)


class ConstantWords:
    """A table from `constant_words`, which becomes data in the object code."""

    _numba_type_ = Block(types.int64)

    def __init__(self, words: Words) -> None:
        self.words = words


def check_index(context: Any, builder: Any, index: Any, size: Any) -> None:
    """In a checked build, emit an IndexError unless `0 <= index < size`."""
    if CHECKS_BOUNDS:
        with builder.if_then(builder.icmp_unsigned(">=", index, size), likely=False):
            message = f"an index is out of bounds in {context.fndesc.qualname}"
            context.call_conv.return_user_exc(builder, IndexError, (message,))


def item_address(context: Any, builder: Any, block: Any, index: Any, count: int = 1) -> Any:
    """Emit the address of `count` items, of which the first is at the index."""
    if CHECKS_BOUNDS:
        extent = builder.bitcast(block, _WORD.as_pointer())
        address, size = (builder.load(cgutils.gep(builder, extent, part)) for part in range(2))
        check_index(context, builder, index, size)
        check_index(context, builder, builder.add(index, _WORD(count - 1)), size)
        block = builder.inttoptr(address, block.type)
    return builder.gep(block, [index])


@lower_builtin(operator.getitem, Block, types.Integer)
def _get_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.load(item_address(context, builder, *arguments))


@lower_builtin(operator.setitem, Block, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    block, index, item = arguments
    builder.store(item, item_address(context, builder, block, index))


@lower_constant(Block)
def _lower_words(context: Any, builder: Any, kind: Block, table: ConstantWords) -> Any:
    content = ir.ArrayType(_WORD, len(table.words))(table.words.tolist())
    data = cgutils.global_constant(builder, "words", content)
    data.align, data.unnamed_addr = _CACHE_LINE_BYTES, True
    if CHECKS_BOUNDS:
        extent = ir.ArrayType(_WORD, 2)([data.ptrtoint(_WORD), len(table.words)])
        data = cgutils.global_constant(builder, "extent", extent)
    return builder.bitcast(data, _WORD.as_pointer())


class _OddRecord(types.NamedTuple):
    """A record for which Numba has no type: a dataclass, or one of no fields or of functions."""

    def __init__(self, fields: list[Any], cls: type) -> None:
        super().__init__(fields, SimpleNamespace(__name__=cls.__name__, _fields=field_names(cls)))
        self.instance_class = cls

    def __bool__(self) -> bool:
        """Numba forgets to pass `self` to a method if its type is false, as an empty tuple's is."""
        return True


register_model(_OddRecord)(models.TupleModel)


class CodedAction(types.Type):
    """An action that is a tuple of varying length. Its value is its code."""

    def __init__(self) -> None:
        super().__init__("action")


register_model(CodedAction)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, cgutils.intp_t)
)
for _pair in ((CodedAction, types.Integer), (types.Integer, CodedAction)):
    lower_cast(*_pair)(lambda context, builder, source, target, word: word)


def record_type(cls: type, fields: list[Any]) -> Any:
    """The type of a tuple or a record whose fields have these types."""
    # Numba would turn a tuple of nothing but functions into one of function pointers.
    is_usual = fields and not any(isinstance(field, types.Dispatcher) for field in fields)
    if cls is tuple or (issubclass(cls, tuple) and is_usual):
        return types.BaseTuple.from_types(fields, cls)
    return _OddRecord(fields, cls)


def class_of(kind: Any) -> Any:
    """Python's class for a tuple or a record."""
    return getattr(kind, "instance_class", tuple)


def fits(source: Any, target: Any) -> bool:
    """Whether `convert` can turn the one type into the other."""
    if not isinstance(target, types.BaseTuple):
        whole = isinstance(source, types.Integer | types.Boolean | types.IntEnumMember)
        return source == target or (whole and isinstance(target, types.Number))
    return (
        isinstance(source, types.BaseTuple)
        and class_of(source) is class_of(target)
        and len(source) == len(target)
        and all(map(fits, source, target))
    )


def convert(context: Any, builder: Any, value: Any, source: Any, target: Any) -> Any:
    """Emit the value as the target type, borrowed."""
    if source == target or not isinstance(target, types.BaseTuple):
        return context.cast(builder, value, source, target)
    fields = zip(cgutils.unpack_tuple(builder, value, len(source)), source, target, strict=True)
    return context.make_tuple(builder, target, [convert(context, builder, *it) for it in fields])


def shape_of_type(kind: Any) -> Hashable:
    """The shape of what `words_of` gives. A type that is not made of numbers stands for itself."""
    if isinstance(kind, types.BaseTuple):
        return RecordShape(class_of(kind), tuple(map(shape_of_type, kind)))
    if isinstance(kind, types.Integer | types.Boolean | types.IntEnumMember):
        return INTEGER
    if isinstance(kind, CodedAction):
        return CODE
    if isinstance(kind, types.Dispatcher):
        original: Hashable = kind.dispatcher.original
        return original
    return FLOAT if isinstance(kind, types.Float) else None if kind == types.none else str(kind)


def words_of(context: Any, builder: Any, kind: Any, value: Any) -> Iterator[Any]:
    """Emit a word for each number in the value."""
    if isinstance(kind, types.BaseTuple):
        for field, part in zip(kind, cgutils.unpack_tuple(builder, value, len(kind)), strict=True):
            yield from words_of(context, builder, field, part)
    elif (shape := shape_of_type(kind)) == FLOAT:
        yield builder.bitcast(context.cast(builder, value, kind, types.float64), cgutils.intp_t)
    elif shape in (INTEGER, CODE):
        yield context.cast(builder, value, kind, types.int64)


def type_of(shape: Hashable, jitted: Callable[[FunctionType], Any]) -> Any:
    """The type of the values of a shape. `jitted` gives what stands for a function."""
    if isinstance(shape, RecordShape):
        return record_type(shape.cls, [type_of(field, jitted) for field in shape.fields])
    if isinstance(shape, PointerShape):
        return Block(from_dtype(np.dtype(shape.format)))
    if isinstance(shape, ArrayShape):
        return types.Array(from_dtype(np.dtype(shape.dtype)), shape.dimensions, "C")
    if isinstance(shape, FunctionType):
        return types.Dispatcher(jitted(shape))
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
