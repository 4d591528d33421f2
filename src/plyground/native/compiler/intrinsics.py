"""Overloads of the functions in `bits`, `memory`, `threads`, `generic` and `equality`."""

import time
from typing import Any, Final

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.errors import TypingError
from numba.core.imputils import impl_ret_borrowed

from plyground.native import arguments, bits, classes, equality, generic, memory, threads
from plyground.native.compiler.jit import Emit, call_emitter, emitting, overload
from plyground.native.compiler.shapes import (
    Block,
    class_of,
    convert,
    fits,
    item_address,
    load,
    words_of,
)
from plyground.native.compiler.users_calls import Call
from plyground.native.errors import FIELD_CHANGES

_WORD: Final = ir.IntType(bits.WORD_BITS)
_INT32: Final = ir.IntType(32)
_INTEGER: Final = types.int64
_WORDS: Final = Block(_INTEGER)


@overload(bits.wrap)
def _wrap(typing: Any, number: Any) -> Any:
    return emitting(_INTEGER(_INTEGER), lambda builder, word: word)


@overload(bits.shift_right)
def _shift_right(typing: Any, word: Any, places: Any) -> Any:
    def emit(builder: Any, word: Any, places: Any) -> Any:
        return builder.lshr(word, builder.and_(places, _WORD(bits.WORD_BITS - 1)))

    return emitting(_INTEGER(_INTEGER, _INTEGER), emit)


@overload(bits.popcount)
def _popcount(typing: Any, word: Any) -> Any:
    return emitting(_INTEGER(_INTEGER), ir.IRBuilder.ctpop)


@overload(bits.lowest_bit)
def _lowest_bit(typing: Any, word: Any) -> Any:
    return emitting(_INTEGER(_INTEGER), lambda builder, word: builder.cttz(word, cgutils.false_bit))


@overload(bits.highest_bit)
def _highest_bit(typing: Any, word: Any) -> Any:
    def emit(builder: Any, word: Any) -> Any:
        return builder.sub(_WORD(bits.WORD_BITS - 1), builder.ctlz(word, cgutils.false_bit))

    return emitting(_INTEGER(_INTEGER), emit)


@overload(bits.reverse_bits)
def _reverse_bits(typing: Any, word: Any) -> Any:
    return emitting(_INTEGER(_INTEGER), ir.IRBuilder.bitreverse)


def _at_a_word(signature: Any, emit: Emit) -> tuple[Any, Emit]:
    """For a function of words and an index. `emit` takes the word's address in their place."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        result = emit(builder, item_address(context, builder, *arguments[:2]), *arguments[2:])
        return context.get_dummy_value() if signature.return_type is types.void else result

    return signature, generate


@overload(memory.load_shared)
def _load_shared(typing: Any, words: Any, index: Any) -> Any:
    def emit(builder: Any, address: Any) -> Any:
        return builder.load_atomic(address, "monotonic", memory.WORD_BYTES)

    return _at_a_word(_INTEGER(_WORDS, _INTEGER), emit)


@overload(memory.store_shared)
def _store_shared(typing: Any, words: Any, index: Any, value: Any) -> Any:
    def emit(builder: Any, address: Any, value: Any) -> None:
        builder.store_atomic(value, address, "monotonic", memory.WORD_BYTES)

    return _at_a_word(types.void(_WORDS, _INTEGER, _INTEGER), emit)


@overload(memory.compare_and_swap)
def _compare_and_swap(typing: Any, words: Any, index: Any, expected: Any, value: Any) -> Any:
    def emit(builder: Any, address: Any, expected: Any, value: Any) -> None:
        builder.cmpxchg(address, expected, value, "monotonic")

    return _at_a_word(types.void(_WORDS, _INTEGER, _INTEGER, _INTEGER), emit)


@overload(memory.prefetch)
def _prefetch(typing: Any, words: Any, index: Any) -> Any:
    def emit(builder: Any, address: Any) -> None:
        for_reading, keep_close, data_cache = _INT32(0), _INT32(3), _INT32(1)
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INT32, _INT32, _INT32])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, for_reading, keep_close, data_cache])

    return _at_a_word(types.void(_WORDS, _INTEGER), emit)


@overload(threads.nanoseconds)
def _nanoseconds(typing: Any) -> Any:
    def emit(builder: Any) -> Any:
        moment = cgutils.alloca_once(builder, _WORD, size=2)
        kind = ir.FunctionType(_INT32, [_INT32, moment.type])
        function = cgutils.get_or_insert_function(builder.module, kind, "clock_gettime")
        builder.call(function, [_INT32(time.CLOCK_MONOTONIC), moment])
        seconds, rest = (builder.load(builder.gep(moment, [_WORD(part)])) for part in range(2))
        return builder.add(builder.mul(seconds, _WORD(10**9)), rest)

    return emitting(_INTEGER(), emit)


@overload(generic.defines)
def _defines(typing: Any, owner: Any, name: Any) -> Any:
    found = generic.method_of(owner.instance_class, name.literal_value) is not None
    return emitting(types.boolean(owner, name), lambda *_: cgutils.bool_t(found))


@overload(generic.conform)
def _conform(typing: Any, value: Any, model: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        converted = convert(context, builder, arguments[0], value, model)
        return impl_ret_borrowed(context, builder, model, converted)

    if not fits(value, model):
        raise TypingError(FIELD_CHANGES)
    return model(value, model), generate


@overload(generic.hash_fields)
def _hash_fields(typing: Any, value: Any) -> Any:
    if isinstance(value, Call):
        return _INTEGER(value), lambda context, builder, _, given: value.digest(
            context, builder, *given
        )
    mix = call_emitter(typing, generic.mix, _INTEGER, _INTEGER)

    def fold(context: Any, builder: Any, digest: Any, field: Any, kind: Any) -> Any:
        if isinstance(kind, types.BaseTuple):
            digest = builder.add(digest, _WORD(len(kind) + generic.class_salt(class_of(kind))))
            for part in zip(cgutils.unpack_tuple(builder, field), kind, strict=True):
                digest = fold(context, builder, digest, *part)
            return digest
        if kind == types.float64:
            return mix(context, builder, digest, builder.bitcast(field, _WORD))
        return mix(context, builder, digest, context.cast(builder, field, kind, _INTEGER))

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return fold(context, builder, _WORD(generic.HASH_MULTIPLIER), arguments[0], value)

    return _INTEGER(value), generate


@overload(arguments.write_numbers)
@overload(memory.store_value)
def _store_value(typing: Any, words: Any, index: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        fields = list(words_of(context, builder, value, arguments[2]))
        start = item_address(context, builder, arguments[0], arguments[1], len(fields))
        for offset, field in enumerate(fields):
            builder.store(field, builder.gep(start, [_WORD(offset)]))
        return _WORD(len(fields))

    return _INTEGER(_WORDS, _INTEGER, value), generate


@overload(memory.load_value)
def _load_value(typing: Any, words: Any, index: Any, model: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return load(context, builder, model, item_address(context, builder, *arguments[:2]))

    return model(_WORDS, _INTEGER, model), generate


@overload(equality.equality_key)
def _equality_key(typing: Any, value: Any, keys: Any, first: Any, index: Any) -> Any:
    _refuse_own_equality(value)
    mix = call_emitter(typing, generic.mix, _INTEGER, _INTEGER)

    def fold(context: Any, builder: Any, digest: Any, field: Any, kind: Any) -> Any:
        if not isinstance(kind, types.BaseTuple):
            return mix(context, builder, digest, _number_word(context, builder, kind, field))
        parts = _compared_parts(builder, kind, field)
        digest = builder.add(digest, _WORD(len(parts)))
        for part in parts:
            digest = fold(context, builder, digest, *part)
        return digest

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return fold(context, builder, _WORD(generic.HASH_MULTIPLIER), arguments[0], value)

    return _INTEGER(value, _WORDS, _INTEGER, _INTEGER), generate


def _refuse_own_equality(kind: Any) -> None:
    is_record = isinstance(kind, types.BaseNamedTuple)
    if is_record and classes.compared_fields(kind.instance_class) is None:
        raise TypingError(equality.OWN_EQUALITY)
    for field in kind if isinstance(kind, types.BaseTuple) else ():
        _refuse_own_equality(field)


def _compared_parts(builder: Any, kind: Any, value: Any) -> list[tuple[Any, Any]]:
    """The fields that `==` compares, each with its type. A dataclass's class counts too."""
    parts = list(zip(cgutils.unpack_tuple(builder, value, len(kind)), kind, strict=True))
    cls = class_of(kind)
    if issubclass(cls, tuple):
        return parts
    named = dict(zip(kind.fields, parts, strict=True))
    compared = [named[name] for name in classes.compared_fields(cls) or ()]
    return [(_WORD(generic.class_salt(cls)), _INTEGER), *compared]


def _number_word(context: Any, builder: Any, kind: Any, number: Any) -> Any:
    """A whole float gives the word of the integer that it equals."""
    if kind != types.float64:
        return context.cast(builder, number, kind, _INTEGER)
    limit = float(1 << bits.WORD_BITS - 1)
    fits = builder.and_(
        builder.fcmp_ordered(">=", number, number.type(-limit)),
        builder.fcmp_ordered("<", number, number.type(limit)),
    )
    whole = builder.fptosi(builder.select(fits, number, number.type(0)), _WORD)
    is_whole = builder.fcmp_ordered("==", builder.sitofp(whole, number.type), number)
    return builder.select(is_whole, whole, builder.bitcast(number, _WORD))
