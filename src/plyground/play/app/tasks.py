"""Work that takes time. The app describes it, and the host runs it wherever it likes."""

import asyncio
import contextlib
import enum
import time
from collections.abc import Callable, Generator, Iterator
from typing import Any, NamedTuple

from plyground.play.app.errors import as_api_errors
from plyground.search.limits import DEFAULT_SECONDS


class Control:
    """The host's handle on a running task. It may set `stopped` and `seconds` at any time."""

    def __init__(self, seconds: float = DEFAULT_SECONDS, threads: int = 1) -> None:
        self.stopped = False
        self.seconds = seconds  # the think time
        self.threads = threads


class TaskLength(enum.Enum):
    """How long a task takes, so that a host never has a short one wait for a long one."""

    INSTANT = enum.auto()  # a few milliseconds
    BRIEF = enum.auto()  # about a second at most, once its code is compiled
    TIMED = enum.auto()  # the think time
    LASTING = enum.auto()  # many seconds, and no game waits for it


class Task(NamedTuple):
    """Work for the host. `function(control, *arguments)` yields messages, the last with "done".

    A task stores nothing.
    """

    function: Callable[..., Iterator[dict[str, Any]]]
    arguments: tuple[Any, ...] = ()
    length: TaskLength = TaskLength.BRIEF

    def run(self, control: Control) -> Generator[dict[str, Any], None, None]:
        """Run it, and yield its messages. Nothing runs between two of them."""
        with as_api_errors():
            yield from self.function(control, *self.arguments)


class Timer:
    """A wait on the host's event loop, whose end can be moved."""

    def __init__(self, seconds: float) -> None:
        self._was_set = asyncio.Event()
        self.set(seconds)

    def set(self, seconds: float) -> None:
        """End so many seconds from now, whether that is sooner or later than before."""
        self._end = time.monotonic() + seconds
        self._was_set.set()

    async def wait(self) -> None:
        """Return once it has ended."""
        while (rest := self._end - time.monotonic()) > 0:
            self._was_set.clear()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._was_set.wait(), rest)
