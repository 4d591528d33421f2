"""Overloads of `native.wide`, on LLVM's integers of any width."""

import operator
from typing import Any, Final

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.core.imputils import lower_builtin, lower_cast
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import register_model

from plyground.native import wide
from plyground.native.bits import WORD_BITS
from plyground.native.compiler.jit import emitting, overload
from plyground.native.compiler.shapes import check_index

_WORD: Final = ir.IntType(WORD_BITS)


class _Wide(types.Type):
    def __init__(self, words: int) -> None:
        self.machine_type = ir.IntType(words * WORD_BITS)
        super().__init__(f"wide{words}")

    def unify(self, context: Any, other: Any) -> Any:
        return self if isinstance(other, types.Integer) else None


@register_model(_Wide)
class _WideModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Wide) -> None:
        super().__init__(manager, kind, kind.machine_type)


@lower_cast(types.Integer, _Wide)
def _widen(context: Any, builder: Any, source: Any, target: _Wide, value: Any) -> Any:
    return builder.sext(context.cast(builder, value, source, types.int64), target.machine_type)


def _operator(functions: tuple[Any, ...], emit: Any, arity: int, returns: Any = None) -> None:
    class Typing(AbstractTemplate):
        def generic(self, args: Any, kws: Any) -> Any:
            kind = next((each for each in args if isinstance(each, _Wide)), None)
            if kind and all(each == kind or isinstance(each, types.Integer) for each in args):
                return (returns or kind)(*[kind] * arity)
            return None

    for function in functions:
        infer_global(function)(type("Typing", (Typing,), {}))
        lower_builtin(function, *[_Wide] * arity)(lambda _, builder, __, args: emit(builder, *args))


def _compared(relation: str) -> Any:
    return lambda builder, left, right: builder.icmp_unsigned(relation, left, right)


_operator((operator.and_, operator.iand), ir.IRBuilder.and_, 2)
_operator((operator.or_, operator.ior), ir.IRBuilder.or_, 2)
_operator((operator.xor, operator.ixor), ir.IRBuilder.xor, 2)
_operator((operator.sub, operator.isub), ir.IRBuilder.sub, 2)
_operator((operator.lshift, operator.ilshift), ir.IRBuilder.shl, 2)
_operator((operator.rshift, operator.irshift), ir.IRBuilder.lshr, 2)
_operator((operator.invert,), ir.IRBuilder.not_, 1)
_operator((operator.eq,), _compared("=="), 2, types.boolean)
_operator((operator.ne,), _compared("!="), 2, types.boolean)
_operator((bool,), cgutils.is_not_null, 1, types.boolean)


@overload(wide.join_words)
def _join_words(typing: Any, words: Any) -> Any:
    kind = _Wide(len(words))

    def emit(builder: Any, packed: Any) -> Any:
        total = kind.machine_type(0)
        for index, word in enumerate(cgutils.unpack_tuple(builder, packed)):
            place = kind.machine_type(index * WORD_BITS)
            total = builder.or_(total, builder.shl(builder.zext(word, kind.machine_type), place))
        return total

    return emitting(kind(types.UniTuple(types.int64, len(words))), emit)


@overload(wide.split_words)
def _split_words(typing: Any, value: Any, like: Any) -> Any:
    def emit(builder: Any, value: Any, _: Any) -> Any:
        places = (value.type(index * WORD_BITS) for index in range(len(like)))
        words = [builder.trunc(builder.lshr(value, place), _WORD) for place in places]
        return cgutils.pack_array(builder, words)

    return emitting(types.UniTuple(types.int64, len(like))(_Wide(len(like)), like), emit)


@overload(wide.wide_bit)
def _wide_bit(typing: Any, position: Any, like: Any) -> Any:
    machine_type = _Wide(len(like)).machine_type

    # Word by word: LLVM shifts a wide integer by a variable amount through memory.
    def emit(builder: Any, position: Any, _: Any) -> Any:
        bit = builder.shl(_WORD(1), builder.urem(position, _WORD(WORD_BITS)))
        home, total = builder.udiv(position, _WORD(WORD_BITS)), machine_type(0)
        for index in range(len(like)):
            word = builder.select(builder.icmp_unsigned("==", home, _WORD(index)), bit, _WORD(0))
            placed = builder.shl(builder.zext(word, machine_type), machine_type(index * WORD_BITS))
            total = builder.or_(total, placed)
        return total

    return emitting(_Wide(len(like))(types.int64, like), emit)


@overload(wide.wide_popcount)
def _wide_popcount(typing: Any, value: Any) -> Any:
    return emitting(
        types.int64(value), lambda builder, value: builder.trunc(builder.ctpop(value), _WORD)
    )


@overload(wide.wide_lowest_bit)
def _wide_lowest_bit(typing: Any, value: Any) -> Any:
    def emit(builder: Any, value: Any) -> Any:
        return builder.trunc(builder.cttz(value, cgutils.false_bit), _WORD)

    return emitting(types.int64(value), emit)


@overload(wide.with_item)
def _with_item(typing: Any, words: Any, index: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        items, index, word = arguments
        check_index(context, builder, index, index.type(len(words)))
        for place in range(len(words)):
            is_here = builder.icmp_signed("==", index, index.type(place))
            item = builder.select(is_here, word, builder.extract_value(items, place))
            items = builder.insert_value(items, item, place)
        return items

    kind = types.UniTuple(types.int64, len(words))
    return kind(kind, types.int64, types.int64), generate
