"""One measured figure, and how to take it."""

import statistics
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Final, NamedTuple

from plyground.game import InputError

ROUNDS: Final = 3
PEER_TIMEOUT_SECONDS: Final = 300
_PRECISE_BELOW: Final = 100


class Figure(NamedTuple):
    """A line of the benchmark."""

    name: str
    value: float
    unit: str

    def __str__(self) -> str:
        digits = 2 if self.value < _PRECISE_BELOW else 0
        return f"{self.name:<36}{self.value:>16,.{digits}f} {self.unit}"


def medians(*measurements: Callable[[], float]) -> list[float]:
    """The median of each, taken in turns so that a busy moment falls on all alike."""
    rounds = [[measure() for measure in measurements] for _ in range(ROUNDS)]
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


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
