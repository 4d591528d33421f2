"""Ends a task that is stuck in a user's rules, compiled or not.

A search looks at its stop flag between nodes. This is for one that never gets to its next node.
"""

import contextlib
import ctypes
import functools
import threading
from collections.abc import Callable
from typing import Final

from plyground.native.errors import HaltedError

# How long a task has to end by itself once it is told to.
GRACE_SECONDS: Final = 0.2

# Loops in a user's compiled code call this now and then.
MUST_HALT: Final = "plyground_must_halt"
THREAD_VALUE: Final = "plyground_thread_value"
THREAD_KEY: Final = "plyground_thread_key"
DEFINITION: Final = f"""
@{THREAD_KEY} = external global i8
declare ptr @{THREAD_VALUE}(ptr)

define i1 @{MUST_HALT}() noinline cold {{
  %flag = call ptr @{THREAD_VALUE}(ptr @{THREAD_KEY})
  %is_watched = icmp ne ptr %flag, null
  br i1 %is_watched, label %look, label %go_on
look:
  %word = load atomic i64, ptr %flag monotonic, align 8
  %is_set = icmp ne i64 %word, 0
  ret i1 %is_set
go_on:
  ret i1 false
}}
"""


@functools.cache
def _key() -> ctypes.c_void_p:
    """The thread-local key of each thread's halt flag. Reading it needs no interpreter's lock."""
    key = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_tss_alloc", ctypes.pythonapi))()
    ctypes.pythonapi.PyThread_tss_create(ctypes.c_void_p(key))
    return ctypes.c_void_p(key)


def symbols() -> dict[str, int | None]:
    """The addresses that `DEFINITION` needs."""
    reader = ctypes.cast(ctypes.pythonapi.PyThread_tss_get, ctypes.c_void_p)
    return {THREAD_VALUE: reader.value, THREAD_KEY: _key().value}


class Halter:
    """Runs tasks, each on the thread that calls `run`, so that another thread can end them."""

    def __init__(self) -> None:
        self._flag, self._key = ctypes.c_int64(), _key()
        self._threads: set[int] = set()
        self._lock = threading.Lock()

    def run(self, task: Callable[[], None]) -> None:
        """Run the task, on a thread that runs compiled code in no other way."""
        thread = threading.get_ident()
        with contextlib.suppress(HaltedError):
            try:
                self._threads.add(thread)
                ctypes.pythonapi.PyThread_tss_set(self._key, ctypes.byref(self._flag))
                task()
            finally:
                self._leave(thread)

    def _leave(self, thread: int) -> None:
        with self._lock:
            self._threads.discard(thread)
        # An error that is on its way arrives at the next call at the latest.
        threading.get_ident()

    def halt(self) -> None:
        """Raise `HaltedError` in each task that still runs."""
        self._flag.value = 1
        with self._lock:
            while self._threads:
                thread = ctypes.c_ulong(self._threads.pop())
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(HaltedError))
