"""Runs kernels in Pyodide, which has one thread: a long call yields to the browser in turns."""

import logging
import math
import time
from collections.abc import Callable, Hashable, Sequence
from contextvars import ContextVar
from pathlib import Path
from typing import Final, NamedTuple

from plyground_kernels import Kernel, isTurnOver, nextTurn, startTurn
from pyodide.ffi import JsException, can_run_sync, run_sync, to_js

from plyground.native.arguments import pack
from plyground.native.errors import HaltedError, NotCompilableError, raise_error
from plyground.native.halting import GRACE_SECONDS
from plyground.native.wasm import CODE_SUFFIX, ERROR_SUFFIX, FOLDER, kernel_name

# As much as a process's first thread has. It takes memory only as it is used.
_USUAL_STACK_BYTES: Final = 8 << 20

log = logging.getLogger(__name__)


class Deadline(NamedTuple):
    """The limits of the long call that is running."""

    poll: Callable[[], float]  # once in each turn; it halts the call in time, as `kernels.js` says
    stack_bytes: int


_deadline: ContextVar[Deadline | None] = ContextVar("_deadline", default=None)


def give_way() -> None:
    """Yield to the browser if the turn is over, as `kernels.js` does for compiled code."""
    if (deadline := _deadline.get()) and isTurnOver():
        startTurn(deadline.poll())
        if can_run_sync():
            run_sync(nextTurn())


def race(
    tasks: Sequence[Callable[[], None]],
    stack_bytes: int,
    seconds_left: Callable[[], float],
    halt: Callable[[], None],
) -> None:
    """Run the first task until it ends or no time is left. With one thread, no other could win."""
    overdue = math.inf

    def poll() -> float:
        nonlocal overdue
        if (left := seconds_left()) > 0:
            return left
        halt()
        overdue = min(overdue, time.monotonic() + GRACE_SECONDS)
        return overdue - time.monotonic()

    token = _deadline.set(Deadline(poll, stack_bytes))
    try:
        tasks[0]()
    except HaltedError:
        pass
    except JsException as error:
        # A browser's stack holds fewer plies than a thread's. The search ends as if out of time.
        if error.name != "RangeError":
            raise
    finally:
        _deadline.reset(token)


class LoadedCode:
    """A WebAssembly module made callable."""

    def __init__(self, content: bytes) -> None:
        try:
            kernel = Kernel.new(to_js(content))
        except JsException as error:
            raise NotCompilableError(f"the browser cannot load it: {error.message}") from error
        # Each look-up of a method would make a new proxy.
        self._run, self._run_by_turns = kernel.run, kernel.runByTurns

    def __call__(self, words: list[int]) -> int:
        """Run on flattened arguments."""
        block = pack([0, 0, 0, *words])
        address = block.buffer_info()[0]
        poll, stack_bytes = _deadline.get() or (None, _USUAL_STACK_BYTES)
        if not (poll and can_run_sync()):
            self._run(address, stack_bytes, poll)
        elif rest := self._run_by_turns(address, stack_bytes, poll):
            run_sync(rest)
        result, error = block[:2]
        if error:
            raise_error(error)
        return result


def load(function: Callable[..., int], shape: Hashable) -> LoadedCode | None:
    """The kernel that the app came with, if any."""
    path = Path(__file__).parents[3] / FOLDER / kernel_name(function, shape)
    if (error_file := path.with_suffix(ERROR_SUFFIX)).exists():
        raise NotCompilableError(error_file.read_text("utf-8"))
    if (code := path.with_suffix(CODE_SUFFIX)).exists():
        return LoadedCode(code.read_bytes())
    log.warning("The app lacks the kernel %s, which therefore runs as plain Python.", path.name)
    return None
