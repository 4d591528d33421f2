"""The machine twins of the functions in `bits`, `memory` and `generic`."""

import time
from collections.abc import Callable
from typing import Any, Final

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.errors import TypingError
from numba.core.imputils import impl_ret_borrowed
from numba.extending import intrinsic

from plyground.native import bits, clock, generic, memory
from plyground.native.compiler.blocks import Block, item_address
from plyground.native.compiler.records import convert, fits
from plyground.native.compiler.users_calls import Call
from plyground.native.errors import FIELD_CHANGES

Emit = Callable[..., Any]

INTRINSICS: Final[dict[object, Any]] = {}

_WORD: Final = ir.IntType(bits.WORD_BITS)
_INT32: Final = ir.IntType(32)
_INTEGER: Final = types.int64
_WORDS: Final = Block(_INTEGER)


def twin_of(function: object) -> Callable[[Emit], Emit]:
    """Make this the code that Numba emits wherever the function is called."""

    def register(typer: Emit) -> Emit:
        INTRINSICS[function] = intrinsic(prefer_literal=True)(typer)
        return typer

    return register


def emitting(signature: Any, emit: Emit) -> tuple[Any, Emit]:
    """What a twin returns, if its code needs only the builder and the arguments."""
    return signature, lambda context, builder, _, arguments: emit(builder, *arguments)


@twin_of(bits.wrap)
def _wrap(typing: Any, number: Any) -> Any:
    return emitting(_INTEGER(_INTEGER), lambda builder, word: word)


@twin_of(bits.shift_right)
def _shift_right(typing: Any, word: Any, places: Any) -> Any:
    def emit(builder: Any, word: Any, places: Any) -> Any:
        return builder.lshr(word, builder.and_(places, _WORD(bits.WORD_BITS - 1)))

    return emitting(_INTEGER(_INTEGER, _INTEGER), emit)


@twin_of(bits.popcount)
def _popcount(typing: Any, word: Any) -> Any:
    return emitting(_INTEGER(_INTEGER), ir.IRBuilder.ctpop)


@twin_of(bits.lowest_bit)
def _lowest_bit(typing: Any, word: Any) -> Any:
    return emitting(_INTEGER(_INTEGER), lambda builder, word: builder.cttz(word, cgutils.false_bit))


@twin_of(bits.highest_bit)
def _highest_bit(typing: Any, word: Any) -> Any:
    def emit(builder: Any, word: Any) -> Any:
        return builder.sub(_WORD(bits.WORD_BITS - 1), builder.ctlz(word, cgutils.false_bit))

    return emitting(_INTEGER(_INTEGER), emit)


@twin_of(bits.reverse_bits)
def _reverse_bits(typing: Any, word: Any) -> Any:
    return emitting(_INTEGER(_INTEGER), ir.IRBuilder.bitreverse)


def _at_a_word(signature: Any, emit: Emit) -> tuple[Any, Emit]:
    """For a function of words and an index. `emit` takes the word's address in their place."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        result = emit(builder, item_address(context, builder, *arguments[:2]), *arguments[2:])
        return context.get_dummy_value() if signature.return_type is types.void else result

    return signature, generate


@twin_of(memory.load_shared)
def _load_shared(typing: Any, words: Any, index: Any) -> Any:
    def emit(builder: Any, address: Any) -> Any:
        return builder.load_atomic(address, "monotonic", memory.WORD_BYTES)

    return _at_a_word(_INTEGER(_WORDS, _INTEGER), emit)


@twin_of(memory.store_shared)
def _store_shared(typing: Any, words: Any, index: Any, value: Any) -> Any:
    def emit(builder: Any, address: Any, value: Any) -> None:
        builder.store_atomic(value, address, "monotonic", memory.WORD_BYTES)

    return _at_a_word(types.void(_WORDS, _INTEGER, _INTEGER), emit)


@twin_of(memory.compare_and_swap)
def _compare_and_swap(typing: Any, words: Any, index: Any, expected: Any, value: Any) -> Any:
    def emit(builder: Any, address: Any, expected: Any, value: Any) -> None:
        builder.cmpxchg(address, expected, value, "monotonic")

    return _at_a_word(types.void(_WORDS, _INTEGER, _INTEGER, _INTEGER), emit)


@twin_of(memory.prefetch)
def _prefetch(typing: Any, words: Any, index: Any) -> Any:
    def emit(builder: Any, address: Any) -> None:
        for_reading, keep_close, data_cache = _INT32(0), _INT32(3), _INT32(1)
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INT32, _INT32, _INT32])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, for_reading, keep_close, data_cache])

    return _at_a_word(types.void(_WORDS, _INTEGER), emit)


@twin_of(clock.nanoseconds)
def _nanoseconds(typing: Any) -> Any:
    def emit(builder: Any) -> Any:
        moment = cgutils.alloca_once(builder, _WORD, size=2)
        kind = ir.FunctionType(_INT32, [_INT32, moment.type])
        function = cgutils.get_or_insert_function(builder.module, kind, "clock_gettime")
        builder.call(function, [_INT32(time.CLOCK_MONOTONIC), moment])
        seconds, rest = (builder.load(builder.gep(moment, [_WORD(part)])) for part in range(2))
        return builder.add(builder.mul(seconds, _WORD(10**9)), rest)

    return emitting(_INTEGER(), emit)


@twin_of(generic.defines)
def _defines(typing: Any, owner: Any, name: Any) -> Any:
    found = generic.method_of(owner.instance_class, name.literal_value) is not None
    return emitting(types.boolean(owner, name), lambda *_: cgutils.bool_t(found))


@twin_of(generic.conform)
def _conform(typing: Any, value: Any, model: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        converted = convert(context, builder, arguments[0], value, model)
        return impl_ret_borrowed(context, builder, model, converted)

    if not fits(value, model):
        raise TypingError(FIELD_CHANGES)
    return model(value, model), generate


@twin_of(generic.hash_fields)
def _hash_fields(typing: Any, value: Any) -> Any:
    from plyground.native.compiler.twins import twin

    if isinstance(value, Call):
        return _INTEGER(value), lambda context, builder, _, given: value.digest(
            context, builder, *given
        )
    mix = types.Dispatcher(twin(generic.mix))
    mixing = mix.get_call_type(typing, (_INTEGER, _INTEGER), {})

    def fold(context: Any, builder: Any, digest: Any, field: Any, kind: Any) -> Any:
        if isinstance(kind, types.BaseTuple):
            salt = generic.class_salt(getattr(kind, "instance_class", tuple))
            digest = builder.add(digest, _WORD(len(kind) + salt))
            for part in zip(cgutils.unpack_tuple(builder, field), kind, strict=True):
                digest = fold(context, builder, digest, *part)
            return digest
        if kind == types.float64:
            word = builder.bitcast(field, _WORD)
        else:
            word = context.cast(builder, field, kind, _INTEGER)
        return context.get_function(mix, mixing)(builder, [digest, word])

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return fold(context, builder, _WORD(generic.HASH_MULTIPLIER), arguments[0], value)

    return _INTEGER(value), generate
