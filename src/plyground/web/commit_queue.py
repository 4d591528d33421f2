"""Group commit: the one thread that uses the app and its store.

Jobs that arrive while it is busy are then run together and share one commit, so the busier
the server, the less each change waits for the disk. None is answered before that commit.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Final, NamedTuple, TypeVar

from plyground.play.app import ApiError
from plyground.web.replies import BUSY, result_or_error
from plyground.web.sql_store import SqlStore

_LARGEST_BATCH: Final = 32
_MOST_WAITING: Final = 5000

Result = TypeVar("Result")


class _Job(NamedTuple):
    run: Callable[[], Any]
    answer: asyncio.Future[Any]


class CommitQueue:
    """Runs jobs in batches, each batch in one transaction.

    `end_batch(is_stored)` is called on the thread after each, and what it returns runs on the loop.
    """

    def __init__(self, store: SqlStore, end_batch: Callable[[bool], Callable[[], None]]) -> None:
        self._store, self._end_batch = store, end_batch
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="commit")
        self._waiting: deque[_Job] = deque()
        self._working: asyncio.Task[None] | None = None

    async def do(self, job: Callable[[], Result]) -> Result:
        """The job's result, once its changes are stored. Any failure is an `ApiError`."""
        if len(self._waiting) >= _MOST_WAITING:
            raise ApiError(*BUSY)
        answer: asyncio.Future[Result | ApiError] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Job(job, answer))
        if self._working is None or self._working.done():
            self._working = asyncio.create_task(self._work())
        if isinstance(outcome := await answer, ApiError):
            raise outcome
        return outcome

    async def _work(self) -> None:
        loop, waiting = asyncio.get_running_loop(), self._waiting
        while waiting:
            batch = [waiting.popleft() for _ in range(min(len(waiting), _LARGEST_BATCH))]
            outcomes, follow_up = await loop.run_in_executor(self._thread, self._run, batch)
            for job, outcome in zip(batch, outcomes, strict=True):
                if not job.answer.cancelled():
                    job.answer.set_result(outcome)
            follow_up()

    def _run(self, batch: list[_Job]) -> tuple[list[object], Callable[[], None]]:
        try:
            with self._store.transaction():
                outcomes = [result_or_error(job.run) for job in batch]
        except ApiError as error:
            return [ApiError(str(error), error.status) for _ in batch], self._end_batch(False)
        return outcomes, self._end_batch(True)

    def close(self) -> None:
        """Let what is being stored finish."""
        self._waiting.clear()
        self._thread.shutdown()
