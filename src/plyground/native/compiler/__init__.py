"""Plain Python to object code. Numba lowers each function, and LLVM optimises them as one."""

from plyground.native.compiler.program import compile_function, start_runtime

__all__ = ["compile_function", "start_runtime"]
