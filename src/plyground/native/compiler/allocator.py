"""Reference counts, linked in place of Numba's runtime.

Nothing that compiled code allocates reaches Python or another thread. So the counts need not be
atomic, all of this can be inlined, and a warm start need not import Numba.
"""

from typing import Any, Final

import llvmlite.binding as llvm

from plyground.native.subset.runtime import GROW_BUFFER

# A block starts as Numba's does: count, destructor, destructor of the items, data, capacity.
_COUNTING: Final = """
%block = type { i64, ptr, ptr, ptr, i64 }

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

# All that is counted then is a buffer of a user's items that has outgrown the stack.
_BUFFERS: Final = """
declare void @free(ptr)

define void @NRT_MemInfo_call_dtor(ptr %block) {
  call void @free(ptr %block)
  ret void
}
"""


def allocator_for(module: Any) -> Any:
    """What to link into the module. One that makes arrays or lists keeps Numba's allocator."""
    missing = {function.name for function in module.functions if function.is_declaration}
    if {name for name in missing if name.startswith("NRT_")} - {"NRT_incref", "NRT_decref"}:
        return llvm.parse_assembly(_COUNTING + _NUMBAS_MEMORY)
    has_buffers = any(function.name == GROW_BUFFER for function in module.functions)
    return llvm.parse_assembly(_COUNTING + _BUFFERS if has_buffers else _NO_COUNTING)
