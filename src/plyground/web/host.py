"""Keeps games going: it passes requests to the app, runs the AI, and tells those who watch."""

import asyncio
import functools
from collections.abc import AsyncGenerator, Callable, Coroutine, Iterator, Mapping
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Final, NamedTuple

from plyground.play.app import ApiError, App, Control, DueTask, Feed, Json, Task, TaskLength
from plyground.play.app.routing import Call, Route
from plyground.play.app.tasks import Timer
from plyground.search.threads import available_cores
from plyground.web import limits
from plyground.web.commit_queue import CommitQueue
from plyground.web.pool import TaskPool
from plyground.web.replies import result_or_error
from plyground.web.search_process import SearchProcess
from plyground.web.sql_store import SqlStore

_RETRY_SECONDS: Final = 1


@dataclass(eq=False)
class _Watcher:
    """A page that watches a game. A slow one gets only the latest view, so nothing piles up."""

    visitor: str
    latest: Json = field(default_factory=dict)
    has_update: asyncio.Event = field(default_factory=asyncio.Event)


class _Pending(NamedTuple):
    """An AI's move or the end of a clock that is being waited for."""

    key: str
    control: Control
    timer: Timer
    work: asyncio.Task[None]


class _Update(NamedTuple):
    """What follows from a change to a game: each watcher's view, and what is now due."""

    views: dict[_Watcher, Json]
    due: DueTask | None


def _prepare(_: Control, prepare: Callable[[Call], object], call: Call) -> Iterator[Json]:
    yield {"call": call._replace(prepared=prepare(call)), "done": True}


class Host:
    """Runs the app for the server.

    The app and `_touched` belong to the queue's thread, and all else to the event loop.
    """

    def __init__(self, store: SqlStore, games: Mapping[str, str]) -> None:
        self._touched: set[str] = set()
        self._app = App(store, games, server=True, on_change=self._touched.add)
        self._watchers: dict[str, tuple[_Watcher, ...]] = {}
        self._search_process = SearchProcess(
            games.values(), lambda: len(self._watchers) > limits.BUSY_GAMES
        )
        self.queue, self.pool = (
            CommitQueue(store, self._end_batch),
            TaskPool(available_cores(), self._search_process.run),
        )
        self._pending: dict[str, _Pending] = {}
        self._background: set[asyncio.Task[None]] = set()

    async def answer(self, route: Route, params: Json, visitor: str) -> Json | Task | Feed:
        """The app's reply. To ask about a game also wakes its AI, as after a restart."""
        call = Call(self._app, params, visitor)
        if route.prepare:
            has_moves = call.has("record") or call.has("moves")
            length = TaskLength.BRIEF if has_moves else TaskLength.INSTANT
            task = Task(_prepare, (route.prepare, call), length)
            call = (await self.pool.result(task, visitor, Control()))["call"]

        def ask() -> Json | Task | Feed:
            reply = self._app.answer(route, call)
            if isinstance(reply, dict) and (reply.get("thinking") or reply.get("preparing")):
                self._touched.add(reply["id"])
            return reply

        return await self.queue.do(ask)

    def _end_batch(self, is_stored: bool) -> Callable[[], None]:
        touched = self._touched.copy()
        self._touched.clear()
        if not is_stored:
            for game_id in touched:
                self._app.repository.forget(game_id)
            return lambda: None
        updates = {
            each: result_or_error(functools.partial(self._update_of, each)) for each in touched
        }
        return functools.partial(self._publish, updates)

    def _update_of(self, game_id: str) -> _Update:
        watchers = self._watchers.get(game_id, ())
        visitors = {watcher.visitor for watcher in watchers}
        views = {visitor: self._app.view(game_id, visitor) for visitor in visitors}
        return _Update({each: views[each.visitor] for each in watchers}, self._app.due(game_id))

    def _publish(self, updates: dict[str, _Update | ApiError]) -> None:
        for game_id, update in updates.items():
            if isinstance(update, ApiError):
                update = _Update(
                    dict.fromkeys(self._watchers.get(game_id, ()), update.to_json()), None
                )
            for watcher, view in update.views.items():
                if view != watcher.latest:
                    watcher.latest = view
                    watcher.has_update.set()
            self._schedule(game_id, update.due)

    def _schedule(self, game_id: str, due: DueTask | None) -> None:
        is_wanted = due is not None and (due.unattended or game_id in self._watchers)
        if pending := self._pending.get(game_id):
            if due and due.key == pending.key:
                pending.control.seconds = due.seconds
                pending.timer.set(due.delay)
                return
            self._pending.pop(game_id).work.cancel()
        if due and is_wanted:
            control, timer = Control(due.seconds), Timer(due.delay)
            work = self._start(self._run_due(game_id, due, control, timer))
            self._pending[game_id] = _Pending(due.key, control, timer, work)

    def _start(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._background.add(task)
        task.add_done_callback(self._background.discard)
        return task

    async def _run_due(self, game_id: str, due: DueTask, control: Control, timer: Timer) -> None:
        """Run and store what is due, with retries. The update that follows cancels this."""
        result = None

        def complete(result: Json) -> None:
            self._touched.add(game_id)
            self._app.complete(game_id, due.key, result)

        while True:
            try:
                result = result or await self.pool.result(due.task, due.owner, control)
                await timer.wait()
                await self.queue.do(functools.partial(complete, result))
            except ApiError as error:
                if error.status != HTTPStatus.SERVICE_UNAVAILABLE and "error" not in (result or ()):
                    result = error.to_json()
                    continue
            await asyncio.sleep(_RETRY_SECONDS)

    async def views(self, game_id: str, visitor: str) -> AsyncGenerator[Json, None]:
        """The game, now and after each change. When the last watcher leaves, its AI stops."""
        watcher = _Watcher(visitor)
        self._watchers[game_id] = (*self._watchers.get(game_id, ()), watcher)
        try:
            await self._read(game_id)
            while True:
                await watcher.has_update.wait()
                watcher.has_update.clear()
                yield (view := watcher.latest)
                if "error" in view:
                    return
        finally:
            if others := tuple(each for each in self._watchers[game_id] if each is not watcher):
                self._watchers[game_id] = others
            else:
                del self._watchers[game_id]
                self._schedule(game_id, None)

    async def _read(self, game_id: str) -> None:
        def job() -> None:
            self._touched.add(game_id)
            self._app.repository.current(game_id)

        await self.queue.do(job)

    def reread(self, game_id: str) -> None:
        """Read a game again, because another process may have changed it."""
        if game_id in self._watchers or game_id in self._pending:
            self._start(self._read_with_retries(game_id))

    async def _read_with_retries(self, game_id: str) -> None:
        try:
            await self._read(game_id)
        except ApiError as error:
            if error.status == HTTPStatus.SERVICE_UNAVAILABLE:
                asyncio.get_running_loop().call_later(_RETRY_SECONDS, self.reread, game_id)

    def reread_all(self) -> None:
        """Read every open game again."""
        for game_id in {*self._watchers, *self._pending}:
            self.reread(game_id)

    def close(self) -> None:
        """Stop the searches, and let what is being stored finish."""
        for work in self._background:
            work.cancel()
        self.pool.close()
        self._search_process.close()
        self.queue.close()
