"""The machine twins of the functions in `equality` and `storage`. They go by a value's type."""

from typing import Any, Final

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.errors import TypingError

from plyground.native import equality, generic, storage
from plyground.native.bits import WORD_BITS
from plyground.native.compiler.blocks import Block, item_address
from plyground.native.compiler.intrinsics import twin_of
from plyground.native.compiler.records import words_of
from plyground.native.compiler.shapes import load
from plyground.native.compiler.twins import twin

_WORD: Final = ir.IntType(WORD_BITS)
_INTEGER: Final = types.int64
_WORDS: Final = Block(_INTEGER)


@twin_of(storage.store_value)
def _store_value(typing: Any, words: Any, index: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        fields = list(words_of(context, builder, value, arguments[2]))
        start = item_address(context, builder, arguments[0], arguments[1], len(fields))
        for offset, field in enumerate(fields):
            builder.store(field, builder.gep(start, [_WORD(offset)]))
        return _WORD(len(fields))

    return _INTEGER(_WORDS, _INTEGER, value), generate


@twin_of(storage.load_value)
def _load_value(typing: Any, words: Any, index: Any, model: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return load(context, builder, model, item_address(context, builder, *arguments[:2]))

    return model(_WORDS, _INTEGER, model), generate


@twin_of(equality.equality_key)
def _equality_key(typing: Any, value: Any, keys: Any, first: Any, index: Any) -> Any:
    _refuse_own_equality(value)
    mix = types.Dispatcher(twin(generic.mix))
    mixing = mix.get_call_type(typing, (_INTEGER, _INTEGER), {})

    def fold(context: Any, builder: Any, digest: Any, field: Any, kind: Any) -> Any:
        if not isinstance(kind, types.BaseTuple):
            word = _number_word(context, builder, kind, field)
            return context.get_function(mix, mixing)(builder, [digest, word])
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
    if is_record and equality.compared_fields(kind.instance_class) is None:
        raise TypingError(equality.OWN_EQUALITY)
    for field in kind if isinstance(kind, types.BaseTuple) else ():
        _refuse_own_equality(field)


def _compared_parts(builder: Any, kind: Any, value: Any) -> list[tuple[Any, Any]]:
    """The fields that `==` compares, each with its type. A dataclass's class counts too."""
    parts = list(zip(cgutils.unpack_tuple(builder, value, len(kind)), kind, strict=True))
    cls = getattr(kind, "instance_class", tuple)
    if issubclass(cls, tuple):
        return parts
    named = dict(zip(kind.fields, parts, strict=True))
    compared = [named[name] for name in equality.compared_fields(cls) or ()]
    return [(_WORD(generic.class_salt(cls)), _INTEGER), *compared]


def _number_word(context: Any, builder: Any, kind: Any, number: Any) -> Any:
    """A whole float gives the word of the integer that it equals."""
    if kind != types.float64:
        return context.cast(builder, number, kind, _INTEGER)
    limit = float(1 << WORD_BITS - 1)
    fits = builder.and_(
        builder.fcmp_ordered(">=", number, number.type(-limit)),
        builder.fcmp_ordered("<", number, number.type(limit)),
    )
    whole = builder.fptosi(builder.select(fits, number, number.type(0)), _WORD)
    is_whole = builder.fcmp_ordered("==", builder.sitofp(whole, number.type), number)
    return builder.select(is_whole, whole, builder.bitcast(number, _WORD))
