"""Long calls that the caller can stop: on threads or, in WebAssembly, by turns."""

import contextlib
import functools
import os
import sys
import threading
from collections.abc import Callable, Sequence
from queue import Empty, SimpleQueue
from typing import Final, TypeAlias

from plyground.native.halting import GRACE_SECONDS, Halter
from plyground.native.recursion import DEEP_FRAMES, FRAME_BYTES

IN_WEBASSEMBLY: Final = sys.platform == "emscripten"

# How often the caller looks for a stop or a new limit, in seconds.
_WATCH_INTERVAL: Final = 0.004
# Starting a thread takes longer than a shallow search, so one waits this long for the next task.
_LINGER_SECONDS: Final = 0.05

_PYTHON_STACK_BYTES: Final = DEEP_FRAMES * FRAME_BYTES

# A task, and what to tell of its end.
_Errand: TypeAlias = tuple[Callable[[], None], Callable[[BaseException | None], None]]
_Inbox: TypeAlias = SimpleQueue[_Errand]

_starting = threading.Lock()


def give_way() -> None:
    """Call this often in a long task. Where there are no threads, all else runs only here."""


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
            _hand_over(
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
def _lingering(process: int, stack_bytes: int) -> list[_Inbox]:
    """The threads that wait for a task. A forked process has none of its parent's."""
    return []


def _hand_over(errand: _Errand, stack_bytes: int) -> None:
    lingering = _lingering(os.getpid(), stack_bytes)
    with contextlib.suppress(IndexError):
        return lingering.pop().put(errand)
    inbox: _Inbox = SimpleQueue()
    inbox.put(errand)
    # The size is a setting of the whole process, so put it back.
    with _starting:
        usual = threading.stack_size(stack_bytes)
        try:
            threading.Thread(target=_serve, args=(inbox, lingering), daemon=True).start()
        finally:
            threading.stack_size(usual)


def _serve(inbox: _Inbox, lingering: list[_Inbox]) -> None:
    while True:
        try:
            task, report = inbox.get(timeout=_LINGER_SECONDS)
        except Empty:
            # If it is no longer listed, a task is on its way.
            with contextlib.suppress(ValueError):
                lingering.remove(inbox)
                return
            continue
        failure = None
        try:
            task()
        except BaseException as error:
            failure = error
        lingering.append(inbox)
        report(failure)


if IN_WEBASSEMBLY:
    from plyground.native.wasm.turns import give_way, race  # noqa: F401
