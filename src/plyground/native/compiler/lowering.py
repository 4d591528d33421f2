"""Numba's pipeline, cut short once a function is LLVM code.

Left alone, Numba optimises and assembles each function again in every caller. We link the whole
program and do that once, which is several times quicker and makes recursion a direct call.
"""

import contextlib
import dis
from collections.abc import Iterator
from types import FunctionType, SimpleNamespace
from typing import Any

from numba.core import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.interpreter import Interpreter
from numba.core.registry import CPUDispatcher
from numba.cpython import numbers


class Unlinked(JITCodeLibrary):
    """One function's LLVM code as Numba wrote it."""

    codegen = SimpleNamespace(set_env=lambda name, environment: None)
    is_outlined = False

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """Numba assembles its own helpers, such as `list`, with all that their generator calls."""
        module = super()._get_module_for_linking().clone()
        for callee in dict.fromkeys(self._linking_libraries):
            module.link_in(callee._get_module_for_linking(), preserve=True)
        return module

    def get_pointer_to_function(self, name: str) -> int:
        return 0


class _Pipeline(Compiler):
    def compile_extra(self, function: FunctionType) -> Any:
        library = Unlinked(self.state.targetctx.codegen(), function.__qualname__)
        library.is_outlined = vars(function).get("outlined", False)
        self.state.library = library
        return super().compile_extra(function)


@contextlib.contextmanager
def compiling_ours() -> Iterator[None]:
    """Patch Numba within a block. Its lock keeps anyone else from compiling meanwhile."""
    with global_compiler_lock:
        usual = numbers._int_arith_flags, Interpreter._remove_unused_temporaries
        # Numba tells LLVM that signed arithmetic never overflows, which leaves `wrap` undefined.
        numbers._int_arith_flags = _no_flags
        Interpreter._remove_unused_temporaries = _merge_unless_copied
        try:
            yield
        finally:
            numbers._int_arith_flags, Interpreter._remove_unused_temporaries = usual


def is_compiling_ours() -> bool:
    """Whether our extensions of Numba apply now."""
    return numbers._int_arith_flags is _no_flags


def _no_flags(kind: Any) -> list[str]:
    return []


_merge_temporaries = Interpreter._remove_unused_temporaries


def _merge_unless_copied(interpreter: Any) -> None:
    """Numba drops a temporary once it is stored in a variable, though `:=` uses it again."""
    if not hasattr(interpreter, "has_walrus"):
        names = (step.opname for step in dis.get_instructions(interpreter.func_id.code))
        interpreter.has_walrus = "COPY STORE_" in " ".join(names)
    if not interpreter.has_walrus:
        _merge_temporaries(interpreter)


class Lowered(CPUDispatcher):
    """A function that other lowered functions can call. Python cannot."""

    def __init__(self, function: FunctionType) -> None:
        options = {
            "nopython": True,
            "boundscheck": True,
            "no_cpython_wrapper": True,
            "no_cfunc_wrapper": True,
        }
        super().__init__(function, targetoptions=options, pipeline_class=_Pipeline)

    # A constant argument would otherwise get a specialisation of its own, and recursion two.
    def get_call_template(self, args: Any, kws: Any) -> Any:
        return super().get_call_template(*_without_literals(args, kws))

    def fold_argument_types(self, args: Any, kws: Any) -> Any:
        return super().fold_argument_types(*_without_literals(args, kws))


def _without_literals(args: Any, kws: Any) -> tuple[Any, Any]:
    named = {name: types.unliteral(kind) for name, kind in dict(kws).items()}
    return tuple(map(types.unliteral, args)), named
