"""Long calls that the caller can stop: on threads or, in WebAssembly, by turns."""

import sys
import threading
from collections.abc import Callable, Sequence
from typing import Final

IN_WEBASSEMBLY: Final = sys.platform == "emscripten"

# How often the caller looks for a stop or a new limit, in seconds.
_WATCH_INTERVAL: Final = 0.004

_starting = threading.Lock()


def give_way() -> None:
    """Call this often in a long task. Where there are no threads, all else runs only here."""


def race(
    tasks: Sequence[Callable[[], None]],
    stack_bytes: int,
    seconds_left: Callable[[], float],
    halt: Callable[[], None],
) -> None:
    """Run the tasks side by side. When one ends or no time is left, `halt` must end them all."""
    errors: list[BaseException] = []
    done = threading.Event()

    def work(task: Callable[[], None]) -> None:
        try:
            task()
        except BaseException as error:
            errors.append(error)
        halt()
        done.set()

    threads = [threading.Thread(target=work, args=(task,), daemon=True) for task in tasks]
    try:
        _start(threads, stack_bytes)
        while (left := seconds_left()) > 0 and not done.wait(min(left, _WATCH_INTERVAL)):
            pass
    finally:
        halt()
        for thread in threads:
            if thread.is_alive():
                thread.join()
    if errors:
        raise errors[0]


def _start(threads: list[threading.Thread], stack_bytes: int) -> None:
    # The size is a setting of the whole process, so put it back.
    with _starting:
        usual = threading.stack_size(stack_bytes)
        try:
            for thread in threads:
                thread.start()
        finally:
            threading.stack_size(usual)


if IN_WEBASSEMBLY:
    from plyground.native.wasm.turns import give_way, race  # noqa: F401
