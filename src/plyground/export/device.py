"""Hosts the app inside the worker: for one person, with tasks that take turns on one thread."""

import asyncio
import contextlib
import json
import logging
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from http import HTTPStatus
from typing import Any, Final, Protocol

from plyground.export.contents import installed_app
from plyground.play.app import ApiError, Control, DueTask, Feed, Json, MemoryStore, Request, Task
from plyground.play.app.errors import fault_in_rules
from plyground.play.app.tasks import Timer

_VISITOR: Final = "local"

log = logging.getLogger(__name__)


class WebWorker(Protocol):
    """What `worker.js` provides."""

    def write(self, key: str, text: str | None) -> None:
        """Store a row, or remove it."""

    def stored(self) -> Awaitable[object]:
        """Done once all that was written is safe."""

    def send(self, exchange: int, text: str, is_last: bool) -> None:
        """Give the page a message, once all that was written is safe."""


class _MirroredStore(MemoryStore):
    def __init__(self, rows: Sequence[Sequence[str]], worker: WebWorker) -> None:
        super().__init__()
        self._worker = worker
        for key, text in rows:
            # One damaged row must not keep the app from starting.
            with contextlib.suppress(ValueError, TypeError):
                document, holders = json.loads(text)
                self.rows[key] = [document, holders]

    def save(self, key: str, document: Json, holders: Sequence[str]) -> bool:
        if is_saved := super().save(key, document, holders):
            self._worker.write(key, json.dumps(self.rows[key]))
        return is_saved

    def delete(self, key: str) -> None:
        super().delete(key)
        self._worker.write(key, None)


class Device:
    """The app's host in the browser's worker. An AI thinks only while its game is watched.

    An exchange is one request with all its replies.
    """

    def __init__(self, rows: str, worker: WebWorker) -> None:
        self._worker = worker
        self._app = installed_app(_MirroredStore(json.loads(rows), worker), self._note_change)
        self._feeds: dict[int, str] = {}  # the game of each exchange that watches one
        self._tasks: dict[int, Control] = {}
        self._thinking: dict[str, tuple[str, Control, Timer]] = {}  # what is due, by game
        self._running: set[asyncio.Future[None]] = set()

    def open(self, exchange: int, request: str) -> None:
        """Answer a request, given as JSON."""
        try:
            reply = self._app.handle(Request(**json.loads(request), visitor=_VISITOR))
        except Exception as error:
            reply = _failure(error)
        if isinstance(reply, Task):
            self._tasks[exchange] = control = Control()
            self._start(self._stream(exchange, reply, control))
        elif isinstance(reply, Feed):
            self._feeds[exchange] = reply.game_id
            self._refresh(reply.game_id)
        else:
            self._send(exchange, reply, is_last=True)

    def close(self, exchange: int) -> None:
        """Stop whatever runs for the exchange."""
        if control := self._tasks.pop(exchange, None):
            control.stopped = True
        if game_id := self._feeds.pop(exchange, None):
            self._refresh(game_id)

    def _send(self, exchange: int, message: Json, *, is_last: bool) -> None:
        self._worker.send(exchange, json.dumps(message), is_last)

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        # The event loop holds its tasks only weakly.
        self._running.add(running := asyncio.ensure_future(work))
        running.add_done_callback(self._running.discard)

    async def _stream(self, exchange: int, task: Task, control: Control) -> None:
        last = await self._run(
            task, control, lambda each: self._send(exchange, each, is_last=False)
        )
        if not control.stopped:
            del self._tasks[exchange]
            self._send(exchange, last, is_last=True)

    async def _run(self, task: Task, control: Control, tell: Callable[[Json], None]) -> Json:
        """The task's last message, which means nothing if the task was stopped."""
        # In a browser that cannot suspend a search, a move would wait behind it to be stored.
        await self._worker.stored()
        try:
            # A stopped task runs on to its end, which is near, and so hands its engine back.
            for message in () if control.stopped else task.run(control):
                if message.get("done"):
                    return message
                if not (control.stopped or "preparing" in message):
                    tell(message)
                    await asyncio.sleep(0)
        except Exception as error:
            return {} if control.stopped else _failure(error)
        return {}

    def _note_change(self, game_id: str) -> None:
        # The app is still in the middle of the change.
        asyncio.get_event_loop().call_soon(self._refresh, game_id)

    def _refresh(self, game_id: str) -> None:
        """Show the game to its watchers, and have its AI do what is due."""
        for exchange in [each for each, watched in self._feeds.items() if watched == game_id]:
            try:
                self._send(exchange, self._app.view(game_id, _VISITOR), is_last=False)
            except Exception as error:
                del self._feeds[exchange]
                self._send(exchange, _failure(error), is_last=True)
        due = self._app.due(game_id) if game_id in self._feeds.values() else None
        if game_id in self._thinking:
            key, control, timer = self._thinking[game_id]
            if due and due.key == key:
                control.seconds = due.seconds
                timer.set(due.delay)
                return
            control.stopped = True
            timer.set(0)
            del self._thinking[game_id]
        if due:
            control, timer = Control(due.seconds), Timer(due.delay)
            self._thinking[game_id] = (due.key, control, timer)
            self._start(self._move(game_id, due, control, timer))

    async def _move(self, game_id: str, due: DueTask, control: Control, timer: Timer) -> None:
        last = await self._run(due.task, control, lambda message: None)
        await timer.wait()
        await asyncio.sleep(0)  # a game between two quick AIs must let requests in
        if not control.stopped:
            del self._thinking[game_id]
            self._app.complete(game_id, due.key, last)


def _failure(error: Exception) -> Json:
    if not isinstance(error, ApiError):
        log.error("A request failed.", exc_info=error)
        text = fault_in_rules(error) or "The engine failed. The browser's console says why."
        error = ApiError(text, HTTPStatus.INTERNAL_SERVER_ERROR)
    return error.to_json()
