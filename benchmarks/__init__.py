"""Comparisons with peers, and the load and interface suites. They are not installed.

In a clone, run `python -m benchmarks SUITE --help`. A suite is a module here, and the parameters of
its `figures` are its options. `plyground bench` has the node signature and our own speeds.
"""

import importlib
from typing import Final

from plyground.cli import exit_status
from plyground.cli.commands.bench import run_suite
from plyground.game import InputError
from plyground.game.errors import listed

SUITES: Final = (
    "reversi",
    "solver",
    "morris",
    "tetris",
    "connect-four",
    "learning",
    "mistakes",
    "pig",
    "pettingzoo",
    "network",
    "adaptive",
    "interfaces",
    "calls",
    "server",
    "phone",
)


def run(arguments: list[str]) -> int:
    """Run one command line, and return its exit status."""
    suite, *options = arguments or [""]

    def command() -> int:
        if suite not in SUITES:
            raise InputError(f"name a suite first: {listed(SUITES)}")
        module = importlib.import_module(f"{__name__}.{suite.replace('-', '_')}")
        return run_suite(module.figures, options, f"python -m {__name__} {suite}")

    return exit_status(command)
