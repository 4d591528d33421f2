"""The modules that a user's file imports from beside it, which an edit must never leave stale."""

import contextlib
import importlib
import sys
from collections.abc import Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

_sources: dict[str, tuple[Path, bytes]] = {}  # by module name, as they were when imported
_folders: list[str] = []


class _FreshLoader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        # Python's own cache misses an edit of the same length within the same second.
        source = self.get_data(self.path)
        _sources[fullname] = (Path(self.path).resolve(), source)
        return compile(source, self.path, "exec", dont_inherit=True)


class _Finder:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        if not (spec and spec.origin and type(spec.loader) is SourceFileLoader):
            return None
        if not _lies_beside(name, Path(spec.origin).resolve(), self._folder):
            return None
        spec.loader = _FreshLoader(name, spec.origin)
        return spec


def current_sources(folder: Path) -> list[bytes]:
    """The text of the modules imported from the folder, after forgetting any that are stale."""
    if any(_is_stale(name, folder) for name in _sources):
        # A module that is unchanged may hold values from one that is not.
        for name in _sources:
            sys.modules.pop(name, None)
        _sources.clear()
    return [source for path, source in _sources.values() if path.is_relative_to(folder)]


@contextlib.contextmanager
def importing_from(folder: Path) -> Iterator[None]:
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
