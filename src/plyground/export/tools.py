"""The outside programs that an export runs, and the downloads of Pyodide and its NumPy.

Those come by npm and pip, which know the user's registries and proxies.
"""

import hashlib
import importlib.util
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Final, NamedTuple

from plyground.folders import cache_folder
from plyground.game import InputError

_PROGRAMS: Final = ("node", "npm")
_PACKAGES: Final = ("pip", "ziglang")
_TIMEOUT_SECONDS: Final = 900
# Outside a folder with a package.json, Node.js 18 knows a module only by its ending.
_UNDER_NODE: Final = Path(__file__).with_name("under-node.mjs")


def check_tools() -> None:
    """Name all that is missing, before any work is done."""
    needs = []
    if programs := [name for name in _PROGRAMS if not shutil.which(name)]:
        needs.append(f"{' and '.join(programs)} on the PATH (install Node.js 18 or later)")
    if packages := [name for name in _PACKAGES if not importlib.util.find_spec(name)]:
        remedy = 'pip install ".[export]" in Plyground\'s folder'
        needs.append(f"Python's {' and '.join(packages)} (run `{remedy}`)")
    if needs:
        raise InputError(f"export needs {', and '.join(needs)}")


def run_tool(failure: str, command: Sequence[str], folder: Path, typed: str = "") -> str:
    """What the command prints. If it fails, the error starts with `failure`."""
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            input=typed,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_TIMEOUT_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise InputError(f"{failure}: no answer in {_TIMEOUT_SECONDS} s") from error
    if done.returncode:
        raise InputError(f"{failure}: {_cause(done.stderr) or f'status {done.returncode}'}")
    return done.stdout


def _cause(errors: str) -> str:
    # npm starts with the cause and ends with advice. pip and Python end with the cause.
    lines = errors.strip().splitlines()
    causes = [line for line in lines if line.startswith(("npm error", "npm ERR!"))]
    return " ".join(causes[:2] or lines[-1:])


def run_in_app(app: Path, code: str) -> str:
    """What Python code prints in an app's engine, under Node.js. It finds the app in `/app`."""
    return run_tool("the exported engine fails", ["node", str(_UNDER_NODE)], app, code)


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


def download_folder() -> Path:
    """Where an export keeps what the next one can use."""
    place = cache_folder() / "export"
    place.mkdir(parents=True, exist_ok=True)
    return place


def fetch(download: Download) -> Path:
    """The file, with the right checksum. It is downloaded only once."""
    kept = download_folder() / download.file_name
    if not _has_checksum(kept, download):
        with tempfile.TemporaryDirectory(dir=kept.parent) as place:
            run_tool(f"{download.title} cannot be downloaded", download.command, Path(place))
            if not _has_checksum(fresh := Path(place, download.file_name), download):
                raise InputError(f"the download of {download.title} has the wrong checksum")
            fresh.replace(kept)
    return kept


def _has_checksum(path: Path, download: Download) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == download.sha256
