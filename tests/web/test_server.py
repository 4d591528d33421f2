import contextlib
import json
import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from websockets.exceptions import ConnectionClosedOK, InvalidStatus

from benchmarks.server_process import ServerProcess
from plyground.play.app.application import routes
from plyground.web import limits
from tests.web.browsing import MIDGAME, PATIENCE, Browser, at_ply, eventually, first

FAULTY_RULES = """
from typing import NamedTuple
from plyground import game

@game
class Faulty(NamedTuple):
    count: int = 0
    def player(self): return self.count % 2
    def actions(self): return [0]
    def result(self, action): return Faulty(1 // (1 - self.count))
    def terminal(self): return False
    def utility(self, player): return 0
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "faulty.py").write_text(FAULTY_RULES)
    options = [str(folder / "faulty.py"), "--allow-host", "Games.Example.org"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PLYGROUND_DATA", str(folder))
        with ServerProcess(f"sqlite:///{folder}/games.sqlite", *options) as served:
            yield served


@pytest.fixture
def ann(server):
    return Browser(server.port)


@pytest.fixture
def bob(server):
    return Browser(server.port)


def test_the_first_page_brings_a_cookie_and_a_policy(ann):
    ann.headers = {}
    page = ann.send("GET", "/")
    assert (page.status, page.headers.get_content_type()) == (200, "text/html")
    assert page.headers["content-security-policy"].startswith("default-src 'self';")
    assert re.match(r"plyground=[\w-]{32}; .*HttpOnly; SameSite=Lax$", page.headers["set-cookie"])
    assert ann.send("GET", "/", **{"If-None-Match": page.headers["etag"]}).status == 304
    assert "set-cookie" not in ann.send("POST", "/").headers
    assert ann.get("/healthz")["status"] == "ok"
    for path in ("/../site.py", "/%2e%2e/site.py", "/%00", "/api/nothing"):
        assert ann.get(path)["status"] == 404


def test_two_browsers_see_each_others_moves(ann, bob):
    game = ann.start(seats=["human", "invite"])
    bob.do(game, "join", invite=game["invite"])
    with ann.watch(game) as hers, bob.watch(game) as his:
        ann.do(game, "move", move="f5")
        bob.do(at_ply(his, 1), "move", move="d6")
        assert [seat["mine"] for seat in at_ply(hers, 2)["seats"]] == [True, False]
        for browser in (ann, bob):
            browser.send("DELETE", f"/api/games/{game['id']}")
        assert first(his, lambda message: "error" in message)["status"] == 404
        with pytest.raises(ConnectionClosedOK):
            his.recv(PATIENCE)


def test_of_simultaneous_moves_one_is_played(ann):
    game = ann.start()
    with ThreadPoolExecutor(8) as crowd:
        replies = crowd.map(lambda move: ann.do(game, "move", move=move), ["f5", "d3"] * 4)
        assert sorted(reply.get("status", 200) for reply in replies) == [200] + [409] * 7
    assert ann.show(game)["ply"] == 1


def test_the_ai_answers_a_program_that_only_polls(ann):
    game = ann.do(ann.start(seats=["human", "level:2"]), "move", move="f5")
    eventually(lambda: ann.show(game)["ply"] == 2)


def test_two_ais_play_to_the_end_while_watched(ann):
    with ann.watch(ann.start("tictactoe", ["random", "random"], pace_seconds=0)) as live:
        assert first(live, lambda game: game["frame"]["outcome"])["ply"] >= 5


def test_those_who_watch_are_told_when_a_clock_runs_out(ann, bob):
    game = ann.do(ann.start(clock_seconds=1), "move", move="f5")
    with bob.watch(game) as live:
        assert first(live, lambda game: game["result"])["result"]["winner"] == 0


def test_work_for_a_closed_page_is_cancelled(ann):
    game = ann.start(seats=["level:7", "human"], moves=MIDGAME, think_seconds=30)
    with ann.watch(game) as live, ann.watch(game, "analysis") as analysis:
        first(live, lambda game: not game["preparing"])
        assert not first(analysis, lambda message: "moves" in message)["done"]
        eventually(lambda: ann.get("/healthz")["tasks"] == 2)
    eventually(lambda: ann.get("/healthz")["tasks"] == 0)
    assert ann.get("/api/games")["games"][0]["plies"] == 20
    with ann.watch(game) as live:
        ann.do(game, "settings", think_seconds=0.05)
        at_ply(live, 21)


def test_long_searches_run_in_a_process_that_is_replaced_if_it_dies(server, ann):
    game = ann.start(moves=MIDGAME, think_seconds=0.05)
    with ann.watch(game, "analysis") as analysis:
        first(analysis, lambda message: "moves" in message)
        (searcher,) = psutil.Process(server.process.pid).children()
        searcher.kill()
        assert "has died" in first(analysis, lambda message: "error" in message)["error"]
    eventually(lambda: "done" in ann.get(f"/api/games/{game['id']}/hint"))


@pytest.mark.extended
def test_in_a_crowd_searches_give_way():
    def niceness_after_a_hint():
        ann.get(f"/api/games/{ann.start(think_seconds=0.05)['id']}/hint")
        (searcher,) = psutil.Process(server.process.pid).children()
        return searcher.nice() - os.nice(0)

    with ServerProcess("sqlite://") as server, contextlib.ExitStack() as stack:
        ann = Browser(server.port)
        assert niceness_after_a_hint() == 0
        for _ in range(limits.BUSY_GAMES + 1):
            first(stack.enter_context(ann.watch(ann.start())))
        assert niceness_after_a_hint() > 0


def test_a_users_game_is_analysed_by_the_rules_that_the_server_read(tmp_path):
    rules = tmp_path / "short.py"
    rules.write_text(FAULTY_RULES.replace("1 // (1 - self.count)", "self.count + 1"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PLYGROUND_NO_COMPILE", "1")
        server = ServerProcess("sqlite://", str(rules))
    with server:
        ann = Browser(server.port)
        hint = f"/api/games/{ann.start('faulty', think_seconds=0.05)['id']}/hint"
        assert ann.get(hint)["moves"][0]["move"] == "0"
        rules.write_text("half an edit (")
        assert ann.get(hint)["moves"][0]["move"] == "0"
        (searcher,) = psutil.Process(server.process.pid).children()
    with contextlib.suppress(psutil.NoSuchProcess):
        eventually(lambda: searcher.status() == psutil.STATUS_ZOMBIE)


def test_a_fault_in_a_users_rules_stops_that_game_alone(ann):
    game = ann.do(ann.start("faulty", ["human", "random"]), "move", move="0")
    problem = eventually(lambda: ann.show(game)["problem"])
    assert problem.startswith("faulty.py line 10: the rules raise ZeroDivisionError")
    assert ann.start()["ply"] == 0


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Host": ""}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Host": "localhost:9", "Origin": "http://localhost:9"}, 200),
        ({"Host": "[::1]:9"}, 200),
        ({"Host": "games.example.org", "Origin": "https://games.example.org"}, 200),
    ],
)
def test_only_our_own_pages_may_ask(ann, headers, status):
    assert ann.send("POST", "/api/games", '{"game": "reversi"}', **headers).status == status
    assert len(ann.get("/api/games")["games"]) == (status == 200)


def test_another_sites_page_cannot_watch(ann):
    with pytest.raises(InvalidStatus, match="403"):
        ann.watch(ann.start(), Origin="http://other.example")


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        (b"{", 400, "not JSON"),
        (b"[]", 400, "object"),
        (b"\xff", 400, "not JSON"),
        (b'{"name": "\\ud800"}', 400, "not JSON"),
        (b'{"think_seconds": NaN}', 400, "not JSON"),
        (b"[" * 5000, 400, "not JSON"),
        (b" " * (limits.BODY_BYTES + 1), 413, "200,000 bytes"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_body_is_refused(ann, body, status, words):
    response = ann.send("POST", "/api/games", body)
    assert response.status == status
    assert words in json.loads(response.body)["error"]


def test_a_page_may_have_its_refusals_under_200(ann):
    response = ann.send("GET", "/api/games/none", Prefer="status=200")
    assert (response.status, json.loads(response.body)["status"]) == (200, 404)


def test_the_manual_and_the_schema_list_every_route(ann):
    manual, schema = Path("docs/api.md").read_text("utf-8"), ann.get("/openapi.json")["paths"]
    for route in routes():
        assert f"`{route.method} {route.path}`" in manual
        assert route.method.lower() in schema[f"/{route.path}"]


def test_the_bare_command_opens_the_browser_and_ends_on_ctrl_c(tmp_path):
    browser = tmp_path / "browser"
    browser.write_text(
        f'#!/bin/sh\necho "$1" > {tmp_path}/part; mv {tmp_path}/part {tmp_path}/url\n'
    )
    browser.chmod(0o755)
    with subprocess.Popen(
        [sys.executable, "-m", "plyground"],
        env=os.environ | {"BROWSER": str(browser)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    ) as process:
        try:
            eventually((tmp_path / "url").exists)
            port = re.fullmatch(r"http://127\.0\.0\.1:(\d+)/\n", (tmp_path / "url").read_text())[1]
            ann = Browser(int(port))
            with ann.watch(ann.start()) as live:
                first(live)
                process.send_signal(signal.SIGINT)
                assert process.communicate(timeout=PATIENCE)[1] == b""
        finally:
            process.kill()


@pytest.mark.extended
def test_ctrl_c_while_an_analysis_compiles_leaves_no_traceback(capfd, tmp_path, monkeypatch):
    monkeypatch.setenv("PLYGROUND_CACHE", str(tmp_path))
    with ServerProcess("sqlite://") as server:
        ann = Browser(server.port)
        with ann.watch(ann.start(moves=MIDGAME), "analysis") as analysis:
            assert "preparing" in first(analysis)
            eventually(lambda: "Compiling" in capfd.readouterr().err)
            server.process.send_signal(signal.SIGINT)
            assert server.process.wait(PATIENCE) == -signal.SIGINT
    assert "Traceback" not in capfd.readouterr().err


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--database", "mysql://me:secret@localhost/games"], "not the URL of a database"),
        (["--database", "games.db"], "write sqlite:///FILE"),
        (["--database", "sqlite:///no/such/folder/games.db"], "unable to open"),
        (["missing.py"], "missing.py cannot be read"),
        (["chess"], "not a file of rules"),
    ],
)
def test_a_bad_option_is_named(run, options, words):
    status, _, message = run("serve", "--port", 0, *options)
    assert (status, message.count("\n")) == (2, 1)
    assert words in message
    assert "secret" not in message


def test_a_port_in_use_is_named(run, server):
    assert f"port {server.port} is in use" in run("serve", "--port", server.port).err
