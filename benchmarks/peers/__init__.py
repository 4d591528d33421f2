"""Adapters for peers that you have installed. The scripts here run in the peer's own Python."""

import json
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Final

from plyground.game import InputError

PEER_TIMEOUT_SECONDS: Final = 300


def run_peer(program: Path, arguments: Sequence[str], folder: Path | None = None) -> str:
    """What a peer's program prints."""
    try:
        done = subprocess.run(
            [program.absolute(), *arguments],
            capture_output=True,
            text=True,
            cwd=folder,
            timeout=PEER_TIMEOUT_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise InputError(f"{program} gave no answer in {PEER_TIMEOUT_SECONDS} s") from error
    if done.returncode:
        last_words = done.stderr.strip().rpartition("\n")[2]
        raise InputError(f"{program} ended with status {done.returncode}: {last_words}")
    return done.stdout


def script_speed(python: Path, script: str, task: object) -> float:
    """The speed that one of the scripts here prints for a task, when the peer's Python runs it."""
    return float(run_peer(python, [str(Path(__file__).with_name(script)), json.dumps(task)]))
