"""A game clock with Fischer's increment. It keeps wall time, so it needs no process to run."""

from dataclasses import dataclass
from typing import Self


@dataclass
class GameClock:
    """Both sides' time, in seconds."""

    seconds: float  # each side's time at the start
    increment: float  # added after each move
    remaining: list[float]  # by side, at the moment `since`
    running: int | None = None  # the side whose time is passing
    since: float = 0

    @classmethod
    def start(cls, seconds: float, increment: float) -> Self:
        """A full clock that is not running yet."""
        return cls(seconds, increment, [seconds, seconds])

    def fresh(self) -> Self:
        """A full clock with the same time control."""
        return self.start(self.seconds, self.increment)

    def remaining_at(self, now: float) -> list[float]:
        """Each side's time. A system clock that is set back gives nobody more."""
        passed = max(0.0, now - self.since)
        return [
            max(0.0, left - passed) if side == self.running else left
            for side, left in enumerate(self.remaining)
        ]

    def has_run_out(self, now: float) -> bool:
        """Whether the running side has no time left."""
        return self.running is not None and self.remaining_at(now)[self.running] == 0

    def run(self, side: int | None, now: float) -> None:
        """Charge the time that has passed, and run for this side, or for nobody."""
        self.remaining, self.running, self.since = self.remaining_at(now), side, now

    def add_increment(self, side: int) -> None:
        """Add the increment for a side that has just moved."""
        if side == self.running:
            self.remaining[side] += self.increment
