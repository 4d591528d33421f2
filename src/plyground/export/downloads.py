"""Pyodide and its NumPy, by npm and pip, which know the user's registries and proxies."""

import hashlib
import sys
import tempfile
from pathlib import Path
from typing import Final, NamedTuple

from plyground.export.tools import run_tool
from plyground.folders import cache_folder
from plyground.game import InputError


class Download(NamedTuple):
    """One file of a registry."""

    title: str
    command: tuple[str, ...]  # leaves the file in the current folder
    file_name: str
    sha256: str


PYODIDE_VERSION: Final = "314.0.8"
_PYTHON, _PLATFORM, _NUMPY_VERSION = "314", "pyemscripten_2026_0_wasm32", "2.6.0"

PYODIDE: Final = Download(
    f"Pyodide {PYODIDE_VERSION}",
    ("npm", "pack", "--ignore-scripts", "--loglevel=error", f"pyodide@{PYODIDE_VERSION}"),
    f"pyodide-{PYODIDE_VERSION}.tgz",
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
)
NUMPY: Final = Download(
    f"NumPy {_NUMPY_VERSION}",
    (
        *(sys.executable, "-m", "pip", "download", "--disable-pip-version-check", "--no-deps"),
        *("--only-binary=:all:", f"--platform={_PLATFORM}", f"--python-version={_PYTHON}"),
        f"numpy=={_NUMPY_VERSION}",
    ),
    f"numpy-{_NUMPY_VERSION}-cp{_PYTHON}-cp{_PYTHON}-{_PLATFORM}.whl",
    "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
)


def folder() -> Path:
    """Where an export keeps what the next one can use."""
    place = cache_folder() / "export"
    place.mkdir(parents=True, exist_ok=True)
    return place


def fetch(download: Download) -> Path:
    """The file, with the right checksum. It is downloaded only once."""
    kept = folder() / download.file_name
    if not _is_genuine(kept, download):
        with tempfile.TemporaryDirectory(dir=kept.parent) as place:
            run_tool(f"{download.title} cannot be downloaded", download.command, Path(place))
            if not _is_genuine(fresh := Path(place, download.file_name), download):
                raise InputError(f"the download of {download.title} has the wrong checksum")
            fresh.replace(kept)
    return kept


def _is_genuine(path: Path, download: Download) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == download.sha256
