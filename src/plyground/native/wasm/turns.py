"""`threads` for Pyodide, where there is one thread, and a long call lets the rest run by turns."""

import math
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import NamedTuple

from plyground_kernels import isTurnOver, nextTurn, startTurn
from pyodide.ffi import JsException, can_run_sync, run_sync


class Watch(NamedTuple):
    """What a long call needs."""

    look: Callable[[], float]  # once in each turn; it halts the call, or gives the seconds left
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

    def look() -> float:
        if (left := seconds_left()) > 0:
            return left
        halt()
        return math.inf

    token = watching.set(Watch(look, stack_bytes))
    try:
        tasks[0]()
    except JsException as error:
        # A browser's stack holds fewer plies than a thread's. The search ends as if out of time.
        if error.name != "RangeError":
            raise
    finally:
        watching.reset(token)
