import contextlib
import http.client
import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks import server as benchmark
from benchmarks.server_process import ServerProcess
from tests.web.browsing import MIDGAME, Browser, at_ply, eventually, first

pytestmark = pytest.mark.extended

KILLS, PLAYERS = 20, 12


class Player:
    """Plays against a level as fast as it may, and remembers all that was acknowledged."""

    def __init__(self, number):
        self.browser, self.dice = Browser(0), random.Random(number)
        self.level, self.game = f"level:{number % 4 + 1}", None
        self.acknowledged, self.moves = {}, 0

    def note(self, game):
        known = self.acknowledged.get(game["id"], [])
        assert game["moves"][: len(known)] == known
        self.acknowledged[game["id"]], self.game = game["moves"], game

    def play_until_the_server_dies(self):
        browser = self.browser
        with contextlib.suppress(OSError, http.client.HTTPException):
            while True:
                time.sleep(0.025)
                if self.game is None or self.game["frame"]["outcome"]:
                    self.note(browser.start(seats=["human", self.level]))
                self.note(browser.show(self.game))
                if (frame := self.game["frame"])["turn"] == 0:
                    time.sleep(0.025)
                    move = self.dice.choice(frame["legal"])["move"]
                    self.note(browser.do(self.game, "move", move=move))
                    self.moves += 1

    def check(self, port):
        self.browser.port, self.browser.host = port, f"127.0.0.1:{port}"
        for game_id in self.acknowledged:
            self.note(self.browser.show({"id": game_id}))


def test_twenty_kills_under_load_lose_no_acknowledged_move(tmp_path):
    players, dice = [Player(number) for number in range(PLAYERS)], random.Random(0)

    def moves():
        return sum(player.moves for player in players)

    for kills in range(KILLS + 1):
        with ThreadPoolExecutor(PLAYERS) as crowd:
            with ServerProcess(f"sqlite:///{tmp_path}/games.sqlite") as server:
                for player in players:
                    player.check(server.port)
                if kills == KILLS:
                    break
                goal = moves() + dice.randint(2 * PLAYERS, 6 * PLAYERS)
                games = [crowd.submit(player.play_until_the_server_dies) for player in players]
                eventually(lambda: moves() >= goal or any(game.done() for game in games))  # noqa: B023
            for game in games:
                game.result()
            assert moves() >= goal


def test_an_ai_that_was_thinking_moves_after_the_restart(tmp_path):
    database = f"sqlite:///{tmp_path}/games.sqlite"
    with ServerProcess(database) as server:
        ann = Browser(server.port)
        game = ann.start(seats=["level:7", "human"], moves=MIDGAME, think_seconds=5)
        with ann.watch(game) as live:
            first(live, lambda game: not game["preparing"])
            server.kill()
    with ServerProcess(database) as server:
        ann.port = server.port
        with ann.watch(game) as live:
            assert first(live)["thinking"]
            assert at_ply(live, 21)["seats"][1]["mine"]


def test_the_benchmark_counts_every_move():
    figures = {figure.name: figure.value for figure in benchmark.figures(games=16, seconds=5)}
    assert figures["moves in 16 games"] == 16
    assert 0 < figures["acknowledged, median"] <= figures["acknowledged, slowest"]
