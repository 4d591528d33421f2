"""Sends tasks to a Dask cluster, where `cluster_host` runs them."""

import contextlib
import functools
import itertools
import logging
import pickle
import queue
import time
import uuid
import warnings
from collections.abc import Iterator
from typing import Any, Final

from plyground.game.errors import quoted
from plyground.jobs import bundle, cluster_host
from plyground.jobs.errors import JobError
from plyground.jobs.worker import WATCH_INTERVAL, Perform
from plyground.native import compiling_is_on

_CONNECT_SECONDS: Final = 10
# A second task for each thread hides the time that messages take.
_TASKS_PER_THREAD: Final = 2
# Workers may join at any time.
_SECONDS_BETWEEN_COUNTS: Final = 1.0

log = logging.getLogger(__name__)


def _dasks_logs() -> list[logging.Logger]:
    """All of Dask's loggers, since a filter does not pass from one to those below it."""
    names = list(logging.root.manager.loggerDict)
    return [logging.getLogger(name) for name in names if name.partition(".")[0] == "distributed"]


def _has_no_traceback(entry: logging.LogRecord) -> bool:
    """A log filter. Dask logs a traceback for a lost scheduler, which we report in a line."""
    return entry.exc_info is None


class ClusterPool:
    """A pool on the Dask scheduler at an address. Dask repeats the tasks of a lost worker."""

    def __init__(self, perform: Perform, address: str, limit: int | None) -> None:
        try:
            import distributed
        except ImportError:
            raise JobError('a cluster needs Dask: in the clone, pip install ".[cluster]"') from None
        self._bundle = bundle.pack((perform, compiling_is_on()))
        try:
            self._client: Any = distributed.Client(  # type: ignore[no-untyped-call]
                address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise JobError(f"no Dask scheduler answers at {quoted(address)}: {error}") from error
        for each in _dasks_logs():
            each.addFilter(_has_no_traceback)
        self._address, self._limit, self._job = address, limit, uuid.uuid4().hex
        self._keys = (f"plyground-{self._job}-{count}" for count in itertools.count())
        self._under_way: dict[Any, tuple[int, bytes]] = {}
        self._done: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._count_threads()
        if not self._threads:
            log.warning("The cluster at %s has no workers yet. Waiting for one.", address)

    @property
    def size(self) -> int:
        return self._limit or _TASKS_PER_THREAD * max(1, self._threads)

    def submit(self, number: int, task: Any) -> None:
        self._send(number, pickle.dumps(task), None)

    def collect(self) -> list[tuple[int, Any]]:
        try:
            future = self._done.get(timeout=WATCH_INTERVAL)
        except queue.Empty:
            future = None
        with self._reporting_a_loss():
            if time.monotonic() > self._counted + _SECONDS_BETWEEN_COUNTS:
                self._count_threads()
            if future is None:
                return []
            number, task = self._under_way.pop(future)
            answer = future.result()
        if answer is None:
            # The bundle may be large, so it goes only where it is missed.
            self._send(number, task, self._bundle)
            return []
        return [(number, pickle.loads(answer))]

    def close(self) -> None:
        # The scheduler may be gone, and then so is all that there was to tidy.
        with contextlib.suppress(Exception):
            if self._client.status == "running":
                self._client.cancel(list(self._under_way))
                self._client.run(cluster_host.end_job, self._job)
        self._client.close()
        for each in _dasks_logs():
            each.removeFilter(_has_no_traceback)

    def _send(self, number: int, task: bytes, packed: bundle.Bundle | None) -> None:
        call = functools.partial(cluster_host.run_task, self._job, packed, task)
        with self._reporting_a_loss(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            future = self._client.submit(call, key=next(self._keys))
        self._under_way[future] = number, task
        future.add_done_callback(self._done.put)

    def _count_threads(self) -> None:
        self._threads: int = sum(self._client.nthreads().values())
        self._counted = time.monotonic()

    @contextlib.contextmanager
    def _reporting_a_loss(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            cause = " ".join(str(error).split())
            raise JobError(f"the cluster at {self._address} failed: {cause}") from error
