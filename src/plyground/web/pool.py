"""Runs the app's tasks on threads, so that no visitor's work holds up another's.

There is a lane for each length of task, with threads of its own. In a lane, tasks take their turn
in order, and each visitor has only a few there at once. Compiled searches release Python's lock.
"""

import asyncio
import contextlib
import functools
import weakref
from collections.abc import AsyncGenerator, Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from typing import Final, TypeAlias

from plyground.play.app import ApiError, Control, Json, Task, TaskLength
from plyground.web.replies import BUSY, result_or_error

_THREADS_PER_CORE: Final = {
    TaskLength.INSTANT: 1,
    TaskLength.BRIEF: 3,
    TaskLength.TIMED: 4,
    TaskLength.LASTING: 3,
}
_LONG: Final = (TaskLength.TIMED, TaskLength.LASTING)
_EACH_VISITOR: Final = 2
_MOST_WAITING: Final = 2000

_Run: TypeAlias = Callable[[Task, Control], Generator[Json, None, None]]


class _Lane:
    def __init__(self, name: str, threads: int) -> None:
        self.executor = ThreadPoolExecutor(threads, thread_name_prefix=name)
        self.places = asyncio.Semaphore(threads)
        self.running: set[Control] = set()
        self.admitted = 0
        self._shares: weakref.WeakValueDictionary[str, asyncio.Semaphore]
        self._shares = weakref.WeakValueDictionary()

    def share_of(self, visitor: str) -> asyncio.Semaphore:
        return self._shares.setdefault(visitor, asyncio.Semaphore(_EACH_VISITOR))


class TaskPool:
    """Threads for the app's tasks. Their number and memory are bounded by the number of cores."""

    def __init__(self, cores: int, run_long: _Run = Task.run) -> None:
        self._cores, self._run_long = cores, run_long
        self._lanes = {
            length: _Lane(length.name, threads * cores)
            for length, threads in _THREADS_PER_CORE.items()
        }

    @property
    def running(self) -> int:
        """How many tasks have a thread."""
        return sum(len(lane.running) for lane in self._lanes.values())

    async def messages(
        self, task: Task, visitor: str, control: Control
    ) -> AsyncGenerator[Json, None]:
        """The task's messages. Closing this, or cancelling its reader, stops the task."""
        lane = self._lanes[task.length]
        if lane.admitted >= _MOST_WAITING:
            raise ApiError(*BUSY)
        lane.admitted += 1
        loop = asyncio.get_running_loop()
        try:
            async with lane.share_of(visitor), lane.places:
                # A search has all cores only if it is alone, and a lasting one always leaves some.
                rivals = self.running + (task.length is TaskLength.LASTING)
                control.threads = max(1, self._cores // (1 + rivals))
                run = self._run_long if task.length in _LONG else Task.run
                advance = functools.partial(next, running := run(task, control), None)
                lane.running.add(control)
                try:
                    while True:
                        step = loop.run_in_executor(lane.executor, result_or_error, advance)
                        if isinstance(message := await asyncio.shield(step), ApiError):
                            raise message
                        if message is not None:
                            yield message
                        if message is None or message.get("done"):
                            return
                finally:
                    # Its place is free only once its thread is.
                    control.stopped = True
                    try:
                        await step
                        running.close()
                    finally:
                        lane.running.remove(control)
        finally:
            lane.admitted -= 1

    async def result(self, task: Task, visitor: str, control: Control) -> Json:
        """The task's last message."""
        last: Json = {}
        async with contextlib.aclosing(self.messages(task, visitor, control)) as messages:
            async for message in messages:
                last = message
        return last

    def close(self) -> None:
        """Stop all work."""
        for lane in self._lanes.values():
            for control in lane.running:
                control.stopped = True
            lane.executor.shutdown(wait=False, cancel_futures=True)
