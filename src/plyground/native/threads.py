"""Threads for long searches: deep stacks, a clock, and stopping on time.

WebAssembly has no threads, so there `wasm.runtime` supplies `race` and `give_way`.
"""

import contextlib
import functools
import os
import sys
import threading
import time
from collections.abc import Callable, Sequence
from queue import Empty, SimpleQueue
from typing import Final, TypeAlias

from plyground.native.halting import GRACE_SECONDS, Halter

# Six frames for each ply of the longest line.
DEEP_FRAMES: Final = 12_288
# A frame takes up to this much of a thread's stack, if it is called through C, as a sort's key is.
FRAME_BYTES: Final = 8 << 10
IN_WEBASSEMBLY: Final = sys.platform == "emscripten"

# How often the caller looks for a stop or a new limit, in seconds.
_WATCH_INTERVAL: Final = 0.004
# Starting a thread takes longer than a shallow search, so one waits this long for the next task.
_IDLE_SECONDS: Final = 0.05

_PYTHON_STACK_BYTES: Final = DEEP_FRAMES * FRAME_BYTES

# A task, and what to tell of its end.
_Job: TypeAlias = tuple[Callable[[], None], Callable[[BaseException | None], None]]
_Inbox: TypeAlias = SimpleQueue[_Job]

_starting = threading.Lock()


class _DeepRecursion:
    """A context manager that raises Python's recursion limit, for a search of a long line.

    The limit belongs to the whole process, and too high a one lets a small stack overflow. So it is
    put back when the last thread that needs it has left.
    """

    def __init__(self) -> None:
        self._lock, self._users, self._usual = threading.Lock(), 0, 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._usual = sys.getrecursionlimit()
                sys.setrecursionlimit(max(self._usual, DEEP_FRAMES))
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                sys.setrecursionlimit(self._usual)


deep_recursion: Final = _DeepRecursion()


def nanoseconds() -> int:
    """A steady clock. Only the difference between two readings means anything."""
    return time.monotonic_ns()


def give_way() -> None:
    """In WebAssembly, yield to the browser. Call it often in a long task."""


def race(
    tasks: Sequence[Callable[[], None]],
    stack_bytes: int,
    seconds_left: Callable[[], float],
    halt: Callable[[], None],
) -> None:
    """Run the tasks side by side. When one ends or no time is left, `halt` should end them all.

    One that is stuck in a user's rules is ended a moment later, by an error that goes no further.
    """
    halter = Halter()
    outcomes: list[BaseException | None] = []
    ended: SimpleQueue[None] = SimpleQueue()

    def report(failure: BaseException | None) -> None:
        halt()
        outcomes.append(failure)
        ended.put(None)

    started = 0
    try:
        for task in tasks:
            _submit(
                (functools.partial(halter.run, task), report), stack_bytes + _PYTHON_STACK_BYTES
            )
            started += 1
        while not outcomes and (left := seconds_left()) > 0:
            with contextlib.suppress(Empty):
                ended.get(timeout=min(left, _WATCH_INTERVAL))
    finally:
        halt()
        while len(outcomes) < started:
            try:
                ended.get(timeout=GRACE_SECONDS)
            except Empty:
                halter.halt()
    for failure in outcomes:
        if failure is not None:
            raise failure


@functools.cache
def _idle_threads(process: int, stack_bytes: int) -> list[_Inbox]:
    """The threads that wait for a task. A forked process has none of its parent's."""
    return []


def _submit(job: _Job, stack_bytes: int) -> None:
    idle = _idle_threads(os.getpid(), stack_bytes)
    with contextlib.suppress(IndexError):
        return idle.pop().put(job)
    inbox: _Inbox = SimpleQueue()
    inbox.put(job)
    # The size is a setting of the whole process, so put it back.
    with _starting:
        usual = threading.stack_size(stack_bytes)
        try:
            threading.Thread(target=_serve, args=(inbox, idle), daemon=True).start()
        finally:
            threading.stack_size(usual)


def _serve(inbox: _Inbox, idle: list[_Inbox]) -> None:
    while True:
        try:
            task, report = inbox.get(timeout=_IDLE_SECONDS)
        except Empty:
            # If it is no longer listed, a task is on its way.
            with contextlib.suppress(ValueError):
                idle.remove(inbox)
                return
            continue
        failure = None
        try:
            task()
        except BaseException as error:
            failure = error
        idle.append(inbox)
        report(failure)


if IN_WEBASSEMBLY:
    from plyground.native.wasm.runtime import give_way, race  # noqa: F401
