"""`plyground bench`: the search's node signature, and our own speeds.

The comparisons with peers, and the load and interface suites, are in `benchmarks/` in the clone.
"""

import statistics
from collections.abc import Callable
from typing import Final, NamedTuple

ROUNDS: Final = 3
_PRECISE_BELOW: Final = 100


class Figure(NamedTuple):
    """One measured figure, which prints as a line."""

    name: str
    value: float
    unit: str

    def __str__(self) -> str:
        digits = 2 if self.value < _PRECISE_BELOW else 0
        return f"{self.name:<36}{self.value:>16,.{digits}f} {self.unit}"


def medians(*measurements: Callable[[], float]) -> list[float]:
    """The median of each measurement, taken in turns so that a busy moment falls on all alike."""
    rounds = [[measure() for measure in measurements] for _ in range(ROUNDS)]
    return [statistics.median(column) for column in zip(*rounds, strict=True)]
