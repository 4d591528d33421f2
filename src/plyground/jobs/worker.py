"""A process that runs tasks, and is replaced if it hangs or dies.

It is forked, so it has the caller's functions and compiled code from its first moment: nothing is
imported again, and the work need not pickle.
"""

import contextlib
import math
import mmap
import os
import pickle
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any, Final, NamedTuple, TypeAlias

from plyground.jobs.errors import Failure, JobError

WATCH_INTERVAL: Final = 0.1

_NOTE_BYTES: Final = 1 << 22
_DEADLINE, _LENGTH = range(2)
# These come from outside, so the task is blamed only if they keep coming.
_OUTSIDE_SIGNALS: Final = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
_MAX_KILLS: Final = 5


class Fault(NamedTuple):
    """Why a task's worker was lost."""

    note: Any  # what the task last gave to `watch`
    death: str | None  # such as "exit status 1", or None if it was ended for being late


Perform: TypeAlias = Callable[[Any, list[Fault]], Any]


class _Watchdog:
    """A deadline and a note, in memory that a worker shares with its caller."""

    def __init__(self) -> None:
        self._note = mmap.mmap(-1, _NOTE_BYTES)
        self._numbers: Any = memoryview(mmap.mmap(-1, mmap.PAGESIZE)).cast("d")

    def write(self, note: object = None, seconds: float = math.inf) -> None:
        content, numbers = b"" if note is None else pickle.dumps(note), self._numbers
        # The worker may be killed between any two of these stores, and each is a single word.
        numbers[_DEADLINE], numbers[_LENGTH] = math.inf, 0
        self._note[: len(content)] = content
        numbers[_LENGTH], numbers[_DEADLINE] = len(content), time.monotonic() + seconds

    @property
    def is_overdue(self) -> bool:
        return bool(time.monotonic() > self._numbers[_DEADLINE])

    @property
    def note(self) -> Any:
        length = int(self._numbers[_LENGTH])
        return pickle.loads(self._note[:length]) if length else None


_own_watchdog: _Watchdog | None = None


def watch(note: object = None, seconds: float = math.inf) -> None:
    """Set a task's watchdog. If it crashes or is late to call again, `rescue` gets the note."""
    if _own_watchdog is not None:
        _own_watchdog.write(note, seconds)


class Worker:
    """Runs `perform(task, faults)` for one task at a time, until there is an answer."""

    def __init__(self, perform: Perform, *, idle_seconds: float | None = None) -> None:
        """The process starts with the first task, and leaves after `idle_seconds` without one."""
        self._perform, self._idle_seconds = perform, idle_seconds
        self._watchdog = _Watchdog()
        self._pid: int | None = None

    def fileno(self) -> int:
        """Readable once there is an answer, or the process has died."""
        return self._connection.fileno()

    def begin(self, task: object) -> None:
        """Hand over a task."""
        self._task, self._kills = task, 0
        self._faults: list[Fault] = []
        self._send()

    def answer(self, wait: float = 0) -> tuple[Any] | None:
        """The result or a `Failure`, in a tuple; None while the task is under way."""
        if self._connection.poll(wait):
            with contextlib.suppress(EOFError, OSError):
                return (self._connection.recv(),)
        elif not self._watchdog.is_overdue:
            return None
        # The task may have moved on at the last moment, so read the watchdog once it cannot change.
        status = self.close()
        note, is_late = self._watchdog.note, self._watchdog.is_overdue and status == -signal.SIGKILL
        if not is_late and (-status in _OUTSIDE_SIGNALS or note is None):
            self._kills += 1
            if self._kills < _MAX_KILLS:
                self._send()
                return None
        death = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        if note is None:
            problem = "hangs" if is_late else f"keeps ending its worker ({death})"
            return (Failure(JobError(f"a task {problem}"), ""),)
        self._faults.append(Fault(note, None if is_late else death))
        self._kills = 0
        self._send()
        return None

    def close(self) -> int:
        """End the process and any programs that it started, and return its exit status."""
        if (pid := self._pid) is None:
            return 0
        self._pid = None
        # A process that is on its way out keeps its own status.
        for kill in (os.kill, os.killpg):
            with contextlib.suppress(ProcessLookupError, PermissionError):
                kill(pid, signal.SIGKILL)
        self._connection.close()
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])

    def _send(self) -> None:
        self._watchdog.write()
        if self._pid is None:
            self._fork()
        # If the process has died, `answer` finds out.
        with contextlib.suppress(ConnectionError):
            self._connection.send((self._task, self._faults))

    def _fork(self) -> None:
        self._connection, theirs = Pipe()
        caller = os.getpid()
        # The child touches nothing that the caller's other threads may have locked.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            self._pid = os.fork()
        if self._pid == 0:
            try:
                _detach(caller)
                self._serve(theirs)
            finally:
                os._exit(0)
        theirs.close()

    def _serve(self, connection: Connection) -> None:
        global _own_watchdog
        _own_watchdog = self._watchdog
        while connection.poll(self._idle_seconds):
            try:
                answer = pickle.dumps(self._perform(*connection.recv()))
            except BaseException as error:
                answer = pickle.dumps(Failure.of(error))
            watch()
            sys.stdout.flush()
            connection.send_bytes(answer)


def _detach(caller: int) -> None:
    """Leave Ctrl-C, standard input and standard output to the caller, and exit when it does."""
    # Not a session of its own, to which Linux would give a full share of the CPU despite `nice`.
    os.setpgid(0, 0)
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    signal.set_wakeup_fd(-1)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr = os.fdopen(2, "w", buffering=1, errors="replace", closefd=False)
    threading.Thread(target=_exit_with, args=(caller,), daemon=True).start()


def _exit_with(caller: int) -> None:
    while os.getppid() == caller:
        time.sleep(WATCH_INTERVAL)
    os.killpg(0, signal.SIGKILL)
