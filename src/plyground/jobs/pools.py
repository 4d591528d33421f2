"""Where tasks run: in workers on this machine, or in the caller's own process."""

from multiprocessing.connection import wait
from typing import Any, Protocol

from plyground.jobs.worker import WATCH_INTERVAL, Perform, Worker


class Pool(Protocol):
    """Takes numbered tasks, and gives their answers in any order."""

    @property
    def size(self) -> int:
        """How many tasks it should hold at once."""

    def submit(self, number: int, task: Any) -> None:
        """Begin a task."""

    def collect(self) -> list[tuple[int, Any]]:
        """The answers that have come, after a short wait for one."""

    def close(self) -> None:
        """Drop whatever is under way."""


class LocalPool:
    """Workers on this machine. Each starts only when there is a task for it."""

    def __init__(self, perform: Perform, size: int) -> None:
        self.size, self._perform = size, perform
        self._idle: list[Worker] = []
        self._busy: dict[int, Worker] = {}

    def submit(self, number: int, task: Any) -> None:
        self._busy[number] = self._idle.pop() if self._idle else Worker(self._perform)
        self._busy[number].begin(task)

    def collect(self) -> list[tuple[int, Any]]:
        wait([worker.fileno() for worker in self._busy.values()], WATCH_INTERVAL)
        answers = []
        for number, worker in list(self._busy.items()):
            if answer := worker.answer():
                answers.append((number, answer[0]))
                self._idle.append(self._busy.pop(number))
        return answers

    def close(self) -> None:
        for worker in (*self._idle, *self._busy.values()):
            worker.close()


class InProcess:
    """No workers, as for a debugger. Nothing guards against a task that hangs or crashes."""

    size = 1

    def __init__(self, perform: Perform) -> None:
        self._perform = perform

    def submit(self, number: int, task: Any) -> None:
        self._number, self._task = number, task

    def collect(self) -> list[tuple[int, Any]]:
        return [(self._number, self._perform(self._task, []))]

    def close(self) -> None:
        """There is nothing to end."""
