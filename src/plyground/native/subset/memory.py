"""Rows and lists in memory. No index is checked here."""

from collections.abc import Sequence
from typing import Final

from plyground.native.memory import WORD_BYTES
from plyground.native.subset.context import Context
from plyground.native.subset.llvm import record
from plyground.native.subset.runtime import MAX_BYTES
from plyground.native.subset.types import (
    NEVER,
    POINTER,
    WORD,
    List,
    Obstacle,
    Row,
    Type,
    Value,
    Word,
)

# A list's header: the address of its items, their number, and how many there is room for.
HEADER: Final = (POINTER, WORD, WORD)
MAX_ITEMS: Final = MAX_BYTES // WORD_BYTES
TOO_LARGE: Final = f"the lists of one call take over {MAX_BYTES >> 20} MB"

_FIRST_ROOM: Final = 16
_GROWTH: Final = 2


def allocate(context: Context, layout: Sequence[str], count: Word) -> str:
    """The address of room for so many items, in the arena."""
    code = context.code
    context.allocations += 1
    start = code.emit(f"call ptr @allocate(ptr %arena, i64 {code.size_of(layout, count)})")
    context.give_up_if(code.emit(f"icmp eq ptr {start}, null"), TOO_LARGE)
    return start


def copy_items(context: Context, source: Value, start: Word, index: Word = 0) -> None:
    """Copy a row's items to an index among others."""
    code, layout = context.code, source.type.parts[0].layout
    target, size = code.address(layout, start, index), code.size_of(layout, source.words[1])
    operands = f"ptr align 4 {target}, ptr align 4 {source.word}, i64 {size}, i1 false"
    code.do(f"call void @llvm.memcpy.p0.p0.i64({operands})")


def row_of(context: Context, item: Type, items: Sequence[Value], *, is_kept: bool) -> Value:
    """A row of values of that type. One that is not kept lasts until this code runs again."""
    if all(isinstance(word, int) for each in items for word in each.words):
        start = context.module.array(item.layout, [each.words for each in items])
        return Value(Row(item), (start, len(items)))
    if is_kept and context.is_repeated:
        start = allocate(context, item.layout, len(items))
    else:
        start = context.code.local(f"[{len(items)} x {record(item.layout)}]")
    for index, each in enumerate(items):
        context.code.store(item.layout, each.words, start, index)
    return Value(Row(item), (start, len(items)))


def joined(context: Context, rows: Sequence[Value]) -> Value:
    """A new row with the items of some rows of one type."""
    ends: list[Word] = [0]
    for row in rows:
        ends.append(context.code.emit(f"add nsw i64 {ends[-1]}, {row.words[1]}"))
    start = allocate(context, rows[0].type.parts[0].layout, ends[-1])
    for row, index in zip(rows, ends, strict=False):
        copy_items(context, row, start, index)
    return Value(rows[0].type, (start, ends[-1]))


def item_at(context: Context, row: Value, index: Word) -> Value:
    """One of a row's items."""
    if (item := row.type.parts[0]) is NEVER:
        context.give_up()
    return Value(item, context.code.load(item.layout, row.word, index))


def items_of(context: Context, listed: Value) -> Value:
    """A list's items as a row, which is good until the list changes."""
    return Value(Row(listed.type.parts[0]), context.code.load(HEADER[:2], listed.word))


def new_list(context: Context, kind: List, row: Value | None = None) -> Value:
    """A list that takes over a row which nothing else refers to, or an empty one."""
    if row is None:
        words: Sequence[Word] = _room(context, kind.item.layout, _FIRST_ROOM), 0, _FIRST_ROOM
    else:
        words = *row.words, row.words[1]
    context.code.store(HEADER, words, header := _room(context, HEADER, 1))
    return Value(kind, (header,))


def _room(context: Context, layout: Sequence[str], count: int) -> str:
    # On the stack, LLVM can keep a header in registers.
    if context.is_repeated:
        return allocate(context, layout, count)
    return context.code.local(f"[{count} x {record(layout)}]")


def note_change(context: Context, listed: Value) -> List:
    """Call this before a list is changed. It gives the list's type."""
    kind = listed.type
    if not isinstance(kind, List) or kind.cls is Sequence:
        raise Obstacle("{} cannot be changed; change a copy made with `list(...)`", kind)
    if kind.contents.root.is_global:
        advice = "change a copy, and keep all that changes in the state's fields"
        raise Obstacle(f"a global cannot be changed; {advice}")
    context.changes.append(kind.contents)
    return kind


def lengthen(context: Context, listed: Value, extra: Word) -> tuple[Word, Word]:
    """Add room at a list's end. It gives the address of the items, and the first new index."""
    code, item = context.code, listed.type.parts[0]
    start, count, room = code.load(HEADER, listed.word)
    total = code.emit(f"add nsw i64 {count}, {extra}")
    with code.rarely(code.compare("sgt", total, room)):
        wider = code.emit(f"mul i64 {total}, {_GROWTH}")
        moved = allocate(context, item.layout, wider)
        copy_items(context, Value(Row(item), (start, count)), moved)
        code.store(HEADER, (moved, count, wider), listed.word)
    (start,) = code.load(HEADER[:1], listed.word)
    code.do(f"store i64 {total}, ptr {code.address(HEADER, listed.word, 0, 1)}")
    return start, count
