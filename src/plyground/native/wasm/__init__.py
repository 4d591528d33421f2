"""The same kernels as WebAssembly, and the names of their files.

`collecting`, `target` and `tuning` make them where Numba is. `runtime` and `kernels.js` run them in
Pyodide, which has no compiler and no threads.

A kernel's name is the same under every Python and in every folder. The cache's fingerprint reads
bytecode, which is neither. Names are enough here, because an app's kernels and its Python are made
together and never change apart.
"""

import hashlib
import sys
from collections.abc import Callable, Hashable
from pathlib import PurePath
from types import FunctionType
from typing import Final

from plyground.native.source import is_users

FOLDER: Final = "kernels"  # beside the package
CODE_SUFFIX: Final = ".wasm"
ERROR_SUFFIX: Final = ".txt"  # holds the reason why the function does not compile

_DIGITS: Final = 16


def kernel_name(function: Callable[..., int], shape: Hashable) -> str:
    """The name, without a suffix, of the function's code for arguments of the shape."""
    digest = hashlib.sha256(_described((function, shape)).encode()).hexdigest()
    return f"{function.__name__.strip('_<>')}-{digest[:_DIGITS]}"


def _described(value: object) -> str:
    if isinstance(value, tuple):
        return f"({','.join(map(_described, value))})"
    if isinstance(value, FunctionType):
        cells = tuple(cell.cell_contents for cell in value.__closure__ or ())
        enclosed = _described(tuple(each for each in cells if each is not value))
        return f"{_home(value.__module__)}:{value.__code__.co_firstlineno}{enclosed}"
    if isinstance(value, type):
        return f"{_home(value.__module__)}:{value.__qualname__}"
    return repr(value) if isinstance(value, int | float | str) else _described(type(value))


def _home(module_name: str) -> str:
    # The module of a user's file or package is named after the whole of its path.
    top, dot, inner = module_name.partition(".")
    file = getattr(sys.modules.get(top), "__file__", None)
    if not (file and is_users(module_name)):
        return module_name
    path = PurePath(file)
    return (path.parent.name if path.stem == "__init__" else path.stem) + dot + inner
