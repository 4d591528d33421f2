"""The pool and the limits share the server among its visitors."""

import asyncio
import contextlib
import time

from benchmarks.server_process import ServerProcess
from plyground.play.app import Control, Task, TaskLength
from plyground.web import limits
from plyground.web.middleware import VisitorMiddleware
from plyground.web.pool import TaskPool
from tests.web.browsing import PATIENCE, Browser, first


def endless(control, started, name):
    started.append(name)
    while not control.stopped:
        time.sleep(0.005)
    yield {"done": True}


def instant(control):
    yield {"threads": control.threads, "done": True}


def test_one_visitor_cannot_fill_a_lane_and_study_never_holds_up_a_move():
    async def story():
        pool, started = TaskPool(cores=1), []

        async def studying(names, running):
            tasks = (Task(endless, (started, name), TaskLength.LASTING) for name in names)
            work = [asyncio.create_task(pool.result(t, t.arguments[1], Control())) for t in tasks]
            while len(started) < running:
                await asyncio.sleep(0.01)
            return work

        work = await studying(["ann"] * 10, 2) + await studying(["bob", "cat"], 3)
        assert started == ["ann", "ann", "bob"]
        for length in (TaskLength.INSTANT, TaskLength.BRIEF, TaskLength.TIMED):
            assert (await pool.result(Task(instant, (), length), "ann", Control()))["done"]
        for each in work:
            each.cancel()
        await asyncio.wait(work)
        assert (pool.running, len(started)) == (0, 3)

    asyncio.run(asyncio.wait_for(story(), PATIENCE))


def test_a_lone_move_has_every_core_and_study_has_half():
    async def threads(task):
        return (await TaskPool(cores=8).result(task, "ann", Control()))["threads"]

    tasks = [Task(instant, (), length) for length in (TaskLength.TIMED, TaskLength.LASTING)]
    assert [asyncio.run(threads(task)) for task in tasks] == [8, 4]


def test_requests_past_the_rate_are_refused_for_that_visitor_until_it_rests(monkeypatch):
    now, statuses = [0.0], []
    monkeypatch.setattr(limits, "monotonic", lambda: now[0])

    async def site(scope, receive, send):
        await send({"type": "http.response.start", "status": 200})

    async def send(message):
        statuses.extend([message["status"]] if "status" in message else [])

    async def allowed(name, count):
        statuses.clear()
        headers = [(b"host", b"localhost"), (b"cookie", b"plyground=" + name * 32)]
        for _ in range(count):
            await gate({"type": "http", "path": "/api/games", "headers": headers}, None, send)
        assert set(statuses) <= {200, 429}
        return statuses.count(200)

    gate = VisitorMiddleware(site, [])
    assert [asyncio.run(allowed(name, 300)) for name in (b"a", b"b")] == [200, 200]
    now[0] += 1
    assert asyncio.run(allowed(b"a", 300)) == 50


def test_a_visitor_has_only_so_many_streams():
    with ServerProcess("sqlite://") as server, contextlib.ExitStack() as stack:
        ann = Browser(server.port)
        game = ann.start()
        replies = [
            first(stack.enter_context(ann.watch(game)))
            for _ in range(limits.STREAMS_PER_VISITOR + 1)
        ]
        assert [reply.get("status") for reply in replies[-2:]] == [None, 429]
        assert "error" not in first(stack.enter_context(Browser(server.port).watch(game)))
