"""Reference counts and memory for lists, linked in place of Numba's runtime.

Nothing that compiled code allocates reaches Python or another thread. So the counts need not be
atomic, all of this can be inlined, and a warm start need not import Numba.
"""

from typing import Any, Final

import llvmlite.binding as llvm

# A block starts as Numba's does: count, destructor, destructor of the items, data, capacity.
_COUNTING: Final = """
%block = type { i64, ptr, ptr, ptr, i64, [48 x i64] }

define ptr @NRT_MemInfo_data_fast(ptr %block) alwaysinline {
  %data = getelementptr %block, ptr %block, i32 0, i32 3
  %result = load ptr, ptr %data
  ret ptr %result
}

define void @NRT_incref(ptr %block) alwaysinline {
  %unowned = icmp eq ptr %block, null
  br i1 %unowned, label %done, label %count
count:
  %old = load i64, ptr %block
  %new = add i64 %old, 1
  store i64 %new, ptr %block
  br label %done
done:
  ret void
}

define void @NRT_decref(ptr %block) alwaysinline {
  %unowned = icmp eq ptr %block, null
  br i1 %unowned, label %done, label %count
count:
  %old = load i64, ptr %block
  %new = sub i64 %old, 1
  store i64 %new, ptr %block
  %last = icmp eq i64 %new, 0
  br i1 %last, label %release, label %done
release:
  call void @NRT_MemInfo_call_dtor(ptr %block)
  br label %done
done:
  ret void
}
"""

# A program that allocates nothing has nothing to count: Python owns the arrays that it passes.
_NO_COUNTING: Final = """
define void @NRT_incref(ptr %block) alwaysinline { ret void }
define void @NRT_decref(ptr %block) alwaysinline { ret void }
"""

_NUMBAS_MEMORY: Final = "declare void @NRT_MemInfo_call_dtor(ptr)"

# A short list lies in its own block, and so costs one allocation however it grew.
_LIST_MEMORY: Final = """
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define ptr @NRT_MemInfo_new_varsize_dtor(i64 %size, ptr %destructor) {
  %block = call ptr @malloc(i64 ptrtoint (ptr getelementptr (%block, ptr null, i32 1) to i64))
  %failed = icmp eq ptr %block, null
  br i1 %failed, label %fail, label %fill
fill:
  %room = getelementptr %block, ptr %block, i32 0, i32 5
  %head.0 = insertvalue { i64, ptr, ptr, ptr, i64 }
      { i64 1, ptr null, ptr null, ptr null, i64 384 }, ptr %destructor, 2
  %head = insertvalue { i64, ptr, ptr, ptr, i64 } %head.0, ptr %room, 3
  store { i64, ptr, ptr, ptr, i64 } %head, ptr %block
  %data = call ptr @NRT_MemInfo_varsize_realloc(ptr %block, i64 %size)
  %no_data = icmp eq ptr %data, null
  br i1 %no_data, label %fail, label %done
done:
  ret ptr %block
fail:
  call void @free(ptr %block)
  ret ptr null
}

define ptr @NRT_MemInfo_varsize_realloc(ptr %block, i64 %size) {
  %data.at = getelementptr %block, ptr %block, i32 0, i32 3
  %capacity.at = getelementptr %block, ptr %block, i32 0, i32 4
  %data = load ptr, ptr %data.at
  %capacity = load i64, ptr %capacity.at
  %fits = icmp ule i64 %size, %capacity
  br i1 %fits, label %keep, label %grow
keep:
  ret ptr %data
grow:
  %larger = call ptr @malloc(i64 %size)
  %failed = icmp eq ptr %larger, null
  br i1 %failed, label %done, label %move
move:
  call void @llvm.memcpy.p0.p0.i64(ptr %larger, ptr %data, i64 %capacity, i1 false)
  call void @free_outside(ptr %block, ptr %data)
  store ptr %larger, ptr %data.at
  store i64 %size, ptr %capacity.at
  br label %done
done:
  ret ptr %larger
}

define void @NRT_MemInfo_call_dtor(ptr %block) noinline {
  %destructor.at = getelementptr %block, ptr %block, i32 0, i32 2
  %destructor = load ptr, ptr %destructor.at
  %data = call ptr @NRT_MemInfo_data_fast(ptr %block)
  call void %destructor(ptr %data)
  call void @free_outside(ptr %block, ptr %data)
  call void @free(ptr %block)
  ret void
}

define internal void @free_outside(ptr %block, ptr %data) {
  %room = getelementptr %block, ptr %block, i32 0, i32 5
  %inside = icmp eq ptr %data, %room
  br i1 %inside, label %done, label %release
release:
  call void @free(ptr %data)
  br label %done
done:
  ret void
}
"""


def allocator_for(module: Any) -> Any:
    """What to link into the module. One that makes arrays or sets keeps Numba's allocator."""
    own = llvm.parse_assembly(_COUNTING + _LIST_MEMORY)
    missing = {function.name for function in module.functions if function.is_declaration}
    if {name for name in missing if name.startswith("NRT_")} <= {"NRT_incref", "NRT_decref"}:
        return llvm.parse_assembly(_NO_COUNTING)
    missing -= {function.name for function in own.functions}
    if any(name.startswith("NRT_") for name in missing):
        return llvm.parse_assembly(_COUNTING + _NUMBAS_MEMORY)
    return own
