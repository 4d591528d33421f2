"""A second process for long searches, which runs at low priority when the server is busy.

Threads would not do: one of low priority can hold Python's lock while all others wait for it.
Each task has a connection of its own, which is handed to that process through its standard input.
"""

import contextlib
import functools
import multiprocessing
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Collection, Generator
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from multiprocessing import reduction
from multiprocessing.connection import Connection
from typing import Final

from plyground.catalog import new_game
from plyground.play.app import ApiError, Control, Json, Task
from plyground.search import trained
from plyground.web.replies import result_or_error

_DIED: Final = ("The search's process has died. Try again.", HTTPStatus.INTERNAL_SERVER_ERROR)
_NICENESS: Final = 15
# How soon a running task hears of a stop or of a new think time.
_WATCH_SECONDS: Final = 0.02


class SearchProcess:
    """Starts the process when it is first needed, and again if it has died."""

    def __init__(self, files_of_rules: Collection[str], is_busy: Callable[[], bool]) -> None:
        self._is_busy = is_busy
        self._command = [sys.executable, "-P", "-m", __name__, *files_of_rules]
        self._lock = threading.Lock()
        self._running: tuple[subprocess.Popen[bytes], socket.socket] | None = None
        if files_of_rules:
            # It has to read them before their author can edit them.
            self._connect()

    def _connect(self) -> socket.socket:
        if self._running is None or self._running[0].poll() is not None:
            self.close()
            ours, theirs = socket.socketpair()
            with theirs:
                # In a group of its own, Ctrl-C does not reach it. It ends when its input does.
                process = subprocess.Popen(
                    self._command, stdin=theirs.fileno(), stdout=subprocess.DEVNULL, process_group=0
                )
            self._running = process, ours
        process, channel = self._running
        if self._is_busy():
            # Only by its group does Linux reach all its threads. It lasts until a restart.
            os.setpriority(os.PRIO_PGRP, process.pid, os.nice(0) + _NICENESS)
        return channel

    def run(self, task: Task, control: Control) -> Generator[Json, None, None]:
        """Run the task in that process, as `task.run(control)` would here."""
        ours, theirs = multiprocessing.Pipe()
        try:
            with theirs, self._lock:
                reduction.sendfds(self._connect(), [theirs.fileno()])
            ours.send((task, control))
            while (message := _next_message(ours, control)) is not None:
                if isinstance(message, ApiError):
                    raise message
                yield message
        except (EOFError, ConnectionError) as error:
            raise ApiError(*_DIED) from error
        finally:
            ours.close()

    def close(self) -> None:
        """End the process, and with it all its tasks."""
        if self._running:
            process, channel = self._running
            channel.close()
            process.kill()
            process.wait()


def _next_message(link: Connection, control: Control) -> Json | ApiError | None:
    link.send((True, told := (control.stopped, control.seconds)))
    while not link.poll(_WATCH_SECONDS):
        if told != (told := (control.stopped, control.seconds)):
            link.send((False, told))
    message: Json | ApiError | None = link.recv()
    return message


def _run_task(link: Connection) -> None:
    with link, ThreadPoolExecutor(1) as thread, contextlib.suppress(EOFError, ConnectionError):
        task, control = link.recv()
        advance = functools.partial(next, task.run(control), None)
        try:
            while True:
                wants_a_message, (control.stopped, control.seconds) = link.recv()
                if wants_a_message:
                    thread.submit(lambda: link.send(result_or_error(advance)))
        finally:
            control.stopped = True


def _serve(files_of_rules: list[str]) -> None:
    trained.log.disabled = True  # the server itself says which weights are used
    for file in files_of_rules:
        new_game(file)
    channel = socket.socket(fileno=sys.stdin.fileno())
    with contextlib.suppress(EOFError):
        while True:
            link = Connection(reduction.recvfds(channel, 1)[0])
            threading.Thread(target=_run_task, args=(link,), daemon=True).start()
    # The server has gone. Nothing here is worth waiting for, not even a compiler.
    os._exit(0)


if __name__ == "__main__":
    _serve(sys.argv[1:])
