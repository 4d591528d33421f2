"""Links a function with all that it calls, optimises the whole, and assembles it."""

import ctypes
import re
import warnings
from collections.abc import Callable, Container, Hashable
from typing import Any, Final

import llvmlite.binding as llvm
from numba.core.codegen import RuntimeLinker
from numba.core.compiler_lock import global_compiler_lock
from numba.core.errors import NumbaWarning
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

import plyground.native.compiler.action_codes
import plyground.native.compiler.intrinsics
import plyground.native.compiler.methods
import plyground.native.compiler.vectors
import plyground.native.compiler.wide  # noqa: F401
from plyground.native import halting
from plyground.native.action_codes import ONE_KIND
from plyground.native.compiler.entry import lower_entry
from plyground.native.compiler.jit import jitted, start_program
from plyground.native.compiler.lowering import Unlinked, compiling_ours
from plyground.native.equality import OWN_EQUALITY
from plyground.native.errors import FIELD_CHANGES, NotCompilableError
from plyground.native.machine import ENTRY, ObjectCode, target_machine
from plyground.native.subset.memory import GROW_BUFFER

_COLOUR: Final = re.compile(r"\x1b\[[0-9;]*m")
_PREAMBLE: Final = ("Failed in nopython", "- Resolution failure", "During:")
_LONGEST_REASON: Final = 160
_OWN_REASONS: Final = (FIELD_CHANGES, ONE_KIND, OWN_EQUALITY)
# Numba gives this prefix to an address in the running process, which no cache can keep.
_PROCESS_ADDRESS: Final = "numba.dynamic.globals"
# Compiled code runs without the interpreter's lock, and must never call it.
_INTERPRETER: Final = ("Py", "_Py", "numba_gil")
# Reference counts, linked in place of Numba's runtime. Nothing that compiled code allocates reaches
# Python or another thread, so they need not be atomic, and a warm start need not import Numba.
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


def compile_function(function: Callable[..., int], shape: Hashable) -> ObjectCode:
    """Object code for the function on arguments of one shape."""
    with global_compiler_lock:
        module, machine = link_program(function, shape), target_machine()
        if any(each.name == halting.MUST_HALT for each in module.functions):
            module.link_in(llvm.parse_assembly(halting.DEFINITION))
        optimise(module, machine)
        uses_runtime = needs_runtime(module, provided=halting.symbols())
        return ObjectCode(machine.emit_object(module), uses_runtime)


def link_program(function: Callable[..., int], shape: Hashable) -> Any:
    """The function and all that it calls, as one LLVM module that is not yet optimised."""
    with compiling_ours(), warnings.catch_warnings():
        warnings.simplefilter("ignore", NumbaWarning)
        try:
            start_program(function, shape)
            lowered = lower_entry(function, shape, jitted)
        except NotCompilableError:
            raise
        # On code that it does not support, Numba raises errors of every kind.
        except Exception as error:
            raise NotCompilableError(_reason(error)) from error
        return _link(lowered.library, lowered.fndesc.llvm_func_name)


def _reason(error: Exception) -> str:
    """A user's function is in the subset by now, but its result may be of no use to the search."""
    text = _COLOUR.sub("", str(error))
    if ours := [reason for reason in _OWN_REASONS if reason in text]:
        return ours[0]
    lines = map(str.strip, text.splitlines())
    reason = next((line for line in lines if line and not line.startswith(_PREAMBLE)), repr(error))
    return (
        f"the search does not compile with what these methods return ({reason[:_LONGEST_REASON]})"
    )


def start_runtime() -> None:
    """Make Numba's helpers, such as its allocator, known to LLVM's loader."""
    with global_compiler_lock:
        cpu_target.target_context.refresh()


def _link(root: Any, entry_name: str) -> Any:
    module = llvm.parse_assembly("")
    libraries = [root]
    for library in libraries:
        if isinstance(library, Unlinked):
            libraries += [
                callee
                for callee in dict.fromkeys(library._linking_libraries)
                if callee not in libraries and callee is not rtsys.library
            ]
        module.link_in(_weak_copy(library))
    module.link_in(_recursion_pointers(module))
    module.link_in(_allocator_for(module))
    for symbol in (*module.functions, *module.global_variables):
        if symbol.name == entry_name:
            symbol.name, symbol.linkage = ENTRY, "external"
        elif not (symbol.is_declaration or symbol.name.startswith(_PROCESS_ADDRESS)):
            symbol.linkage = "internal"
    return module


def _weak_copy(library: Any) -> Any:
    """A library's code, linkable beside another copy of the same helper."""
    copy = library._final_module.clone()
    for function in copy.functions:
        if not function.is_declaration and function.linkage != llvm.Linkage.internal:
            function.linkage = "weak_odr"
            if isinstance(library, Unlinked) and function.name != GROW_BUFFER:
                function.add_function_attribute(
                    "noinline" if library.is_outlined else "alwaysinline"
                )
    return copy


def _recursion_pointers(module: Any) -> Any:
    """Numba makes a mutually recursive call through a pointer that it fills in when loading."""
    lines = []
    for pointer in module.global_variables:
        if pointer.name.startswith(RuntimeLinker.PREFIX):
            callee = pointer.name.removeprefix(RuntimeLinker.PREFIX)
            if callee not in {function.name for function in module.functions}:
                raise NotCompilableError("a recursive function changes the types of its arguments")
            lines += [
                f'@"{pointer.name}" = constant ptr @"{callee}"',
                f'declare void @"{callee}"()',
            ]
    return llvm.parse_assembly("\n".join(lines))


def optimise(module: Any, machine: Any) -> None:
    """Run all of LLVM's passes for the machine."""
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    builder = llvm.create_pass_builder(machine, options)
    builder.getModulePassManager().run(module, builder)
    if any(data.name.startswith(_PROCESS_ADDRESS) for data in module.global_variables):
        raise NotCompilableError("a global is too large to build in; pass it in an evaluator")


def needs_runtime(module: Any, provided: Container[str] = ()) -> bool:
    """Whether the code calls more than the C library. LLVM would abort on a missing symbol."""
    process = ctypes.CDLL(None)
    if any(function.name.startswith(_INTERPRETER) for function in module.functions):
        raise NotCompilableError("the code needs the Python interpreter")
    outside = [
        symbol.name
        for symbol in (*module.functions, *module.global_variables)
        if symbol.is_declaration
        and not symbol.name.startswith("llvm.")
        and symbol.name not in provided
        and not hasattr(process, symbol.name)
    ]
    for name in outside:
        if not llvm.address_of_symbol(name):
            raise NotCompilableError(f"the code needs {name}, which cannot be linked")
    return bool(outside)


def _allocator_for(module: Any) -> Any:
    """The reference counting to link in. Code that makes arrays keeps Numba's allocator."""
    missing = {function.name for function in module.functions if function.is_declaration}
    if {name for name in missing if name.startswith("NRT_")} - {"NRT_incref", "NRT_decref"}:
        return llvm.parse_assembly(_COUNTING + _NUMBAS_MEMORY)
    has_buffers = any(function.name == GROW_BUFFER for function in module.functions)
    return llvm.parse_assembly(_COUNTING + _BUFFERS if has_buffers else _NO_COUNTING)
