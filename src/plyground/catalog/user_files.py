"""Imports a user's Python file or package, afresh after each edit.

Only the command line and the library may name one, never a request or a saved game.
"""

import contextlib
import hashlib
import importlib
import os
import re
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, Final

from plyground.game.errors import InputError, listed, quoted

_PACKAGE_FILE: Final = "__init__.py"
_MODULE_PREFIX: Final = "user_file_"
_MODULE_NAME_DIGITS: Final = 16
_PARAMETERS: Final = re.compile(r"(\.py(?::\w+)?)\s*,(?=[\s\w]*(?:[=,]|$))", re.IGNORECASE)
_PACKAGE_PARAMETERS: Final = re.compile(r"([^,]*?)\s*,(\s*\w+\s*=.*)", re.DOTALL)
_FILE_AND_NAME: Final = re.compile(r"(.*\.py):(.*)", re.IGNORECASE | re.DOTALL)
_IS_A_PROGRAM: Final = (
    'exits or asks for input as it is loaded; put that under `if __name__ == "__main__":`'
)

_imported: dict[str, set[bytes]] = {}  # by module: the text of those beside it when it was run
_sources: dict[str, tuple[Path, bytes]] = {}  # of those, by name, as they were when imported
_folders: list[str] = []  # that were added to `sys.path`
_loading = threading.RLock()


def is_package(folder: Path) -> bool:
    """Whether the folder is one game of several files."""
    return os.path.isfile(folder / _PACKAGE_FILE)  # noqa: PTH113 - it raises for no name


def names_a_file(name: str) -> bool:
    """Whether this is `path.py` or `./package`, with or without `:name` and parameters."""
    name = split_parameters(name)[0]
    return name.lower().endswith(".py") or ".py:" in name.lower() or _package_in(name) is not None


def split_parameters(reference: str) -> tuple[str, str]:
    """The reference without the parameters of `path.py:name,goal=30`, and those."""
    if found := _PARAMETERS.search(reference):
        return reference[: found.end(1)], reference[found.end() :]
    found = _PACKAGE_PARAMETERS.fullmatch(reference)
    return (found[1], found[2]) if found and _package_in(found[1]) else (reference, "")


def _package_in(reference: str) -> Path | None:
    """The folder of `./package:name`. Without a slash, the name could be a shipped game's."""
    folder = reference.partition(":")[0]
    path = Path(os.path.expanduser(folder))  # noqa: PTH111 - it raises for no name
    return path if os.sep in folder and is_package(path) else None


def is_user_file(module_name: str) -> bool:
    """Whether `load_module` made the module."""
    return module_name.startswith(_MODULE_PREFIX)


def split_reference(reference: str) -> tuple[Path, str | None]:
    """The file or the folder of `path:name`, and the name if there is one."""
    if reference.lower().endswith(".py"):
        return Path(reference).expanduser(), None
    if found := _FILE_AND_NAME.fullmatch(reference):
        return Path(found[1]).expanduser(), found[2]
    path, colon, name = reference.partition(":")
    return Path(path).expanduser(), name if colon else None


def load_module(path: Path) -> ModuleType:
    """Run the file or the package, once for each content that it and its imports have."""
    file = path / _PACKAGE_FILE if is_package(path) else path
    try:
        source = file.read_bytes()
        file = file.resolve()
        folder, has_modules = file.parent, file.name == _PACKAGE_FILE
        modules = sorted(folder.rglob("*.py")) if has_modules else []
        content = b"\0".join([bytes(file) + source, *map(Path.read_bytes, modules)])
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}") from error
    name = _MODULE_PREFIX + hashlib.sha256(content).hexdigest()[:_MODULE_NAME_DIGITS]
    with _loading:
        neighbours = _current_sources(folder)
        if name not in sys.modules or not set(neighbours) >= _imported.get(name, set()):
            module = sys.modules[name] = ModuleType(name)
            module.__file__ = str(file)
            try:
                with _as_package(module, folder) if has_modules else _importing_from(folder):
                    exec(compile(source, file, "exec", dont_inherit=True), vars(module))
            except BaseException as error:
                for each in [each for each in sys.modules if each.partition(".")[0] == name]:
                    del sys.modules[each]
                if isinstance(error, SystemExit | EOFError):
                    raise InputError(f"{path} {_IS_A_PROGRAM}") from error
                raise
            _imported[name] = set(_current_sources(folder))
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


class _FreshLoader(SourceFileLoader):
    """A loader without the bytecode cache, which misses an edit within the same second."""

    def get_code(self, fullname: str) -> CodeType:
        source = self.get_data(self.path)
        if not is_user_file(fullname):
            _sources[fullname] = (Path(self.path).resolve(), source)
        return compile(source, self.path, "exec", dont_inherit=True)


class _Finder:
    """Gives `_FreshLoader` to the modules in a folder, or with no folder to users' packages."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if self._folder or is_user_file(name) else None
        if not (spec and spec.origin and type(spec.loader) is SourceFileLoader):
            return None
        if self._folder and not _lies_beside(name, Path(spec.origin).resolve(), self._folder):
            return None
        spec.loader = _FreshLoader(name, spec.origin)
        return spec


_PACKAGE_FINDER: Final = _Finder(None)


@contextlib.contextmanager
def _as_package(module: ModuleType, folder: Path) -> Iterator[None]:
    """Let the module import from its folder. The finder stays, for imports within functions."""
    module.__path__, module.__package__ = [str(folder)], module.__name__
    importlib.invalidate_caches()
    if _PACKAGE_FINDER not in sys.meta_path:
        sys.meta_path.insert(sys.meta_path.index(PathFinder), _PACKAGE_FINDER)
    yield


def _current_sources(folder: Path) -> list[bytes]:
    """The text of the modules imported from the folder, after forgetting any that are stale."""
    if any(_is_stale(name, folder) for name in _sources):
        # A module that is unchanged may hold values from one that is not.
        for name in _sources:
            sys.modules.pop(name, None)
        _sources.clear()
    return [source for path, source in _sources.values() if path.is_relative_to(folder)]


@contextlib.contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Let imports find the folder's modules: after installed ones, and before another game's."""
    if str(folder) in _folders or str(folder) not in sys.path:
        _folders[:] = [str(folder), *(each for each in _folders if each != str(folder))]
        sys.path[:] = [*(each for each in sys.path if each not in _folders), *_folders]
    importlib.invalidate_caches()
    sys.meta_path.insert(sys.meta_path.index(PathFinder), finder := _Finder(folder))
    try:
        yield
    finally:
        sys.meta_path.remove(finder)


def _lies_beside(name: str, path: Path, folder: Path) -> bool:
    package = name.partition(".")[0]
    is_local = path == folder / f"{package}.py" or path.is_relative_to(folder / package)
    return is_local and package != __name__.partition(".")[0]


def _is_stale(name: str, folder: Path) -> bool:
    """Whether the module has been edited, or the folder has a module of its own by that name."""
    path, source = _sources[name]
    if not _lies_beside(name, path, folder):
        return PathFinder.find_spec(name.partition(".")[0], [str(folder)]) is not None
    try:
        return path.read_bytes() != source
    except OSError:
        return True
