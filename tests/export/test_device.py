"""The worker's host, on this machine's Python and with a worker that only takes notes."""

import asyncio
import itertools
import json

import pytest

from plyground.export import device
from plyground.export.contents import Contents


class Worker:
    def __init__(self, rows=()):
        self.rows, self.sent, self._ids = dict(rows), {}, itertools.count(1)
        self.device = device.Device(json.dumps(list(self.rows.items())), self)

    def write(self, key, text):
        self.rows.pop(key) if text is None else self.rows.update({key: text})

    async def stored(self):
        pass

    def send(self, exchange, text, is_last):
        self.sent[exchange].append(json.loads(text))

    def open(self, method, path, **params):
        self.sent[exchange := next(self._ids)] = []
        self.device.open(exchange, json.dumps({"method": method, "path": path, "params": params}))
        return exchange

    def ask(self, method, path, **params):
        (reply,) = self.sent[self.open(method, path, **params)]
        return reply

    def new_game(self, *seats):
        game = self.ask("POST", "api/games", game="tictactoe", seats=seats, pace_seconds=0)
        return f"api/games/{game['id']}"


@pytest.fixture(autouse=True)
def shipped_games(monkeypatch):
    monkeypatch.setattr(device, "installed_app", Contents({}, shipped=True).app)


async def settle():
    for _ in range(200):
        await asyncio.sleep(0)


def test_an_ai_moves_only_while_it_is_watched_and_goes_on_after_a_restart():
    async def story():
        first = Worker()
        path = first.new_game("human", "random")
        live = first.open("GET", f"{path}/live")
        first.ask("POST", f"{path}/move", move="b2", step=first.sent[live][0]["step"])
        first.device.close(live)
        await settle()
        assert first.ask("GET", path)["ply"] == 1

        second = Worker([*first.rows.items(), ("damaged", "[{")])
        live = second.open("GET", f"{path}/live")
        await settle()
        assert [game["ply"] for game in second.sent[live]] == [1, 2]
        assert second.sent[live][-1]["moves"][0]["move"] == "b2"

    asyncio.run(story())


def test_two_ais_play_to_the_end_and_a_deleted_game_ends_its_feed():
    async def story():
        worker = Worker()
        live = worker.open("GET", f"{(path := worker.new_game('random', 'random'))}/live")
        await settle()
        assert worker.sent[live][-1]["frame"]["outcome"]
        worker.ask("DELETE", path)
        await settle()
        assert (worker.sent[live][-1]["status"], worker.rows) == (404, {})

    asyncio.run(story())


def test_a_shorter_pace_does_not_wait_out_the_old_one():
    async def story():
        worker = Worker()
        path = worker.new_game("random", "random")
        worker.ask("POST", f"{path}/settings", pace_seconds=10)
        worker.open("GET", f"{path}/live")
        await settle()
        assert worker.ask("POST", f"{path}/settings", pace_seconds=0)["ply"] == 0
        await settle()
        assert worker.ask("GET", path)["result"]

    asyncio.run(story())


def test_a_task_answers_unless_it_was_closed_and_a_refusal_is_a_reply():
    async def story():
        worker = Worker()
        path = worker.new_game("human", "human")
        kept, closed = (worker.open("GET", f"{path}/tree", depth=1) for _ in range(2))
        worker.device.close(closed)
        await settle()
        assert (worker.sent[kept][-1]["done"], worker.sent[closed]) == (True, [])
        assert worker.ask("POST", "api/games", game="rules.py")["status"] == 400

    asyncio.run(story())
