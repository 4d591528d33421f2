"""Bundles a job with its source files, for a machine that has Plyground but none of the user's."""

import importlib.abc
import importlib.util
import io
import linecache
import pickle
import sys
import tokenize
from collections.abc import Iterable, Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from importlib.metadata import version
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from plyground.game.contract import is_game
from plyground.game.errors import is_users_file
from plyground.jobs.errors import JobError
from plyground.native.source import is_users
from plyground.search import trained


class SourceFile(NamedTuple):
    """One of the user's modules."""

    path: str
    text: str
    is_package: bool


class Bundle(NamedTuple):
    """A pickled value, with the source of the user's modules that it needs."""

    content: bytes  # the value, and then the trained weights that its games use
    sources: dict[str, SourceFile]
    version: str  # of Plyground


def pack(value: object) -> Bundle:
    """Pickle the value. A script's or a notebook's functions go by value, and files as text."""
    import cloudpickle  # type: ignore[import-untyped]

    sources: dict[str, SourceFile] = {}
    weights: dict[type, dict[Path, bytes]] = {}

    class Packer(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, part: object) -> Any:
            _gather(part, sources)
            # Even if there are none, so that no worker plays with weights of its own.
            if isinstance(part, type) and is_game(part) and is_users(part.__module__):
                weights[part] = trained.files_for(part)
            # cloudpickle would send its bytes, and forget what numbers they are.
            if isinstance(part, memoryview):
                return _view, (bytearray(part), part.format, part.readonly)
            return super().reducer_override(part)

    try:
        packer = Packer(content := io.BytesIO())
        packer.dump(value)
        packer.dump(dict(weights))
    except (pickle.PicklingError, TypeError) as error:
        raise JobError(f"this job cannot be sent to a cluster: {error}") from error
    return Bundle(content.getvalue(), sources, version("plyground"))


def unpack(bundle: Bundle) -> Any:
    """Unpickle the value. Its modules replace any of the same names, so use a new process."""
    if (own := version("plyground")) != bundle.version:
        raise JobError(f"a worker of the cluster has Plyground {own}, and not {bundle.version}")
    for name in bundle.sources:
        sys.modules.pop(name, None)
    sys.meta_path.insert(0, _Importer(bundle.sources))
    reader = pickle.Unpickler(io.BytesIO(bundle.content))
    value = reader.load()
    for rules, files in reader.load().items():
        trained.hold(rules, files)
    return value


def sources_of(values: Iterable[object]) -> dict[str, SourceFile]:
    """The user's modules that these functions, classes and objects need, tuples' items included."""
    sources: dict[str, SourceFile] = {}
    for value in (waiting := list(values)):
        _gather(value, sources)
        _gather(type(value), sources)
        if isinstance(value, tuple):
            waiting.extend(value)
    return sources


def _view(content: bytearray, kind: Any, is_readonly: bool) -> Any:
    view = memoryview(content).cast(kind)
    return view.toreadonly() if is_readonly else view


def _gather(part: object, sources: dict[str, SourceFile]) -> None:
    if isinstance(part, FunctionType | type):
        part = sys.modules.get(part.__module__)
    if not isinstance(part, ModuleType) or (name := part.__name__) in (*sources, "__main__"):
        return
    path = str(vars(part).get("__file__"))
    if path.endswith(".py") and is_users_file(name, Path(path)):
        sources[name] = _source(Path(path))
        for other in _dependencies(part, Path(path).parent):
            _gather(other, sources)
        # A package may import more of its modules later, within functions.
        for file in Path(path).parent.rglob("*.py") if sources[name].is_package else ():
            inner = file.relative_to(Path(path).parent).with_suffix("").parts
            sources.setdefault(".".join((name, *inner)).removesuffix(".__init__"), _source(file))


def _source(path: Path) -> SourceFile:
    with tokenize.open(path) as file:
        return SourceFile(str(path), file.read(), path.stem == "__init__")


def _dependencies(module: ModuleType, folder: Path) -> Iterator[object]:
    """What a module may need: its globals, its package, and files beside it that it names."""
    yield from list(vars(module).values())
    yield sys.modules.get(module.__name__.rpartition(".")[0])
    # `from weights import TABLE` leaves no trace of its module in the globals.
    text = Path(str(module.__file__)).read_bytes()
    for name, other in list(sys.modules.items()):
        path = getattr(other, "__dict__", {}).get("__file__")
        if path and Path(path).is_relative_to(folder) and name.rpartition(".")[2].encode() in text:
            yield other


class _Importer(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self, sources: dict[str, SourceFile]) -> None:
        self._sources = sources

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        if (source := self._sources.get(name)) is not None:
            return importlib.util.spec_from_loader(name, self, is_package=source.is_package)
        # A folder with no `__init__.py` is a package too, but has no file to send.
        is_folder = any(other.startswith(f"{name}.") for other in self._sources)
        if is_folder and PathFinder.find_spec(name, path) is None:
            return ModuleSpec(name, None, is_package=True)
        return None

    def exec_module(self, module: ModuleType) -> None:
        path, text, _ = self._sources[module.__name__]
        module.__file__ = path
        # The compiler reads a function's source, and finds it here.
        linecache.cache[path] = (len(text), None, text.splitlines(keepends=True), path)
        exec(compile(text, path, "exec", dont_inherit=True), vars(module))
