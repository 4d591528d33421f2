"""How long a search may go on: by the clock, by depth, by nodes, or until it is told to stop."""

import contextlib
import math
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Final

from plyground.search.scores import MAX_PLIES
from plyground.validation import positive, whole

DEFAULT_SECONDS: Final = 1.0
MAX_DEPTH: Final = MAX_PLIES - 2
MAX_NODES: Final = 10**18


@dataclass(frozen=True)
class Limit:
    """Seconds, plies or nodes. The first that is reached ends the search, and none means 1 s."""

    time: float | None = None
    depth: int | None = None
    nodes: int | None = None

    def __post_init__(self) -> None:
        if self.time is not None:
            object.__setattr__(self, "time", positive("time", self.time))
        for name, most in (("depth", MAX_DEPTH), ("nodes", MAX_NODES)):
            if getattr(self, name) is not None:
                object.__setattr__(self, name, whole(name, getattr(self, name), 1, most))

    @property
    def seconds(self) -> float:
        """The time allowed, which is infinite under a depth or a node count alone."""
        if self.time is None:
            return math.inf if self.depth or self.nodes else DEFAULT_SECONDS
        return self.time

    @property
    def is_repeatable(self) -> bool:
        """Whether the clock plays no part."""
        return self.time is None and self.seconds == math.inf


UNLIMITED: Final = Limit(time=math.inf)


class Budget:
    """One search's use of its limit. It asks for the limit anew each time, so that may change."""

    def __init__(self, limit: Callable[[], Limit], stop: threading.Event | None = None) -> None:
        self._limit, self._stop, self._cancelled = limit, stop, False
        self.restart()

    def restart(self) -> None:
        """Start the clock again, so that compiling does not count."""
        self._started = time.perf_counter()

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        """Stop the clock meanwhile."""
        elapsed = self.elapsed
        yield
        self._started = time.perf_counter() - elapsed

    def cancel(self) -> None:
        """Leave no time."""
        self._cancelled = True

    @property
    def limit(self) -> Limit:
        """The limit as it is now."""
        return self._limit()

    @property
    def max_depth(self) -> int:
        """The deepest iteration."""
        return self.limit.depth or MAX_DEPTH

    @property
    def max_nodes(self) -> int:
        """The most nodes, for all threads together."""
        return self.limit.nodes or MAX_NODES

    @property
    def elapsed(self) -> float:
        """Seconds since the search began."""
        return time.perf_counter() - self._started

    @property
    def seconds_left(self) -> float:
        """Zero or less once the search has to end."""
        if self._cancelled or (self._stop is not None and self._stop.is_set()):
            return 0
        return self.limit.seconds - self.elapsed

    def share_spent(self, nodes: int) -> float:
        """How much of the time or of the nodes has gone, from 0 to 1."""
        return max(self.elapsed / self.limit.seconds, nodes / self.max_nodes)
