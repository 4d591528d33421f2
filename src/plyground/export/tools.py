"""The outside programs that an export takes."""

import importlib.util
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Final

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
        raise InputError(f"{failure}: {_last_words(done.stderr) or f'status {done.returncode}'}")
    return done.stdout


def _last_words(errors: str) -> str:
    # npm starts with the cause and ends with advice. pip and Python end with the cause.
    lines = errors.strip().splitlines()
    causes = [line for line in lines if line.startswith(("npm error", "npm ERR!"))]
    return " ".join(causes[:2] or lines[-1:])


def run_in_app(app: Path, code: str) -> str:
    """What Python code prints in an app's engine, under Node.js. It finds the app in `/app`."""
    return run_tool("the exported engine fails", ["node", str(_UNDER_NODE)], app, code)
