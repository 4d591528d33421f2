"""Keeps games going: it passes requests to the app, runs the AI, and tells those who watch."""

import asyncio
import functools
from collections.abc import AsyncGenerator, Callable, Coroutine, Iterator, Mapping
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Final, NamedTuple

from plyground.play.app import ApiError, App, Control, Due, Feed, Json, Length, Task
from plyground.play.app.routing import Call, Route
from plyground.play.app.timer import Timer
from plyground.search.threads import available_cores
from plyground.web import limits
from plyground.web.commit_queue import CommitQueue
from plyground.web.faults import outcome_of
from plyground.web.pool import Pool
from plyground.web.search_process import SearchProcess
from plyground.web.sql_store import SqlStore

_RETRY_SECONDS: Final = 1


@dataclass(eq=False)
class _Watcher:
    """A slow reader gets only the latest view, so nothing piles up for it."""

    visitor: str
    latest: Json = field(default_factory=dict)
    has_news: asyncio.Event = field(default_factory=asyncio.Event)


class _Thought(NamedTuple):
    key: str
    control: Control
    timer: Timer
    work: asyncio.Task[None]


class _News(NamedTuple):
    views: dict[_Watcher, Json]
    due: Due | None


def _prepare(_: Control, prepare: Callable[[Call], object], call: Call) -> Iterator[Json]:
    yield {"call": call._replace(prepared=prepare(call)), "done": True}


class Host:
    """The app and `_touched` belong to the queue's thread, and all else to the event loop."""

    def __init__(self, store: SqlStore, games: Mapping[str, str]) -> None:
        self._touched: set[str] = set()
        self._app = App(store, games, server=True, on_change=self._touched.add)
        self._watchers: dict[str, tuple[_Watcher, ...]] = {}
        self._search_process = SearchProcess(
            games.values(), lambda: len(self._watchers) > limits.CROWD
        )
        self.queue, self.pool = (
            CommitQueue(store, self._conclude),
            Pool(available_cores(), self._search_process.run),
        )
        self._thoughts: dict[str, _Thought] = {}
        self._chores: set[asyncio.Task[None]] = set()

    async def answer(self, route: Route, params: Json, visitor: str) -> Json | Task | Feed:
        """The app's reply. To ask about a game also wakes its AI, as after a restart."""
        call = Call(self._app, params, visitor)
        if route.prepare:
            has_moves = call.has("record") or call.has("moves")
            length = Length.BRIEF if has_moves else Length.INSTANT
            task = Task(_prepare, (route.prepare, call), length)
            call = (await self.pool.result(task, visitor, Control()))["call"]

        def ask() -> Json | Task | Feed:
            reply = self._app.answer(route, call)
            if isinstance(reply, dict) and (reply.get("thinking") or reply.get("preparing")):
                self._touched.add(reply["id"])
            return reply

        return await self.queue.do(ask)

    def _conclude(self, is_stored: bool) -> Callable[[], None]:
        touched = self._touched.copy()
        self._touched.clear()
        if not is_stored:
            for game_id in touched:
                self._app.repository.forget(game_id)
            return lambda: None
        news = {each: outcome_of(functools.partial(self._news_of, each)) for each in touched}
        return functools.partial(self._publish, news)

    def _news_of(self, game_id: str) -> _News:
        watchers = self._watchers.get(game_id, ())
        visitors = {watcher.visitor for watcher in watchers}
        views = {visitor: self._app.view(game_id, visitor) for visitor in visitors}
        return _News({each: views[each.visitor] for each in watchers}, self._app.due(game_id))

    def _publish(self, all_news: dict[str, _News | ApiError]) -> None:
        for game_id, news in all_news.items():
            if isinstance(news, ApiError):
                news = _News(dict.fromkeys(self._watchers.get(game_id, ()), news.to_json()), None)
            for watcher, view in news.views.items():
                if view != watcher.latest:
                    watcher.latest = view
                    watcher.has_news.set()
            self._attend_to(game_id, news.due)

    def _attend_to(self, game_id: str, due: Due | None) -> None:
        is_wanted = due is not None and (due.unattended or game_id in self._watchers)
        if thought := self._thoughts.get(game_id):
            if due and due.key == thought.key:
                thought.control.seconds = due.seconds
                thought.timer.set(due.delay)
                return
            self._thoughts.pop(game_id).work.cancel()
        if due and is_wanted:
            control, timer = Control(due.seconds), Timer(due.delay)
            work = self._start(self._think(game_id, due, control, timer))
            self._thoughts[game_id] = _Thought(due.key, control, timer, work)

    def _start(self, chore: Coroutine[None, None, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(chore)
        self._chores.add(task)
        task.add_done_callback(self._chores.discard)
        return task

    async def _think(self, game_id: str, due: Due, control: Control, timer: Timer) -> None:
        """The news of the move cancels this. It tries again while the server is in trouble."""
        result = None

        def complete(result: Json) -> None:
            self._touched.add(game_id)
            self._app.complete(game_id, due.key, result)

        while True:
            try:
                result = result or await self.pool.result(due.task, due.owner, control)
                await timer.wait()
                await self.queue.do(functools.partial(complete, result))
            except ApiError as refusal:
                if refusal.status != HTTPStatus.SERVICE_UNAVAILABLE and "error" not in (
                    result or ()
                ):
                    result = refusal.to_json()
                    continue
            await asyncio.sleep(_RETRY_SECONDS)

    async def views(self, game_id: str, visitor: str) -> AsyncGenerator[Json, None]:
        """The game, now and after each change. When the last watcher leaves, its AI stops."""
        watcher = _Watcher(visitor)
        self._watchers[game_id] = (*self._watchers.get(game_id, ()), watcher)
        try:
            await self._read(game_id)
            while True:
                await watcher.has_news.wait()
                watcher.has_news.clear()
                yield (view := watcher.latest)
                if "error" in view:
                    return
        finally:
            if others := tuple(each for each in self._watchers[game_id] if each is not watcher):
                self._watchers[game_id] = others
            else:
                del self._watchers[game_id]
                self._attend_to(game_id, None)

    async def _read(self, game_id: str) -> None:
        def job() -> None:
            self._touched.add(game_id)
            self._app.repository.current(game_id)

        await self.queue.do(job)

    def reread(self, game_id: str) -> None:
        """Another process may have changed the game."""
        if game_id in self._watchers or game_id in self._thoughts:
            self._start(self._read_patiently(game_id))

    async def _read_patiently(self, game_id: str) -> None:
        try:
            await self._read(game_id)
        except ApiError as refusal:
            if refusal.status == HTTPStatus.SERVICE_UNAVAILABLE:
                asyncio.get_running_loop().call_later(_RETRY_SECONDS, self.reread, game_id)

    def reread_all(self) -> None:
        """Any game may have changed."""
        for game_id in {*self._watchers, *self._thoughts}:
            self.reread(game_id)

    def close(self) -> None:
        """Stop the searches, and let what is being stored finish."""
        for chore in self._chores:
            chore.cancel()
        self.pool.close()
        self._search_process.close()
        self.queue.close()
