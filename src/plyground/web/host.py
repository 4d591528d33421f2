"""Keeps games going: it passes requests to the app, runs the AI, and tells those who watch."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncGenerator, Callable, Coroutine, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Final, NamedTuple, TypeVar

from plyground.play.app import App, Control, Due, Feed, Json, Refusal, Store, Task
from plyground.play.app.routing import Route
from plyground.search.crew import available_cores
from plyground.web.pool import Pool

FAULT: Final = Refusal("The server failed. Its log says why.", HTTPStatus.INTERNAL_SERVER_ERROR)

_MOST_PENDING: Final = 2000
_RETRY_SECONDS: Final = 1

Result = TypeVar("Result")
log = logging.getLogger(__name__)


@dataclass(eq=False)
class _Watcher:
    """A slow reader gets only the latest view, so nothing piles up for it."""

    visitor: str
    latest: Json = field(default_factory=dict)
    has_news: asyncio.Event = field(default_factory=asyncio.Event)


class _Thought(NamedTuple):
    key: str
    control: Control
    work: asyncio.Task[None]


class _News(NamedTuple):
    game_id: str
    views: dict[_Watcher, Json]
    due: Due | None


class Host:
    """The app and its store have one thread, the desk. All else here belongs to the event loop."""

    def __init__(self, store: Store, games: Mapping[str, str]) -> None:
        self._touched: list[str] = []
        self.app = App(store, games, server=True, on_change=self._touched.append)
        self.pool = Pool(available_cores())
        self._desk = ThreadPoolExecutor(1, thread_name_prefix="desk")
        self._pending = 0
        self._watchers: dict[str, tuple[_Watcher, ...]] = {}
        self._thoughts: dict[str, _Thought] = {}
        self._chores: set[asyncio.Task[None]] = set()

    async def answer(self, route: Route, params: Json, visitor: str) -> Json | Task | Feed:
        """The app's reply. To ask about a game also wakes its AI, as after a restart."""
        if self._pending >= _MOST_PENDING:
            raise Refusal(
                "The server is too busy. Try again shortly.", HTTPStatus.SERVICE_UNAVAILABLE
            )

        def ask() -> Json | Task | Feed:
            reply = self.app.answer(route, params, visitor)
            if isinstance(reply, dict) and reply.get("thinking"):
                self._touched.append(reply["id"])
            return reply

        return await self.at_the_desk(ask)

    async def at_the_desk(self, errand: Callable[[], Result]) -> Result:
        """Use the app, and then act on whatever that has changed, even if the caller has left."""
        loop = asyncio.get_running_loop()

        def run() -> Result:
            try:
                return errand()
            finally:
                touched = dict.fromkeys(self._touched)
                self._touched.clear()
                for game_id in touched:
                    loop.call_soon_threadsafe(self._publish, self._news_of(game_id))

        self._pending += 1
        try:
            return await loop.run_in_executor(self._desk, run)
        finally:
            self._pending -= 1

    def _news_of(self, game_id: str) -> _News:
        watchers = self._watchers.get(game_id, ())
        try:
            visitors = {watcher.visitor for watcher in watchers}
            views = {visitor: self.app.view(game_id, visitor) for visitor in visitors}
        except Refusal as refusal:
            return _News(game_id, dict.fromkeys(watchers, refusal.to_json()), None)
        return _News(
            game_id, {each: views[each.visitor] for each in watchers}, self.app.due(game_id)
        )

    def _publish(self, news: _News) -> None:
        game_id, views, due = news
        for watcher, view in views.items():
            if view != watcher.latest:
                watcher.latest = view
                watcher.has_news.set()
        thought = self._thoughts.get(game_id)
        if thought and due and thought.key == due.key:
            thought.control.seconds = due.seconds
            return
        self._stop_thinking(game_id)
        if due and (due.unattended or game_id in self._watchers):
            control = Control(due.seconds)
            work = self._start(self._think(game_id, due, control))
            self._thoughts[game_id] = _Thought(due.key, control, work)

    def _start(self, chore: Coroutine[None, None, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(chore)
        self._chores.add(task)
        task.add_done_callback(self._chores.discard)
        return task

    def _stop_thinking(self, game_id: str) -> None:
        if thought := self._thoughts.pop(game_id, None):
            thought.work.cancel()

    async def _think(self, game_id: str, due: Due, control: Control) -> None:
        loop = asyncio.get_running_loop()
        earliest = loop.time() + due.delay
        try:
            result = await self.pool.result(due.task, due.owner, control)
        except Refusal as refusal:
            result = refusal.to_json()
        except Exception:
            log.exception("The AI could not move.")
            result = FAULT.to_json()
        if (rest := earliest - loop.time()) > 0:
            await asyncio.sleep(rest)

        def complete() -> None:
            self.app.complete(game_id, due.key, result)
            self._touched.append(game_id)

        # The news of the move cancels this. It goes on only while the database is out of reach.
        while True:
            with contextlib.suppress(Refusal):
                await self.at_the_desk(complete)
            await asyncio.sleep(_RETRY_SECONDS)

    async def views(self, game_id: str, visitor: str) -> AsyncGenerator[Json, None]:
        """The game, now and after each change. When the last watcher leaves, its AI stops."""
        watcher = _Watcher(visitor)
        self._watchers[game_id] = (*self._watchers.get(game_id, ()), watcher)
        try:
            self.reread(game_id)
            while "error" not in watcher.latest:
                await watcher.has_news.wait()
                watcher.has_news.clear()
                yield watcher.latest
        finally:
            if others := tuple(each for each in self._watchers[game_id] if each is not watcher):
                self._watchers[game_id] = others
            else:
                del self._watchers[game_id]
                self._stop_thinking(game_id)

    def reread(self, game_id: str) -> None:
        """Another process may have changed the game."""

        def errand() -> None:
            if game_id in self._watchers or game_id in self._thoughts:
                self._touched.append(game_id)
                self.app.keeper.current(game_id)

        async def chore() -> None:
            with contextlib.suppress(Refusal):
                await self.at_the_desk(errand)

        self._start(chore())

    def reread_all(self) -> None:
        """Any game may have changed."""
        for game_id in {*self._watchers, *self._thoughts}:
            self.reread(game_id)

    def close(self) -> None:
        """Stop the searches, and let what is being stored finish."""
        for chore in self._chores:
            chore.cancel()
        self.pool.close()
        self._desk.shutdown(cancel_futures=True)
