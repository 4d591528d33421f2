"""Finds the kernels that some work needs, by doing it as plain Python, and compiles them."""

import functools
import os
import sys
from collections.abc import Callable, Hashable
from pathlib import Path

from plyground.native import cache, kernel
from plyground.native.errors import NotCompilableError
from plyground.native.fingerprint import fingerprint
from plyground.native.wasm import CODE_SUFFIX, ERROR_SUFFIX, kernel_name

_wanted: dict[str, tuple[Callable[..., int], Hashable]] = {}


def dedicate_process() -> None:
    """From now on this process compiles only to WebAssembly. It must not have imported Numba."""
    assert "numba" not in sys.modules
    # Numba would optimise its own helpers first, and so build 64-bit pointers into their offsets.
    os.environ["NUMBA_OPT"] = "0"
    kernel.take_code_from(_record_request)


def _record_request(function: Callable[..., int], shape: Hashable) -> None:
    _wanted[kernel_name(function, shape)] = (function, shape)


def wanted_kernels() -> list[str]:
    """The names of the kernels that this process has asked for."""
    return list(_wanted)


def build(name: str) -> tuple[str, bytes]:
    """The file name and the content for one of `wanted_kernels`."""
    function, shape = _wanted[name]

    def compile_it() -> bytes:
        from plyground.native.wasm.target import compile_function

        return compile_function(function, shape)

    try:
        key = fingerprint(_toolchain(), function, shape)
        return name + CODE_SUFFIX, cache.read_or_compile(key, compile_it)
    except NotCompilableError as error:
        return name + ERROR_SUFFIX, str(error).encode(errors="replace")


@functools.cache
def _toolchain() -> str:
    sources = (Path(__file__).with_name(name).read_bytes() for name in ("target.py", "tuning.py"))
    return fingerprint(kernel.toolchain(), *sources)
