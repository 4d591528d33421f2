"""The few functions that translated code calls: its arena, and the buffer for its items.

Lists and tuples live in an arena that lasts for one call from the search. It starts on the stack,
and making a list only moves a pointer. Nothing is counted or freed one by one.
"""

from typing import Final

from plyground.native.halting import MUST_HALT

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
