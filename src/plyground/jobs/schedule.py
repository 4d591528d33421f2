"""`run`, which hands a job's tasks to a pool of workers and gives back their results in order."""

import contextlib
import functools
import itertools
import logging
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from multiprocessing.connection import wait
from typing import Any, Final, NamedTuple, Protocol, TypeVar

from plyground.jobs.errors import Failure, JobError, WorkerError
from plyground.jobs.journal import Journal, StrPath
from plyground.jobs.worker import WATCH_INTERVAL, Fault, Perform, Worker
from plyground.search.threads import MAX_THREADS, available_cores
from plyground.validation import whole

Task = TypeVar("Task")
Result = TypeVar("Result")

# How far a worker may run ahead of a slow task. It bounds the results that wait in memory.
_LEAD_PER_WORKER: Final = 128

log = logging.getLogger(__name__)


class Pool(Protocol):
    """Takes numbered tasks, and gives their answers in any order."""

    @property
    def size(self) -> int:
        """How many tasks it should hold at once."""

    def submit(self, number: int, task: Any) -> None:
        """Begin a task."""

    def collect(self) -> list[tuple[int, Any]]:
        """The answers that have come, after a short wait for one."""

    def close(self) -> None:
        """Drop whatever is under way."""


class LocalPool:
    """Workers on this machine. Each starts only when there is a task for it."""

    def __init__(self, perform: Perform, size: int) -> None:
        self.size, self._perform = size, perform
        self._idle: list[Worker] = []
        self._busy: dict[int, Worker] = {}

    def submit(self, number: int, task: Any) -> None:
        self._busy[number] = self._idle.pop() if self._idle else Worker(self._perform)
        self._busy[number].begin(task)

    def collect(self) -> list[tuple[int, Any]]:
        wait([worker.fileno() for worker in self._busy.values()], WATCH_INTERVAL)
        answers = []
        for number, worker in list(self._busy.items()):
            if answer := worker.answer():
                answers.append((number, answer[0]))
                self._idle.append(self._busy.pop(number))
        return answers

    def close(self) -> None:
        for worker in (*self._idle, *self._busy.values()):
            worker.close()


class InProcessPool:
    """Runs tasks in this process, as for a debugger. Nothing guards against a hang or a crash."""

    size = 1

    def __init__(self, perform: Perform) -> None:
        self._perform = perform

    def submit(self, number: int, task: Any) -> None:
        self._number, self._task = number, task

    def collect(self) -> list[tuple[int, Any]]:
        return [(self._number, self._perform(self._task, []))]

    def close(self) -> None:
        """There is nothing to end."""


def run(
    work: Callable[[Task], Result],
    tasks: Iterable[Task],
    *,
    workers: int | None = None,
    cluster: str | None = None,
    journal: Journal | None = None,
    rescue: Callable[[Task, Fault], Task] | None = None,
) -> Generator[Result, None, None]:
    """`work(task)` for each task, in the tasks' order. Closing the generator ends the job.

    There is one worker for each core unless `workers` says otherwise, and with 0 the work is done
    in this process. `cluster` is the address of a Dask scheduler. `work` may be any callable, and
    each worker keeps its own copy from task to task. Tasks and results must pickle. An error in
    `work` is raised here, and the task of a killed worker runs again.

    Results that `journal` already holds are read and not computed. If a task crashes or hangs
    after a call of `watch`, then `rescue(task, fault)` gives the task to run in its place.
    """
    pool = _pool(functools.partial(_perform, work, rescue), workers, cluster)
    return _in_order(pool, enumerate(tasks), journal)


class JobOptions(NamedTuple):
    """Where a job runs, and the journal that its results are written to."""

    workers: int | None = None
    cluster: str | None = None
    journal: StrPath | None = None

    def for_threads(self, threads: int) -> "JobOptions":
        """The options for tasks of so many threads: by default, only the workers that fit."""
        if self.workers is None and self.cluster is None:
            return self._replace(workers=max(1, available_cores() // threads))
        return self

    @contextlib.contextmanager
    def running(
        self,
        work: Callable[[Task], Result],
        tasks: Iterable[Task],
        settings: Callable[[], Mapping[str, object]] = dict,
        code: Iterable[object] = (),
        rescue: Callable[[Task, Fault], Task] | None = None,
    ) -> Iterator[Iterator[Result]]:
        """The results of `run`, within a block. `settings` and `code` are for the `Journal`."""
        with contextlib.ExitStack() as stack:
            journal = None
            if self.journal is not None:
                journal = stack.enter_context(Journal(self.journal, settings(), code))
            if journal:
                log.warning("Resuming from %s.", journal.path)
            results = run(
                work,
                tasks,
                workers=self.workers,
                cluster=self.cluster,
                journal=journal,
                rescue=rescue,
            )
            yield stack.enter_context(contextlib.closing(results))


def _perform(
    work: Callable[[Any], Any],
    rescue: Callable[[Any, Fault], Any] | None,
    task: Any,
    faults: list[Fault],
) -> Any:
    for fault in faults:
        if rescue is None:
            raise JobError(f"a worker was lost at {fault.note} ({fault.death or 'out of time'})")
        task = rescue(task, fault)
    return work(task)


def _pool(perform: Perform, workers: int | None, cluster: str | None) -> Pool:
    count = None if workers is None else whole("workers", workers, 0, MAX_THREADS)
    if cluster is not None:
        from plyground.jobs.cluster import ClusterPool

        return ClusterPool(perform, cluster, count)
    return InProcessPool(perform) if count == 0 else LocalPool(perform, count or available_cores())


def _in_order(
    pool: Pool, tasks: "enumerate[Any]", journal: Journal | None
) -> Generator[Any, None, None]:
    answers: dict[int, Any] = {}
    drawn = under_way = 0

    def hand_out(awaited: int) -> None:
        nonlocal drawn, under_way
        while under_way < pool.size and drawn < awaited + _LEAD_PER_WORKER * pool.size:
            if (numbered := next(tasks, None)) is None:
                return
            if journal is None or drawn not in journal:
                pool.submit(*numbered)
                under_way += 1
            drawn += 1

    with contextlib.closing(pool):
        for awaited in itertools.count():
            hand_out(awaited)
            if awaited == drawn:
                return
            if journal is not None and awaited in journal:
                yield journal[awaited]
                continue
            while awaited not in answers:
                for number, answer in pool.collect():
                    answers[number] = answer
                    under_way -= 1
                    if journal is not None and not isinstance(answer, Failure):
                        journal.add(number, answer)
                hand_out(awaited)
            if isinstance(answer := answers.pop(awaited), Failure):
                raise answer.error from WorkerError(answer.trace)
            yield answer
