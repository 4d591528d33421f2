"""Hashes of the subset's values, for a table key and for sets and dicts."""

from typing import Any

from plyground.native.bits import WORD_BITS, wrap
from plyground.native.classes import field_values
from plyground.native.generic import HASH_MULTIPLIER, class_salt
from plyground.native.subset import memory
from plyground.native.subset.context import Context
from plyground.native.subset.conversion import as_row, present
from plyground.native.subset.operations import has_items
from plyground.native.subset.types import (
    INTEGER,
    LABEL,
    NEVER,
    WORD,
    Maybe,
    Obstacle,
    Row,
    Struct,
    Type,
    Value,
    Word,
    is_dataclass,
    is_library_record,
    number_of_label,
    require_comparable,
    require_usual,
    types_in,
)


def require_key(kind: Type) -> None:
    """Raise `Obstacle` unless Python can hash the type, and equal values have equal digests."""
    for part in types_in(kind):
        if isinstance(part, Struct) and not is_library_record(part):
            require_usual(part)
            require_comparable(part)
            cls: Any = part.cls
            if not is_dataclass(part) or cls.__dataclass_params__.frozen:
                continue
        if not (part in (INTEGER, LABEL, NEVER) or isinstance(part, Row | Maybe)):
            raise Obstacle(
                "a set or a dict compiles with integers and tuples as keys, not {}", part
            )


def key_hash(key: Any, so_far: int = HASH_MULTIPLIER) -> int:
    """What `digest` gives for a key of a set or a dict, in Python."""
    if isinstance(key, int | str):
        number = key if isinstance(key, int) else number_of_label(key)
        return wrap((so_far ^ number) * HASH_MULTIPLIER)
    for field in key if isinstance(key, tuple) else field_values(key):
        so_far = key_hash(field, so_far)
    return so_far


def digest(
    context: Context, value: Value, so_far: Word = HASH_MULTIPLIER, *, is_key: bool = False
) -> Word:
    """Fold the value into a hash: that of `hash_fields`, or the cheaper one of `key_hash`."""
    code, kind = context.code, (value := present(context, value)).type
    if kind is INTEGER or (kind is LABEL and is_key):
        mixed = code.emit(f"xor i64 {so_far}, {value.word}")
        if is_key:
            return code.emit(f"mul i64 {mixed}, {HASH_MULTIPLIER}")
        for _ in range(2):
            product = code.emit(f"mul i64 {mixed}, {HASH_MULTIPLIER}")
            high = code.emit(f"lshr i64 {product}, {WORD_BITS // 2}")
            mixed = code.emit(f"xor i64 {product}, {high}")
        return mixed
    if isinstance(kind, Struct) and not is_library_record(kind):
        require_usual(kind, "__iter__", "__len__")
        if not is_key:
            so_far = code.emit(f"add i64 {so_far}, {len(kind.fields) + class_salt(kind.cls)}")
        for field in value.fields:
            so_far = digest(context, field, so_far, is_key=is_key)
        return so_far
    if not has_items(kind):
        raise Obstacle("a key compiles if it is made of integers and tuples, not {}", kind)
    row, total = as_row(context, value), code.local(WORD)
    code.store([WORD], [code.emit(f"add i64 {so_far}, {0 if is_key else row.words[1]}")], total)
    if row.type.parts[0] is not NEVER:
        with context.repeating(), code.counting(row.words[1]) as index:
            item = memory.item_at(context, row, index)
            code.store(
                [WORD], [digest(context, item, *code.load([WORD], total), is_key=is_key)], total
            )
    return code.load([WORD], total)[0]
