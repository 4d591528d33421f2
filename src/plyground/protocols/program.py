"""An outside program's process, with line-by-line input and output. It never outlives ours."""

import contextlib
import os
import selectors
import signal
import subprocess
import time
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Final

from plyground.game import InputError
from plyground.game.errors import quoted

_READ_BYTES: Final = 1 << 16
_MAX_LINE_BYTES: Final = 1 << 20
_OUTPUT_TAIL_BYTES: Final = 1 << 10
_SECONDS_TO_LEAVE: Final = 1.0
# Its input ends when we do, even if we are killed. It then kills its group, the engine included.
_WATCHDOG: Final = ("/bin/sh", "-c", "read _; kill -s KILL 0")


class EngineError(InputError):
    """An outside engine that cannot start, dies, hangs or breaks its protocol."""


class Program:
    """A running engine, in a process group of its own."""

    def __init__(self, arguments: Sequence[str], folder: Path, *, hears_errors: bool) -> None:
        """With `hears_errors`, what it writes to standard error counts as an answer too."""
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        watchdog = subprocess.Popen(
            _WATCHDOG, stdin=pipe, stdout=nowhere, stderr=nowhere, process_group=0
        )
        try:
            self._process = subprocess.Popen(
                arguments,
                bufsize=0,
                stdin=pipe,
                stdout=pipe,
                stderr=subprocess.STDOUT if hears_errors else pipe,
                cwd=folder,
                process_group=watchdog.pid,
            )
        except OSError as error:
            watchdog.communicate()
            raise EngineError(f"cannot be started: {error.filename}: {error.strerror}") from None
        self._unread, self._output_tail = b"", b""
        self._outputs = selectors.PollSelector()
        for output in filter(None, (self._process.stdout, self._process.stderr)):
            self._outputs.register(output, selectors.EVENT_READ)
        self.close = weakref.finalize(self, _end, self._process, watchdog, os.getpid())

    def send(self, line: str) -> None:
        """Write one line. If the program has gone, `receive` will say so."""
        assert self._process.stdin is not None
        with contextlib.suppress(BrokenPipeError):
            self._process.stdin.write(f"{line}\n".encode())

    def receive(self, deadline: float) -> str:
        """The next line. Raises `TimeoutError` at the deadline, which is on the monotonic clock."""
        while True:
            if (left := deadline - time.monotonic()) <= 0:
                raise TimeoutError
            if b"\n" in self._unread:
                line, _, self._unread = self._unread.partition(b"\n")
                return line.decode(errors="replace").strip()
            if len(self._unread) > _MAX_LINE_BYTES:
                raise EngineError(f"wrote a line of more than {_MAX_LINE_BYTES:,} bytes")
            ready = self._outputs.select(min(left, _SECONDS_TO_LEAVE))
            # A child of the engine may keep its output open after the engine has gone.
            if not ready and self._process.poll() is not None:
                raise self._exit_error()
            # Standard error comes first, since it may hold the reason for an end.
            for key, _ in sorted(ready, key=lambda each: each[0].fileobj is self._process.stdout):
                self._take(key)

    def _take(self, key: selectors.SelectorKey) -> None:
        content = os.read(key.fd, _READ_BYTES)
        self._output_tail = (self._output_tail + content)[-_OUTPUT_TAIL_BYTES:]
        if key.fileobj is self._process.stdout:
            if not content:
                raise self._exit_error()
            self._unread += content
        elif not content:
            self._outputs.unregister(key.fileobj)

    def _exit_error(self) -> EngineError:
        try:
            status = self._process.wait(_SECONDS_TO_LEAVE)
        except subprocess.TimeoutExpired:
            return EngineError("closed its output")
        how = f"status {status}" if status >= 0 else f"signal {-status}"
        words = self._output_tail.decode(errors="replace").strip().rpartition("\n")[2]
        return EngineError(f"ended with {how}" + (f" after {quoted(words)}" if words else ""))


def _end(engine: subprocess.Popen[bytes], watchdog: subprocess.Popen[bytes], owner: int) -> None:
    if os.getpid() != owner:
        return
    try:
        # GTP and NBoard have this word, and an engine may have a book to save.
        with contextlib.suppress(BrokenPipeError, subprocess.TimeoutExpired):
            assert engine.stdin is not None
            engine.stdin.write(b"quit\n")
            engine.stdin.close()
            engine.wait(_SECONDS_TO_LEAVE)
    finally:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(watchdog.pid, signal.SIGKILL)
        engine.kill()
        for process in (engine, watchdog):
            process.wait()
            for stream in filter(None, (process.stdin, process.stdout, process.stderr)):
                stream.close()
