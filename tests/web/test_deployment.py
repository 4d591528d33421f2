"""The shipped nginx configuration, in front of two servers that share a real PostgreSQL."""

import contextlib
import getpass
import json
import os
import shutil
import socket
import ssl
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import psycopg
import pytest

from benchmarks.server_process import ServerProcess
from tests.web.browsing import Browser, at_ply, eventually, first

pytestmark = pytest.mark.extended

NAME = "games.example.org"
SHIPPED = Path(__file__).parents[2] / "deploy" / "nginx.conf"
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def program(name):
    debians = [*map(str, Path("/usr/lib/postgresql").glob("*/bin")), "/usr/sbin"]
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *debians]))
    return found or pytest.skip(f"{name} is not installed")


def free_ports(count):
    with contextlib.ExitStack() as stack:
        sockets = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [each.getsockname()[1] for each in sockets]


class Postgres:
    """A cluster of our own, reached through a socket in its folder."""

    def __init__(self, folder, encoding="UTF8"):
        # It refuses to run as root.
        self.user, self.folder = "postgres" if os.geteuid() == 0 else None, folder
        if self.user:
            shutil.chown(folder, self.user)
        self.url = f"postgresql://{self.user or getpass.getuser()}@/postgres?host={folder}"
        self._run("initdb", "--auth=trust", "--no-sync", f"--encoding={encoding}", "--no-locale")

    def _run(self, name, *arguments):
        command = [program(name), "-D", "data", *arguments]
        subprocess.run(
            command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL
        )

    def start(self):
        self._run("pg_ctl", "start", "-l", "log", "-o", f"-h '' -k {self.folder}")

    def stop(self):
        self._run("pg_ctl", "stop", "-m", "immediate")


@contextlib.contextmanager
def nginx(folder, servers):
    """Only the addresses and the certificate differ from what is shipped."""
    plain, secure = free_ports(2)
    certify = (
        f"req -x509 -newkey rsa:2048 -nodes -subj /CN={NAME} -keyout privkey.pem -out fullchain.pem"
    )
    subprocess.run(
        [program("openssl"), *certify.split()], cwd=folder, check=True, capture_output=True
    )
    site = SHIPPED.read_text()
    for shipped, ours in {
        "listen 80": f"listen 127.0.0.1:{plain}",
        "listen 443": f"listen 127.0.0.1:{secure}",
        ":8642 ": f":{servers[0].port} ",
        ":8643 ": f":{servers[1].port} ",
        f"/etc/letsencrypt/live/{NAME}": str(folder),
    }.items():
        assert shipped in site
        site = site.replace(shipped, ours)
    paths = "".join(f"{kind}_temp_path {kind};" for kind in TEMPORARY)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}\n"
        f"http {{ {paths} log_format ours '$cookie_plyground $upstream_addr';\n"
        f"access_log access.log ours;\n{site}}}"
    )
    command = [program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    with subprocess.Popen(command) as process:
        try:
            eventually(lambda: process.poll() is not None or (folder / "nginx.pid").exists())
            assert process.returncode is None
            yield secure
        finally:
            process.kill()


class Site(NamedTuple):
    postgres: Postgres
    servers: list[ServerProcess]
    browsers: list[Browser]  # nginx sends each to the server of the same index


@pytest.fixture
def site():
    with contextlib.ExitStack() as stack:
        # pytest's own folders are closed to other users, and too long a path for a socket.
        postgres = Postgres(Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp"))))
        postgres.start()
        stack.callback(postgres.stop)
        # Both start at once, and so race to create the tables.
        with ThreadPoolExecutor(2) as starting:
            started = starting.map(
                lambda _: ServerProcess(postgres.url, "--allow-host", NAME), "ab"
            )
            servers = [stack.enter_context(server) for server in started]
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        port = stack.enter_context(nginx(folder, servers))
        yield Site(postgres, servers, [browser_at(server, port, folder) for server in servers])


def browser_at(server, port, folder):
    tls, log = ssl.create_default_context(cafile=folder / "fullchain.pem"), folder / "access.log"
    for _ in range(100):
        browser = Browser(port, f"{NAME}:{port}", tls)
        browser.headers["Origin"] = f"https://{NAME}:{port}"
        assert browser.send("GET", "/").headers["set-cookie"].endswith("; Secure")
        token = browser.headers["Cookie"].partition("=")[2]
        eventually(lambda: token in log.read_text())  # noqa: B023
        if f"{token} 127.0.0.1:{server.port}\n" in log.read_text():
            return browser
    raise AssertionError("nginx never chose this server")


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_a_database_in_any_encoding_holds_any_name(encoding):
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp")))
        (postgres := Postgres(folder, encoding)).start()
        stack.callback(postgres.stop)
        ann = Browser(stack.enter_context(ServerProcess(postgres.url)).port)
        ann.do(ann.start(seats=["human", "invite"], name="Zoë 黒"), "move", move="f5")
        assert ann.get("/api/games")["games"][0]["names"] == ["Zoë 黒", "Invited"]


def test_two_players_on_different_processes(site):
    ann, bob = site.browsers
    game = ann.start(seats=["human", "invite"], name="Zoë'; --")
    with ann.watch(game) as hers, bob.watch(game) as his:
        assert bob.do(game, "join", invite=game["invite"])["seats"][0]["name"] == "Zoë'; --"
        first(hers, lambda game: not game["seats"][1]["open"])
        for ply, move in enumerate(["f5", "d6", "c3", "d3"]):
            mover, other = (bob, hers) if ply % 2 else (ann, his)
            mover.do(game, "move", move=move)
            game = at_ply(other, ply + 1)
            assert game["frame"]["last"]["move"] == move
    assert bob.get("/api/games")["games"][0]["plies"] == 4
    assert bob.post("/api/files", text="f5" + " " * 1_900_000, game="reversi")["count"] == 1
    too_large = bob.send("POST", "/api/files", **{"Content-Length": "5000000"})
    assert json.loads(too_large.body) == {"error": "The request is too large.", "status": 413}

    # One seat's holder sends moves to both processes at once.
    direct = [Browser(server.port) for server in site.servers]
    direct[1].headers = direct[0].headers
    game = direct[0].start()
    with ThreadPoolExecutor(2) as both:
        for ply in range(1, 21):
            moves = [game["frame"]["legal"][index]["move"] for index in (0, -1)]
            sent = [
                both.submit(each.do, game, "move", move=move)
                for each, move in zip(direct, moves, strict=True)
            ]
            game, late = sorted(
                (each.result() for each in sent), key=lambda reply: "error" in reply
            )
            assert (game["step"], late["status"]) == (ply + 1, 409)


def test_a_process_that_hangs_with_a_lock_does_not_stop_the_others(site):
    ann, _ = site.browsers
    game = ann.start()
    with psycopg.connect(site.postgres.url) as hung:
        hung.execute("SELECT * FROM documents FOR UPDATE")
        assert ann.do(game, "move", move="f5")["status"] == 503
        assert ann.start()["ply"] == 0
    assert ann.do(game, "move", move="f5")["ply"] == 1


def test_play_goes_on_after_the_database_or_a_server_dies(site):
    ann, bob = site.browsers
    game = ann.start(seats=["human", "invite"])
    bob.do(game, "join", invite=game["invite"])
    with bob.watch(game) as his:
        game = ann.do(game, "move", move="f5")
        game = bob.do(at_ply(his, 1), "move", move="d6")
        site.postgres.stop()
        assert ann.do(game, "move", move="c3")["status"] == ann.get("/healthz")["status"] == 503
        site.postgres.start()
        assert ann.do(game, "move", move="c3")["ply"] == 3
        game = at_ply(his, 3)
    site.servers[1].kill()
    with ann.watch(game) as hers, bob.watch(game):
        bob.do(game, "move", move="d3")
        at_ply(hers, 4)
