"""`compiled`, which finds a function's machine code in memory or on disk, or compiles it."""

import contextlib
import functools
import importlib.util
import logging
import os
import sys
import threading
from collections.abc import Callable, Hashable, Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import Final

from plyground.native.arguments import RecordShape, code_in, flatten, shape_of
from plyground.native.errors import NotCompilableError
from plyground.native.fingerprint import fingerprint, users_fingerprint
from plyground.native.memory import CHECKS_BOUNDS
from plyground.native.source import is_users
from plyground.native.threads import IN_WEBASSEMBLY

Code = Callable[[list[int]], int]  # takes the words of the arguments
Source = Callable[[Callable[..., int], Hashable], Code | None]

_VERSION_FILES: Final = {"numba": "_version.py", "llvmlite": "_version.py", "numpy": "version.py"}

log = logging.getLogger(__name__)
_compiling = ContextVar("compiling", default=not os.environ.get("PLYGROUND_NO_COMPILE"))
_loaded: dict[Hashable, Code | str | None] = {}  # the code, or why there is none
_lock = threading.RLock()


@contextlib.contextmanager
def plain_python() -> Iterator[None]:
    """Run searches that start inside this block without compiling them, as for a debugger."""
    token = _compiling.set(False)
    try:
        yield
    finally:
        _compiling.reset(token)


def compiling_is_on() -> bool:
    """False inside `plain_python`, or where `PLYGROUND_NO_COMPILE` is set."""
    return _compiling.get()


class Kernel:
    """A compiled function. Arguments of another shape get code of their own."""

    def __init__(self, function: Callable[..., int], shape: Hashable) -> None:
        self._function, self._shape = function, shape
        self._code = _load(function, shape)
        self.code: Hashable = self._code or (function, shape)  # equal where the code is the same

    def __call__(self, *arguments: object) -> int:
        words: list[int] = []
        shape = flatten(arguments, words)
        code = self._code if shape == self._shape else _load(self._function, shape)
        return code(words) if code else self._function(*arguments)


def compiled(function: Callable[..., int], *examples: object) -> Kernel:
    """The function as machine code, ready for arguments like the examples.

    Whatever it calls is compiled with it. It returns an integer, and gives anything more through
    the memory that it is passed. Raises `NotCompilableError` if it has to run as plain Python. So
    does a call, where a user's integer outgrows a word or a field changes its length.
    """
    return Kernel(function, shape_of(examples))


def is_foreign(*values: object) -> bool:
    """Whether compiling for these values would take in code that is not Plyground's own."""
    return bool(_foreign_code(shape_of(values)))


def take_code_from(source: Source) -> None:
    """Ask the source for all code. Where it gives None, the function runs as plain Python."""
    global _source
    _source = source


def _load(function: Callable[..., int], shape: Hashable) -> Code | None:
    # A user may redefine a helper or a constant while the process runs, as in a notebook.
    foreign = _foreign_code(RecordShape(tuple, (function, shape)))
    key = (function, shape, foreign and users_fingerprint(*foreign))
    if key not in _loaded:
        with _lock:
            if key not in _loaded:
                try:
                    _loaded[key] = _source(function, shape)
                except NotCompilableError as error:
                    _loaded[key] = str(error)
    found = _loaded[key]
    if isinstance(found, str):
        raise NotCompilableError(found)
    return found


@functools.lru_cache(maxsize=256)
def _foreign_code(shape: Hashable) -> tuple[object, ...]:
    return tuple(part for part in code_in(shape) if is_users(part.__module__))


def _read_or_compile(function: Callable[..., int], shape: Hashable) -> Code:
    from plyground.native import cache
    from plyground.native.machine import LoadedCode, ObjectCode

    def compile_it() -> bytes:
        _announce()
        from plyground.native.compiler import compile_function

        code = compile_function(function, shape)
        return bytes([code.needs_runtime]) + code.content

    stored = cache.read_or_compile(fingerprint(toolchain(), function, shape), compile_it)
    code = ObjectCode(stored[1:], needs_runtime=bool(stored[0]))
    if code.needs_runtime:
        from plyground.native.compiler import start_runtime

        start_runtime()
    return LoadedCode(code)


def _read_webassembly(function: Callable[..., int], shape: Hashable) -> Code | None:
    from plyground.native.wasm.runtime import load

    return load(function, shape)


_source: Source = _read_webassembly if IN_WEBASSEMBLY else _read_or_compile


@functools.cache
def _announce() -> None:
    log.warning("Compiling for this machine. It takes some seconds, and is kept for next time.")


@functools.cache
def toolchain() -> str:
    """A digest of all else that shapes the machine code: versions, processor and this package."""
    from plyground.native.machine import processor

    here = Path(__file__).parent
    sources = sorted(
        [*here.glob("*.py"), *here.glob("compiler/*.py"), *here.glob("subset/**/*.py")]
    )
    for package, file in _VERSION_FILES.items():
        # Importing Numba to ask for its version would take longer than the rest of a warm start.
        spec = importlib.util.find_spec(package)
        assert spec is not None
        sources.append(Path(str(spec.origin)).with_name(file))
    texts = [path.read_text("utf-8") for path in sources]
    return fingerprint(sys.version, processor(), CHECKS_BOUNDS, texts)
