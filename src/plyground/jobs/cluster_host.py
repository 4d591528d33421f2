"""What runs on a Dask cluster. Each of its threads looks after one worker process of ours."""

import contextlib
import functools
import pickle
import threading
import time
from typing import Any, Final

from plyground.jobs import bundle
from plyground.jobs.errors import Failure
from plyground.jobs.worker import WATCH_INTERVAL, Fault, Worker
from plyground.native import plain_python

# Nobody ends a job that was killed, so it is forgotten after this long without a task.
_IDLE_SECONDS: Final = 60


class _BundledWork:
    """The job's work. The worker unpacks it, so no user's code runs in Dask's own process."""

    def __init__(self, packed: bundle.Bundle) -> None:
        self._packed = packed

    @functools.cached_property
    def _content(self) -> Any:
        return bundle.unpack(self._packed)

    def __call__(self, task: bytes, faults: list[Fault]) -> bytes:
        perform, compiles = self._content
        with contextlib.nullcontext() if compiles else plain_python():
            return pickle.dumps(perform(pickle.loads(task), faults))


class _Job:
    """What one of Dask's processes holds of a job."""

    def __init__(self, packed: bundle.Bundle) -> None:
        self.perform = _BundledWork(packed)
        self.idle: list[Worker] = []
        self.last_busy = time.monotonic()
        self.is_ended = False


_jobs: dict[str, _Job] = {}
_lock = threading.RLock()


def run_task(name: str, packed: bundle.Bundle | None, task: bytes) -> bytes | None:
    """Run a task, and give its pickled result. None asks for it again with its job's bundle."""
    with _lock:
        if name not in _jobs:
            if packed is None:
                return None
            _end_abandoned_jobs()
            _jobs[name] = _Job(packed)
        job = _jobs[name]
        worker = job.idle.pop() if job.idle else Worker(job.perform, idle_seconds=_IDLE_SECONDS)
    answer = None
    worker.begin(task)
    while not (answer or job.is_ended):
        job.last_busy = time.monotonic()
        answer = worker.answer(WATCH_INTERVAL)
    with _lock:
        if job.is_ended:
            worker.close()
        else:
            job.idle.append(worker)
    result: bytes | Failure | None = answer[0] if answer else None
    return pickle.dumps(result) if isinstance(result, Failure) else result


def end_job(name: str) -> None:
    """End a job's workers. Dask's own `cancel` does not stop a task that has begun."""
    with _lock:
        if job := _jobs.pop(name, None):
            job.is_ended = True
            for worker in job.idle:
                worker.close()


def _end_abandoned_jobs() -> None:
    for name, job in list(_jobs.items()):
        if time.monotonic() > job.last_busy + _IDLE_SECONDS:
            end_job(name)
