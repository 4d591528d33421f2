"""Compiles a kernel to a WebAssembly module that shares Pyodide's memory and C library."""

import errno
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, Final

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.cpu import CPUContext

from plyground.native.compiler import program
from plyground.native.compiler.jit import overload
from plyground.native.errors import RAISED, NotCompilableError
from plyground.native.halting import MUST_HALT
from plyground.native.machine import ENTRY
from plyground.native.threads import give_way
from plyground.native.wasm.tuning import tuned

_TRIPLE: Final = "wasm32-unknown-emscripten"
_FEATURES: Final = "+simd128,+bulk-memory,+nontrapping-fptoint"
_LINKER: Final = (sys.executable, "-m", "ziglang", "wasm-ld")
_LINKER_OPTIONS: Final = ("-shared", "--experimental-pic", "--allow-undefined", "--strip-all")
_EXPORT: Final = "run"
_HOST_FUNCTIONS: Final = ("plyground_must_wait", "plyground_wait", "plyground_is_overdue")
# A look at the clock costs a call to JavaScript, so only one in so many chances is taken.
_CHANCES_PER_LOOK: Final = 8

# Numba's calls take 64-bit sizes and a 64-bit `long`. These functions stand in between.
_C_CALL: Final = re.compile(r"@(malloc|clock_gettime)\(")
# Beside a 32-bit pointer in a structure, another lies at a multiple of 4 only.
_WORD_ALIGNED: Final = re.compile(
    r"^(  (?:\S+ = load|store) (?!atomic).*, align )8\b", re.MULTILINE
)

# A call's block holds the result, the error or null, 0 once the call has ended, and the arguments.
_GLUE: Final = f"""
@chances = internal global i32 0

declare i32 @{ENTRY}(ptr, ptr, ptr)
declare ptr @malloc(i32)
declare i32 @clock_gettime(i32, ptr)
declare i32 @plyground_must_wait()
declare void @plyground_wait()
declare i32 @plyground_is_overdue()

define void @{_EXPORT}(ptr %block) {{
  %error = getelementptr i64, ptr %block, i32 1
  %unfinished = getelementptr i64, ptr %block, i32 2
  %arguments = getelementptr i64, ptr %block, i32 3
  %status = call i32 @{ENTRY}(ptr %block, ptr %error, ptr %arguments)
  store i64 0, ptr %unfinished
  %raised = icmp eq i32 %status, {RAISED}
  br i1 %raised, label %done, label %clear
clear:
  store ptr null, ptr %error
  br label %done
done:
  ret void
}}

define void @plyground_give_way() {{
  %old = load i32, ptr @chances
  %new = add i32 %old, 1
  store i32 %new, ptr @chances
  %rest = urem i32 %new, {_CHANCES_PER_LOOK}
  %is_due = icmp eq i32 %rest, 0
  br i1 %is_due, label %look, label %done
look:
  %answer = call i32 @plyground_must_wait()
  %must_wait = icmp ne i32 %answer, 0
  br i1 %must_wait, label %wait, label %done
wait:
  call void @plyground_wait()
  br label %done
done:
  ret void
}}

define i1 @{MUST_HALT}() noinline {{
  call void @plyground_give_way()
  %answer = call i32 @plyground_is_overdue()
  %is_overdue = icmp ne i32 %answer, 0
  ret i1 %is_overdue
}}

define ptr @wide_malloc(i64 %wide) {{
  %limited = call i64 @llvm.umin.i64(i64 %wide, i64 u0xFFFFFFFF)
  %size = trunc i64 %limited to i32
  %block = call ptr @malloc(i32 %size)
  ret ptr %block
}}

define i32 @wide_clock_gettime(i32 %clock, ptr %moment) {{
  %status = call i32 @clock_gettime(i32 %clock, ptr %moment)
  %padding = getelementptr i32, ptr %moment, i32 3
  store i32 0, ptr %padding
  ret i32 %status
}}
"""


# Nothing calls these wrappers, but unoptimised they make Numba's helpers seem to need its runtime.
CPUContext.create_cfunc_wrapper = CPUContext.create_cpython_wrapper = lambda *_, **__: None


@overload(give_way)
def _give_way(typing: Any) -> Any:
    def generate(context: Any, builder: Any, *_: Any) -> Any:
        kind = ir.FunctionType(ir.VoidType(), [])
        builder.call(cgutils.get_or_insert_function(builder.module, kind, "plyground_give_way"), [])
        return context.get_dummy_value()

    return types.void(), generate


def compile_function(function: Callable[..., int], shape: Hashable) -> bytes:
    """The module for the function on arguments of one shape."""
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple(_TRIPLE).create_target_machine(
        features=_FEATURES, opt=3, reloc="pic", codemodel="default"
    )
    module = _retargeted(program.link_program(function, shape), machine)
    program.optimise(module, machine)
    if program.needs_runtime(module, provided=_HOST_FUNCTIONS):
        raise NotCompilableError("it needs Numba's runtime, as new arrays do")
    return _linked(machine.emit_object(_tuned(module, machine)))


def _retargeted(native: Any, machine: Any) -> Any:
    text = _WORD_ALIGNED.sub(r"\g<1>4", _C_CALL.sub(r"@wide_\1(", str(native)))
    module, layout = llvm.parse_assembly(text), str(machine.target_data)
    module.triple, module.data_layout = _TRIPLE, layout
    module.link_in(llvm.parse_assembly(f'target datalayout = "{layout}"\n{_GLUE}'))
    for symbol in (*module.functions, *module.global_variables):
        if not symbol.is_declaration and symbol.name != _EXPORT:
            symbol.linkage = "internal"
    return module


def _tuned(optimised: Any, machine: Any) -> Any:
    module = llvm.parse_assembly(tuned(str(optimised)))
    passes = llvm.create_new_module_pass_manager()
    passes.add_always_inliner_pass()
    passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))
    return module


def _linked(object_code: bytes) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        source, module = Path(folder, "kernel.o"), Path(folder, "kernel.wasm")
        source.write_bytes(object_code)
        command = [*_LINKER, *_LINKER_OPTIONS, f"--export={_EXPORT}", str(source), f"-o{module}"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            raise OSError(errno.EIO, f"the linker failed: {' '.join(done.stderr.split())}")
        return module.read_bytes()
