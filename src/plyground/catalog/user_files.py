"""Loads a user's Python file. Only the command line and the library may name one."""

import hashlib
import re
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, Final

from plyground.catalog.user_imports import current_sources, importing_from
from plyground.game.errors import InputError, listed, quoted

_MODULE_PREFIX: Final = "user_file_"
_MODULE_NAME_DIGITS: Final = 16
_PARAMETERS: Final = re.compile(r"(\.py(?::\w+)?)\s*,(?=[\s\w]*(?:[=,]|$))", re.IGNORECASE)
_IS_A_PROGRAM: Final = (
    'exits or asks for input as it is loaded; put that under `if __name__ == "__main__":`'
)

_imported: dict[str, set[bytes]] = {}  # by module: the text of those beside it when it was run
_loading = threading.RLock()


def names_a_file(name: str) -> bool:
    """Whether this is `path.py` or `path.py:name`, with or without parameters."""
    name = split_parameters(name)[0].lower()
    return name.endswith(".py") or ".py:" in name


def split_parameters(reference: str) -> tuple[str, str]:
    """What stands before the parameters of `path.py:name,goal=30`, and those."""
    found = _PARAMETERS.search(reference)
    return (reference[: found.end(1)], reference[found.end() :]) if found else (reference, "")


def is_user_file(module_name: str) -> bool:
    """Whether `load_module` made the module."""
    return module_name.startswith(_MODULE_PREFIX)


def split_reference(reference: str) -> tuple[Path, str | None]:
    """The file of `path.py:name`, and the name if there is one."""
    if reference.lower().endswith(".py"):
        return Path(reference).expanduser(), None
    path, _, name = reference.rpartition(":")
    return Path(path).expanduser(), name


def load_module(path: Path) -> ModuleType:
    """Run the file once for each content that it and the modules beside it have."""
    try:
        source = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}") from error
    path = path.resolve()
    digest = hashlib.sha256(bytes(path) + source).hexdigest()[:_MODULE_NAME_DIGITS]
    name = _MODULE_PREFIX + digest
    with _loading:
        neighbours = current_sources(path.parent)
        if name not in sys.modules or not set(neighbours) >= _imported.get(name, set()):
            module = sys.modules[name] = ModuleType(name)
            module.__file__ = str(path)
            try:
                with importing_from(path.parent):
                    exec(compile(source, path, "exec", dont_inherit=True), vars(module))
            except BaseException as error:
                del sys.modules[name]
                if isinstance(error, SystemExit | EOFError):
                    raise InputError(f"{path} {_IS_A_PROGRAM}") from error
                raise
            _imported[name] = set(current_sources(path.parent))
        return sys.modules[name]


def load_function(reference: str) -> Callable[..., Any]:
    """The function that `path.py:name` names."""
    path, name = split_reference(reference)
    module = load_module(path)
    function: object = getattr(module, name or "", None)
    if callable(function):
        return function
    own = [
        key
        for key, value in vars(module).items()
        if callable(value) and getattr(value, "__module__", None) == module.__name__
    ]
    problem = f"has no function {quoted(name)}" if name else "needs a function's name after a colon"
    raise InputError(f"{path} {problem}; it defines {listed(own) or 'none'}")
