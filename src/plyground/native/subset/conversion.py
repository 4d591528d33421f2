"""Converts a value to a wider type, with no change of meaning."""

import struct
from typing import Final

from plyground.native.subset import memory
from plyground.native.subset.context import Context
from plyground.native.subset.llvm import ZEROS
from plyground.native.subset.types import (
    FLOAT,
    NEVER,
    NONE,
    UNBOUND,
    UNKNOWN,
    Conflict,
    List,
    Maybe,
    Row,
    Struct,
    Type,
    Value,
)

# Up to here, every integer is a float too.
EXACT_IN_FLOAT: Final = 1 << 53
NOT_EXACT: Final = "a number of 2**53 or more meets a float; keep such numbers smaller"


def real(number: float) -> Value:
    """A constant float."""
    return Value(FLOAT, (f"0x{struct.pack('>d', number).hex()}",))


def convert(context: Context, value: Value, target: Type) -> Value:
    """The value as a type that its own has been joined into."""
    source = value.type
    if source == target:
        return Value(target, value.words)
    if source in (NEVER, UNKNOWN) or target is UNKNOWN or isinstance(target, Conflict):
        return _zeros(target)
    if isinstance(target, Maybe):
        if source is target.absent:
            return _zeros(target)
        is_alike = isinstance(source, Maybe) and source.absent is target.absent
        flag, inner = (value.word, value.fields[0]) if is_alike else (1, value)
        return Value(target, (flag, *convert(context, inner, target.inner).words))
    if target is FLOAT:
        return _as_float(context, value)
    if isinstance(target, Struct):
        fields = [convert(context, *pair) for pair in zip(value.fields, target.fields, strict=True)]
        return Value(target, tuple(word for field in fields for word in field.words))
    if isinstance(target, Row):
        return as_row(context, value, target.item, is_kept=True)
    assert isinstance(target, List)
    if not isinstance(source, List):
        value = context.call_library("list", value, variant=target.contents)
    context.inference.join(value.type, target)
    return Value(target, value.words)


def as_row(context: Context, value: Value, item: Type = NEVER, *, is_kept: bool = False) -> Value:
    """The items of a tuple or a list, as a row whose items are at least as wide as `item`."""
    item = context.inference.join_all((item, *value.type.parts))
    if isinstance(value.type, Struct):
        items = [convert(context, each, item) for each in value.fields]
        return memory.row_of(context, item, items, is_kept=is_kept)
    row = memory.items_of(context, value) if isinstance(value.type, List) else value
    if row.type.parts[0] in (item, NEVER):
        return Value(Row(item), row.words)
    start = memory.allocate(context, item.layout, row.words[1])
    with context.repeating(), context.code.counting(row.words[1]) as index:
        each = convert(context, memory.item_at(context, row, index), item)
        context.code.store(item.layout, each.words, start, index)
    return Value(Row(item), (start, row.words[1]))


def present(context: Context, value: Value) -> Value:
    """The value, after a check that it is not None, for which Python would raise an error."""
    reason = "None is used as a value here"
    if value.type is NONE:
        context.give_up(reason)
    if isinstance(value.type, Maybe):
        context.give_up_if(context.code.compare("eq", value.word, 0), reason)
        return value.fields[0]
    return value


def bound(context: Context, value: Value, name: str) -> Value:
    """The value of a variable, which may not have been assigned."""
    reason = f"`{name}` is read before it is assigned"
    if value.type is UNBOUND or value.type is NEVER:
        context.give_up(reason)
    if isinstance(value.type, Maybe) and value.type.absent is UNBOUND:
        context.give_up_if(context.code.compare("eq", value.word, 0), reason)
        return value.fields[0]
    return value


def _zeros(kind: Type) -> Value:
    return Value(kind, tuple(ZEROS[word] for word in kind.layout))


def _as_float(context: Context, number: Value) -> Value:
    code = context.code
    if number.known is not None and abs(number.known) < EXACT_IN_FLOAT:
        return real(number.known)
    shifted = code.emit(f"add i64 {number.word}, {EXACT_IN_FLOAT - 1}")
    context.give_up_if(code.compare("uge", shifted, 2 * EXACT_IN_FLOAT - 1), NOT_EXACT)
    return Value(FLOAT, (code.emit(f"sitofp i64 {number.word} to double"),))
