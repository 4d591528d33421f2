"""What goes into the engine's archives."""

import importlib.metadata
import json
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Final

import platformdirs
import sgfmill

import plyground
from plyground.catalog import ladders, user_files
from plyground.export import contents as contents_file
from plyground.export.contents import Contents
from plyground.export.finishing import RULES_FOLDER, Files, unzipped
from plyground.export.folder import files_in
from plyground.folders import data_folder
from plyground.native import wasm
from plyground.play.app import MemoryStore
from plyground.search.trained import files_for, weights_for

PACKAGE: Final = Path(plyground.__file__).parent

_NOT_FOR_A_DEVICE: Final = ("bench/", "cli/", "export/static/", "native/compiler/", "web/")
_NOT_FOR_RUNNING: Final = {"__pycache__", "tests", "testing", "f2py", "include", "_examples"}
_SUFFIXES_FOR_BUILDING: Final = {".pyi", ".pxd", ".a", ".js", ".mjs"}


def _runs(name: str) -> bool:
    path = PurePosixPath(name)
    return path.suffix not in _SUFFIXES_FOR_BUILDING and _NOT_FOR_RUNNING.isdisjoint(path.parts)


def _package(folder: Path, left_out: tuple[str, ...] = ()) -> Files:
    names = (name for name in files_in(folder) if _runs(name) and not name.startswith(left_out))
    return {f"{folder.name}/{name}": (folder / name).read_bytes() for name in names}


def dependencies(numpy_wheel: Path) -> Files:
    """The packages that Plyground imports on a device, with their licences."""
    numpy = {name: data for name, data in unzipped(numpy_wheel.read_bytes()).items() if _runs(name)}
    licences = {
        str(path): path.read_binary()
        for package in ("platformdirs", "sgfmill")
        for path in importlib.metadata.files(package) or ()
        if path.name in ("LICENSE", "METADATA")
    }
    for module in (platformdirs, sgfmill):
        numpy |= _package(Path(str(module.__file__)).parent)
    return numpy | licences


def application(contents: Contents, kernels: Files) -> Files:
    """Plyground with its kernels, and the user's games with their weights and calibrations."""
    files = _package(PACKAGE, _NOT_FOR_A_DEVICE)
    files |= {f"{wasm.FOLDER}/{name}": content for name, content in kernels.items()}
    references, homes = {}, dict[Path, str]()
    for game_type in contents.app(MemoryStore()).registry.own.values():
        path, _ = user_files.split_reference(user_files.split_parameters(game_type.reference)[0])
        path = (path.parent if path.name == "__init__.py" else path).resolve()
        home = homes.setdefault(path.parent, f"{RULES_FOLDER}/{len(homes)}")
        references[game_type.name] = f"{home}/{path.name}:{game_type.recorded_as}"
        for source in _files_of(path):
            files[f"{home}/{source.relative_to(path.parent).as_posix()}"] = source.read_bytes()
        for ladder in data_folder().glob(f"ladders/{ladders.key_of(game_type.start)}.*.json"):
            files[f"data/ladders/{ladder.name}"] = ladder.read_bytes()
    files |= {f"data/{name}": content for name, content in trained_files(contents).items()}
    return files | {contents_file.FILE_NAME: json.dumps([references, contents.shipped]).encode()}


def trained_files(contents: Contents) -> Files:
    """The weights that the user's games play with, and their ladders, as a data folder has them."""
    files = {}
    for game_type in contents.app(MemoryStore()).registry.own.values():
        if weights := weights_for(game_type.start):
            path = Path("weights", weights.path.name)
            files[path.as_posix()] = files_for(type(game_type.start))[weights.path]
            if ladder := ladders.file_for_weights(game_type.start):
                files[ladders.beside(path).as_posix()] = ladder.read_bytes()
    return files


def _files_of(rules: Path) -> Iterator[Path]:
    """All of a package, with its data, or else a file and the modules beside it that it imports."""
    if rules.is_dir():
        yield from (rules / name for name in files_in(rules) if _runs(name) and name[0] != ".")
        return
    yield rules
    # Another game's modules of the same names may have taken their place.
    user_files.load_module(rules)
    for name, module in list(sys.modules.items()):
        place = rules.parent.joinpath(*name.split("."))
        file = Path(getattr(module, "__file__", None) or "").resolve()
        if file in (place.parent / f"{place.name}.py", place / "__init__.py"):
            yield file
