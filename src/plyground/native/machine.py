"""The target machine for this processor, and the loader for its object code."""

import ctypes
import functools
from typing import Any, Final, NamedTuple

import llvmlite.binding as llvm

from plyground.native import halting
from plyground.native.arguments import pack
from plyground.native.errors import RAISED, raise_error
from plyground.native.memory import WORD_BYTES

ENTRY: Final = "plyground_entry"

# Numba's convention: status = function(&result, &error, arguments).
_Entry = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p)


class ObjectCode(NamedTuple):
    """A self-contained compiled function."""

    content: bytes
    needs_runtime: bool  # whether it calls Numba's helpers, as lists and arrays do


@functools.cache
def processor() -> tuple[str, str, str]:
    """The triple, the model and the features."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    features = llvm.get_host_cpu_features().flatten()
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def target_machine() -> Any:
    """A code generator for this processor, with the relocations that Numba's own JIT uses."""
    triple, model, features = processor()
    relocation = "static" if triple.startswith("x86") else "default"
    return llvm.Target.from_triple(triple).create_target_machine(
        model, features, opt=3, reloc=relocation, codemodel="jitdefault", jit=True
    )


class LoadedCode:
    """Object code made callable. A call releases the interpreter's lock."""

    def __init__(self, code: ObjectCode) -> None:
        for name, address in halting.symbols().items():
            llvm.add_symbol(name, address)
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code.content))
        self._engine.finalize_object()
        self._entry = _Entry(self._engine.get_function_address(ENTRY))

    def __call__(self, words: list[int]) -> int:
        """Run on flattened arguments."""
        block = pack([0, 0, *words])
        address = block.buffer_info()[0]
        if self._entry(address, address + WORD_BYTES, address + 2 * WORD_BYTES) == RAISED:
            raise_error(block[1])
        return block[0]
