"""An export of every game, written once for all the tests that need one."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from plyground import InputError
from plyground.export.tools import check_tools

CONNECT_FOUR = Path(__file__).parents[1] / "examples" / "connect_four.py"


def export(folder, *arguments):
    """Runs the command, and gives what it says on standard error, progress aside."""
    try:
        check_tools()
    except InputError as error:
        pytest.skip(str(error))
    command = [sys.executable, "-m", "plyground", "export", *map(str, (folder, *arguments))]
    done = subprocess.run(command, capture_output=True, text=True, timeout=3000)
    assert done.returncode == 0, done.stderr
    return re.sub(r"(?m)^Compiling for phones.*\n", "", done.stderr)


def whole_app(tmp_path_factory):
    folder = tmp_path_factory.getbasetemp() / "exported"
    if not folder.exists():
        draft = tmp_path_factory.mktemp("export")
        assert export(draft, CONNECT_FOUR) == ""
        draft.rename(folder)
    return folder
