"""Overloads of the functions in `native.vectors`, and the operators of a vector."""

import operator
from collections.abc import Callable
from typing import Any, Final

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.extending import lower_builtin, register_model, type_callable

from plyground.native import vectors
from plyground.native.compiler.jit import Emit, overload
from plyground.native.compiler.shapes import check_index, item_address

_LANE: Final = ir.IntType(32)
_BYTE_BITS: Final = 8


class _Vector(types.Type):
    def __init__(self, number: Any, lanes: int) -> None:
        self.number, self.lanes = number, lanes
        self.is_float = isinstance(number, types.Float)
        super().__init__(f"vector({number}, {lanes})")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        number = manager[kind.number].get_value_type()
        super().__init__(manager, kind, ir.VectorType(number, kind.lanes))


def _generating(signature: Any, emit: Emit) -> tuple[Any, Emit]:
    return signature, lambda context, builder, _, values: emit(context, builder, *values)


def _pick(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_LANE, len(lanes))(lanes))


def _spread(context: Any, builder: Any, value: Any, given: Any, kind: _Vector) -> Any:
    """A vector as it is, or a number in every lane."""
    if isinstance(given, _Vector):
        return value
    number = context.cast(builder, value, given, kind.number)
    first = builder.insert_element(context.get_value_type(kind)(None), number, _LANE(0))
    return _pick(builder, first, [0] * kind.lanes)


def _is_above(builder: Any, kind: _Vector, left: Any, right: Any) -> Any:
    return (builder.fcmp_ordered if kind.is_float else builder.icmp_signed)(">", left, right)


def _define(operation: object, on_floats: Emit, on_integers: Emit | None) -> None:
    def typer(left: Any, right: Any) -> Any:
        fits = isinstance(left, _Vector) and (right == left or isinstance(right, types.Number))
        return left if fits and (left.is_float or on_integers) else None

    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        kind, given = signature.args
        instruction: Callable[..., Any] = on_floats if kind.is_float else on_integers or on_floats
        return instruction(
            builder, operands[0], _spread(context, builder, operands[1], given, kind)
        )

    type_callable(operation)(lambda context: typer)
    for right in (_Vector, types.Number):
        lower_builtin(operation, _Vector, right)(generate)


for _operations, _on_floats, _on_integers in (
    ((operator.add, operator.iadd), ir.IRBuilder.fadd, ir.IRBuilder.add),
    ((operator.sub, operator.isub), ir.IRBuilder.fsub, ir.IRBuilder.sub),
    ((operator.mul, operator.imul), ir.IRBuilder.fmul, ir.IRBuilder.mul),
    ((operator.truediv,), ir.IRBuilder.fdiv, None),
):
    for _operation in _operations:
        _define(_operation, _on_floats, _on_integers)


@type_callable(operator.getitem)
def _type_lane(context: Any) -> Any:
    return lambda vector, lane: vector.number if isinstance(vector, _Vector) else None


@lower_builtin(operator.getitem, _Vector, types.Integer)
def _lane(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    vector, lane = operands
    check_index(context, builder, lane, lane.type(vector.type.count))
    return builder.extract_element(vector, lane)


@type_callable(len)
def _type_length(context: Any) -> Any:
    return lambda vector: types.literal(vector.lanes) if isinstance(vector, _Vector) else None


@lower_builtin(len, _Vector)
def _length(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    return context.get_constant(types.int64, signature.args[0].lanes)


def _address(context: Any, builder: Any, block: Any, rows: Any, row: Any, kind: _Vector) -> Any:
    index = builder.mul(row, row.type(kind.lanes))
    if isinstance(block, types.Array):
        array = context.make_array(block)(context, builder, rows)
        check_index(context, builder, row, builder.udiv(array.nitems, row.type(kind.lanes)))
        first = builder.gep(array.data, [index])
    else:
        first = item_address(context, builder, rows, index, kind.lanes)
    return builder.bitcast(first, context.get_value_type(kind).as_pointer())


@overload(vectors.load_row)
def _load_row(typing: Any, block: Any, row: Any, lanes: Any) -> Any:
    kind = _Vector(block.dtype, lanes.literal_value)

    def emit(context: Any, builder: Any, rows: Any, row: Any, _: Any) -> Any:
        address = _address(context, builder, block, rows, row, kind)
        alignment = kind.number.bitwidth // _BYTE_BITS
        return builder.load(address, align=alignment, typ=context.get_value_type(kind))

    return _generating(kind(block, types.int64, lanes), emit)


@overload(vectors.store_row)
def _store_row(typing: Any, block: Any, row: Any, kind: Any) -> Any:
    def emit(context: Any, builder: Any, rows: Any, row: Any, vector: Any) -> Any:
        address = _address(context, builder, block, rows, row, kind)
        builder.store(vector, address, align=kind.number.bitwidth // _BYTE_BITS)
        return context.get_dummy_value()

    fits = block.dtype == kind.number
    return _generating(types.void(block, types.int64, kind), emit) if fits else None


@overload(vectors.converted)
def _converted(typing: Any, source: Any, number: Any) -> Any:
    kind = _Vector(number.instance_type, source.lanes)

    def emit(context: Any, builder: Any, vector: Any, _: Any) -> Any:
        if source.is_float:
            return builder.fpext(vector, context.get_value_type(kind))
        convert = builder.sitofp if kind.is_float else builder.sext
        return convert(vector, context.get_value_type(kind))

    return _generating(kind(source, number), emit)


@overload(vectors.clip)
def _clip(typing: Any, kind: Any, low: Any, high: Any) -> Any:
    def emit(context: Any, builder: Any, vector: Any, least: Any, most: Any) -> Any:
        least = _spread(context, builder, least, low, kind)
        most = _spread(context, builder, most, high, kind)
        vector = builder.select(_is_above(builder, kind, vector, least), vector, least)
        return builder.select(_is_above(builder, kind, most, vector), vector, most)

    return _generating(kind(kind, low, high), emit)


@overload(vectors.where_positive)
def _where_positive(typing: Any, gate: Any, kind: Any) -> Any:
    def emit(context: Any, builder: Any, gates: Any, vector: Any) -> Any:
        is_open = _is_above(builder, gate, gates, gates.type(None))
        return builder.select(is_open, vector, vector.type(None))

    return _generating(kind(gate, kind), emit)


@overload(vectors.square_root)
def _square_root(typing: Any, kind: Any) -> Any:
    def emit(context: Any, builder: Any, vector: Any) -> Any:
        name = f"llvm.sqrt.v{kind.lanes}f{kind.number.bitwidth}"
        signature = ir.FunctionType(vector.type, [vector.type])
        return builder.call(
            cgutils.get_or_insert_function(builder.module, signature, name), [vector]
        )

    return _generating(kind(kind), emit)


@overload(vectors.total)
def _total(typing: Any, kind: Any) -> Any:
    def emit(context: Any, builder: Any, vector: Any) -> Any:
        while half := vector.type.count // 2:
            lanes = list(range(2 * half))
            vector = builder.fadd(
                _pick(builder, vector, lanes[:half]), _pick(builder, vector, lanes[half:])
            )
        only = builder.extract_element(vector, _LANE(0))
        return context.cast(builder, only, kind.number, types.float64)

    return _generating(types.float64(kind), emit)
