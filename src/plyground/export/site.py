"""Writes the app as static files."""

import base64
import contextlib
import errno
import hashlib
import json
import logging
import shutil
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Final

from plyground.export import kernels, packing, tools
from plyground.export.contents import Contents
from plyground.export.finishing import Files, zipped
from plyground.export.folder import LIST_OF_FILES, SERVICE_WORKER, files_in, files_of_ours, publish
from plyground.export.packing import PACKAGE
from plyground.folders import write_atomically
from plyground.game import InputError
from plyground.native import compiling_is_on
from plyground.native.wasm import ERROR_SUFFIX

# Hosts disagree on the type of an .mjs file, and a browser runs only what is served as JavaScript.
_PYODIDE_FILES: Final = {
    "pyodide.mjs": "pyodide.js",
    "pyodide.asm.mjs": "pyodide.asm.js",
    "pyodide.asm.wasm": "pyodide.asm.wasm",
    "pyodide-lock.json": "pyodide-lock.json",
}
_OWN_PAGES: Final = PACKAGE / "export" / "static"
_STANDARD_LIBRARY: Final = "python_stdlib.zip"

log = logging.getLogger(__name__)


class Export:
    """One export of the app. Making it checks all that can be checked quickly."""

    def __init__(self, folder: Path, contents: Contents) -> None:
        if not (contents.own or contents.shipped):
            raise InputError("an app needs a game: name a file of rules (.py)")
        if not compiling_is_on():
            raise InputError("an export has to compile; unset PLYGROUND_NO_COMPILE")
        files_of_ours(folder)
        tools.check_tools()
        self._folder, self._contents = folder, contents
        self._games = kernels.games_to_compile(contents)
        self.steps = len(self._games) + 2

    def write(self, advance: Callable[[], None] = lambda: None) -> int:
        """Write the app, and return its size in bytes. `advance` is called after each step."""
        pyodide, numpy = map(tools.fetch, (tools.PYODIDE, tools.NUMPY))
        advance()
        code = kernels.compile_kernels(self._contents, self._games, advance)
        for reason in {code[name] for name in code if name.endswith(ERROR_SUFFIX)}:
            log.warning("Some rules will run as plain Python, much slower: %s", reason.decode())
        with tempfile.TemporaryDirectory() as place:
            draft, application = Path(place), packing.application(self._contents, code)
            with _writing_to(draft.parent):
                _copy_pages(draft)
                _write_engine(draft, pyodide, numpy, application)
                size = write_service_worker(draft)
            with _writing_to(self._folder):
                publish(draft, self._folder)
        advance()
        return size


@contextlib.contextmanager
def _writing_to(folder: Path) -> Iterator[None]:
    """Name this folder in a full disk's error, which names no file or the one being read."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            error.filename = str(folder)
        raise


def _copy_pages(draft: Path) -> None:
    for pages in (PACKAGE / "web" / "static", _OWN_PAGES):
        for name in files_in(pages):
            # Static hosts leave hidden files out, and one missing file fails an installation.
            if not Path(name).name.startswith("."):
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(pages / name, draft / name)
    shutil.copyfile(PACKAGE / "native" / "wasm" / "kernels.js", draft / "js" / "kernels.js")


def _write_engine(draft: Path, pyodide: Path, numpy: Path, application: Files) -> None:
    (engine := draft / "engine").mkdir()
    with tarfile.open(pyodide) as package:
        members = {Path(each.name).name: package.extractfile(each) for each in package}
        files = {name: file.read() for name, file in members.items() if file}
    for name, renamed in _PYODIDE_FILES.items():
        (engine / renamed).write_bytes(files[name])
    (engine / "plyground.zip").write_bytes(zipped(application))
    # These two rarely change and take long to turn into bytecode, so that is kept.
    libraries = {
        _STANDARD_LIBRARY: files[_STANDARD_LIBRARY],
        "packages.zip": zipped(packing.dependencies(numpy)),
    }
    kept = {name: _bytecode_of(source) for name, source in libraries.items()}
    for name, source in libraries.items():
        (engine / name).write_bytes(kept[name].read_bytes() if kept[name].exists() else source)
    tools.run_in_app(draft, "from plyground.export.finishing import finish; finish('/app/engine')")
    for name in libraries:
        # A cache that is full costs the next export some time, and this one nothing.
        with contextlib.suppress(OSError):
            write_atomically(kept[name], [(engine / name).read_bytes()])


def _bytecode_of(archive: bytes) -> Path:
    digest = hashlib.sha256(tools.PYODIDE.sha256.encode() + archive).hexdigest()
    return tools.download_folder() / f"bytecode-{digest}.zip"


def write_service_worker(app: Path) -> int:
    """Give the service worker each file's checksum and size, and return their sum."""
    files = {}
    for name in files_in(app):
        if name not in (SERVICE_WORKER, LIST_OF_FILES):
            digest = hashlib.sha256(content := (app / name).read_bytes()).digest()
            files[name] = (base64.b64encode(digest).decode(), len(content))
    script = (_OWN_PAGES / SERVICE_WORKER).read_text("utf-8")
    (app / SERVICE_WORKER).write_text(f"self.FILES = {json.dumps(files)};\n{script}", "utf-8")
    return sum(size for _, size in files.values())
