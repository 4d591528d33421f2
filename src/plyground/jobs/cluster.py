"""Runs tasks on a Dask cluster. Each of its threads looks after one worker process of ours."""

import contextlib
import functools
import logging
import pickle
import queue
import threading
import uuid
from typing import Any, Final

from plyground.game.errors import quoted
from plyground.jobs import parcel
from plyground.jobs.errors import Failure, JobError
from plyground.jobs.worker import WATCH_INTERVAL, Fault, Perform, Worker
from plyground.native import compiling_is_on, plain_python

_CONNECT_SECONDS: Final = 10
# A second task for each thread hides the time that messages take.
_TASKS_PER_THREAD: Final = 2
# The workers of a job that was killed leave after this long.
_IDLE_SECONDS: Final = 60

log = logging.getLogger(__name__)


class ClusterPool:
    """The workers of the scheduler at an address. Dask repeats the tasks of one that is lost."""

    def __init__(self, perform: Perform, address: str, limit: int | None) -> None:
        try:
            import distributed
        except ImportError:
            raise JobError("a cluster needs Dask: pip install 'plyground[cluster]'") from None
        self._parcel = parcel.pack((perform, compiling_is_on()))
        try:
            self._client: Any = distributed.Client(  # type: ignore[no-untyped-call]
                address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise JobError(f"no Dask scheduler answers at {quoted(address)}: {error}") from error
        self._address, self._limit, self._job = address, limit, uuid.uuid4().hex
        self._numbers: dict[Any, int] = {}
        self._done: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._threads = self._count_threads()
        if not self._threads:
            log.warning("The cluster at %s has no workers yet. Waiting for one.", address)

    @property
    def size(self) -> int:
        return self._limit or _TASKS_PER_THREAD * max(1, self._threads)

    def submit(self, number: int, task: Any) -> None:
        call = functools.partial(_attend, self._job, self._parcel, pickle.dumps(task))
        future = self._client.submit(call, key=f"plyground-{self._job}-{number}")
        self._numbers[future] = number
        future.add_done_callback(self._done.put)

    def collect(self) -> list[tuple[int, Any]]:
        try:
            future = self._done.get(timeout=WATCH_INTERVAL)
        except queue.Empty:
            future = None
        try:
            if future is None:
                self._threads = self._count_threads()
                return []
            return [(self._numbers.pop(future), pickle.loads(future.result()))]
        except Exception as error:
            raise JobError(f"the cluster at {self._address} failed: {error}") from error

    def close(self) -> None:
        # The scheduler may be gone, and then so is all that there was to tidy.
        with contextlib.suppress(Exception):
            if self._client.status == "running":
                self._client.cancel(list(self._numbers))
                self._client.run(_dismiss, self._job)
        self._client.close()

    def _count_threads(self) -> int:
        return sum(self._client.nthreads().values())


# What follows runs on the cluster.
_workers: dict[tuple[str, int], Worker] = {}
_busy: dict[Worker, threading.Event] = {}
_lock = threading.Lock()


class _Unpacking:
    """Opens the parcel in the worker's process, so the user's code never runs in Dask's own."""

    def __init__(self, packed: parcel.Parcel) -> None:
        self._packed = packed

    @functools.cached_property
    def _content(self) -> Any:
        return parcel.unpack(self._packed)

    def __call__(self, task: bytes, faults: list[Fault]) -> bytes:
        perform, compiles = self._content
        with contextlib.nullcontext() if compiles else plain_python():
            return pickle.dumps(perform(pickle.loads(task), faults))


def _attend(job: str, packed: parcel.Parcel, task: bytes) -> bytes:
    key, dismissed = (job, threading.get_ident()), threading.Event()
    with _lock:
        if key not in _workers:
            _workers[key] = Worker(_Unpacking(packed), idle_seconds=_IDLE_SECONDS)
        _busy[worker := _workers[key]] = dismissed
    answer = None
    worker.begin(task)
    while not (answer or dismissed.is_set()):
        answer = worker.answer(WATCH_INTERVAL)
    with _lock:
        del _busy[worker]
        if dismissed.is_set():
            worker.close()
    result = answer[0] if answer else b""
    return pickle.dumps(result) if isinstance(result, Failure) else result


def _dismiss(job: str) -> None:
    with _lock:
        for worker in [_workers.pop(key) for key in list(_workers) if key[0] == job]:
            if worker in _busy:
                _busy[worker].set()
            else:
                worker.close()
