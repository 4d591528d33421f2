import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from plyground import cli

ROOT = Path(__file__).parents[1]

# Compiled code is kept from run to run, and apart from the user's own.
os.environ["PLYGROUND_CACHE"] = str(ROOT / "build" / "test-cache")
# A shell has its background jobs ignore Ctrl-C, and the tests that send it would never end.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--fail-on-skip", action="store_true", help="a skipped test fails the run")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--fail-on-skip") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("PLYGROUND_DATA", str(tmp_path_factory.mktemp("data")))


@pytest.fixture(scope="session")
def reversi_data():
    """The folder of public positions and games."""
    folder = os.environ.get("PLYGROUND_REVERSI_DATA")
    if not folder:
        pytest.skip("set PLYGROUND_REVERSI_DATA to the folder of public Reversi files")
    return Path(folder)


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def run(capsys):
    """Runs a command line in this process."""

    def run(*arguments):
        status = cli.run([str(argument) for argument in arguments])
        return Run(status, *capsys.readouterr())

    return run


@pytest.fixture
def spawn():
    """Runs a command line in a process of its own."""

    def spawn(*arguments, typed="", **environment):
        done = subprocess.run(
            [sys.executable, "-m", "plyground", *map(str, arguments)],
            input=typed,
            capture_output=True,
            text=True,
            env=os.environ | {name: str(value) for name, value in environment.items()},
            timeout=240,
        )
        return Run(done.returncode, done.stdout, done.stderr)

    return spawn
