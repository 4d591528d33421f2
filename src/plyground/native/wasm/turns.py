"""`threads` for Pyodide, where there is one thread, and a long call lets the rest run by turns."""

import math
import time
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import NamedTuple

from plyground_kernels import isTurnOver, nextTurn, startTurn
from pyodide.ffi import JsException, can_run_sync, run_sync

from plyground.native.errors import HaltedError
from plyground.native.halting import GRACE_SECONDS


class Watch(NamedTuple):
    """What a long call needs."""

    look: Callable[[], float]  # once in each turn; it halts the call in time, as `kernels.js` says
    stack_bytes: int


watching: ContextVar[Watch | None] = ContextVar("watching", default=None)


def give_way() -> None:
    """For plain Python, what `kernels.js` does for compiled code."""
    if (watch := watching.get()) and isTurnOver():
        startTurn(watch.look())
        if can_run_sync():
            run_sync(nextTurn())


def race(
    tasks: Sequence[Callable[[], None]],
    stack_bytes: int,
    seconds_left: Callable[[], float],
    halt: Callable[[], None],
) -> None:
    """With one thread the first task always wins, so the others need not start."""
    overdue = math.inf

    def look() -> float:
        nonlocal overdue
        if (left := seconds_left()) > 0:
            return left
        halt()
        overdue = min(overdue, time.monotonic() + GRACE_SECONDS)
        return overdue - time.monotonic()

    token = watching.set(Watch(look, stack_bytes))
    try:
        tasks[0]()
    except HaltedError:
        pass
    except JsException as error:
        # A browser's stack holds fewer plies than a thread's. The search ends as if out of time.
        if error.name != "RangeError":
            raise
    finally:
        watching.reset(token)
