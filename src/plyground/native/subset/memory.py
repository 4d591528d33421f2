"""The arena, the rows and lists that live in it, and the buffer for a call's items.

The arena lasts for one call from the search. It starts on the stack, and making a list only moves a
pointer. Nothing is counted or freed one by one, and no index is checked here.
"""

from collections.abc import Sequence
from typing import Final

from plyground.native.halting import MUST_HALT
from plyground.native.memory import WORD_BYTES
from plyground.native.subset.context import Context
from plyground.native.subset.llvm import record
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

MAX_BYTES: Final = 256 << 20
FIRST_CHUNK_BYTES: Final = 32 << 10
_LATER_CHUNK_BYTES: Final = 96 << 10
# Steps of loops between two looks at whether the search has to end.
STEPS_PER_POLL: Final = 4096

# The next free byte, the end of its chunk, the latest chunk from `malloc`, and the bytes in those.
ARENA: Final = ("ptr", "ptr", "ptr", "i64")
# Items that are handed to the search: their address, their number, the room, and a block to free.
BUFFER: Final = ("ptr", "i64", "i64", "ptr")
# That block starts as Numba's do, with a count of references and five words that may be null.
_BLOCK_HEADER_BYTES: Final = 48
GROW_BUFFER: Final = "plyground_grow_buffer"

RUNTIME: Final = f"""
%Arena = type {{ {", ".join(ARENA)} }}
%Buffer = type {{ {", ".join(BUFFER)} }}

declare ptr @malloc(i64)
declare void @free(ptr)
declare i1 @{MUST_HALT}()

define internal ptr @allocate(ptr %arena, i64 %wanted) alwaysinline {{
  %padded = add i64 %wanted, 7
  %size = and i64 %padded, -8
  %top = load ptr, ptr %arena
  %end.at = getelementptr %Arena, ptr %arena, i32 0, i32 1
  %end = load ptr, ptr %end.at
  %from = ptrtoint ptr %top to i64
  %to = ptrtoint ptr %end to i64
  %room = sub i64 %to, %from
  %fits = icmp ule i64 %size, %room
  br i1 %fits, label %take, label %extend, !prof !{{!"branch_weights", i32 1000, i32 1}}
take:
  %next = getelementptr i8, ptr %top, i64 %size
  store ptr %next, ptr %arena
  %valid = icmp ne ptr %top, null
  call void @llvm.assume(i1 %valid)
  ret ptr %top
extend:
  %fresh = call ptr @add_chunk(ptr %arena, i64 %size)
  ret ptr %fresh
}}

define internal ptr @add_chunk(ptr %arena, i64 %size) noinline cold {{
  %old = load %Arena, ptr %arena
  %previous = extractvalue %Arena %old, 2
  %used = extractvalue %Arena %old, 3
  %length = add i64 %size, {_LATER_CHUNK_BYTES}
  %total = add i64 %used, %length
  %allowed = icmp ule i64 %total, {MAX_BYTES}
  br i1 %allowed, label %ask, label %fail
ask:
  %chunk = call ptr @malloc(i64 %length)
  %failed = icmp eq ptr %chunk, null
  br i1 %failed, label %fail, label %link
link:
  store ptr %previous, ptr %chunk
  %start = getelementptr i64, ptr %chunk, i32 1
  %top = getelementptr i8, ptr %start, i64 %size
  %end = getelementptr i8, ptr %chunk, i64 %length
  %new.0 = insertvalue %Arena %old, ptr %top, 0
  %new.1 = insertvalue %Arena %new.0, ptr %end, 1
  %new.2 = insertvalue %Arena %new.1, ptr %chunk, 2
  %new = insertvalue %Arena %new.2, i64 %total, 3
  store %Arena %new, ptr %arena
  ret ptr %start
fail:
  ret ptr null
}}

define internal void @free_chunks(ptr %arena, ptr %kept) alwaysinline {{
start:
  %latest.at = getelementptr %Arena, ptr %arena, i32 0, i32 2
  %latest = load ptr, ptr %latest.at
  br label %test
test:
  %chunk = phi ptr [%latest, %start], [%previous, %release]
  %is_kept = icmp eq ptr %chunk, %kept
  br i1 %is_kept, label %done, label %release, !prof !{{!"branch_weights", i32 1000, i32 1}}
release:
  %previous = load ptr, ptr %chunk
  call void @free(ptr %chunk)
  br label %test
done:
  ret void
}}

define weak_odr i1 @{GROW_BUFFER}(ptr %buffer, i64 %count, i64 %item_bytes) noinline cold {{
  %old = load %Buffer, ptr %buffer
  %used = mul i64 %count, %item_bytes
  %room = mul i64 %count, 4
  %size = mul i64 %used, 4
  %allowed = icmp ule i64 %size, {MAX_BYTES}
  br i1 %allowed, label %ask, label %fail
ask:
  %length = add i64 %size, {_BLOCK_HEADER_BYTES}
  %block = call ptr @malloc(i64 %length)
  %failed = icmp eq ptr %block, null
  br i1 %failed, label %fail, label %move
move:
  store [{_BLOCK_HEADER_BYTES} x i8] zeroinitializer, ptr %block
  store i64 1, ptr %block
  %items = getelementptr i8, ptr %block, i64 {_BLOCK_HEADER_BYTES}
  %old.items = extractvalue %Buffer %old, 0
  %old.block = extractvalue %Buffer %old, 3
  call void @llvm.memcpy.p0.p0.i64(ptr %items, ptr %old.items, i64 %used, i1 false)
  call void @free(ptr %old.block)
  %new.0 = insertvalue %Buffer %old, ptr %items, 0
  %new.1 = insertvalue %Buffer %new.0, i64 %room, 2
  %new = insertvalue %Buffer %new.1, ptr %block, 3
  store %Buffer %new, ptr %buffer
  ret i1 true
fail:
  ret i1 false
}}
"""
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
