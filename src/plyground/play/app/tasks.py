"""Work that takes time. The app describes it, and the host runs it wherever it likes."""

import enum
from collections.abc import Callable, Generator, Iterator
from typing import Any, NamedTuple

from plyground.play.app.errors import refusing_bad_input
from plyground.search.limits import DEFAULT_SECONDS


class Control:
    """The host's hold on a running task. It may set `stopped` and `seconds` at any time."""

    def __init__(self, seconds: float = DEFAULT_SECONDS, threads: int = 1) -> None:
        self.stopped = False
        self.seconds = seconds  # the think time
        self.threads = threads


class Length(enum.Enum):
    """How long a task takes, so that a host never has a short one wait for a long one."""

    INSTANT = enum.auto()  # a few milliseconds
    BRIEF = enum.auto()  # about a second at most, once its code is compiled
    TIMED = enum.auto()  # the think time
    LASTING = enum.auto()  # many seconds, and no game waits for it


class Task(NamedTuple):
    """`function(control, *arguments)` yields messages, the last with "done". It stores nothing."""

    function: Callable[..., Iterator[dict[str, Any]]]
    arguments: tuple[Any, ...] = ()
    length: Length = Length.BRIEF

    def run(self, control: Control) -> Generator[dict[str, Any], None, None]:
        """The messages. Nothing runs between two of them."""
        with refusing_bad_input():
            yield from self.function(control, *self.arguments)
