"""Each job through the server, on loopback and SQLite. The client's time counts too."""

import http.client
import json
import secrets
import threading
from typing import Any, Final

from websockets.sync.client import connect

from benchmarks.interfaces.jobs import LEVEL, Job
from plyground.game import InputError
from plyground.play.app.limits import RECORD_CHARACTERS
from plyground.web.database import open_database
from plyground.web.listening import listen
from plyground.web.site import new_server, new_site

_COOKIE: Final = {"Cookie": f"plyground={secrets.token_hex(16)}"}

# The server lasts as long as this process, whose time and memory are thus the server's too.
_listener = listen("127.0.0.1", 0)
_server = new_server(new_site(open_database()))
threading.Thread(target=_server.run, args=([_listener],), daemon=True).start()
_connection = http.client.HTTPConnection(*_listener.getsockname())


def _ask(path: str, **fields: object) -> Any:
    method, body = ("POST", json.dumps(fields).encode()) if fields else ("GET", None)
    _connection.request(method, f"/api/{path}", body, _COOKIE)
    if "error" in (reply := json.load(_connection.getresponse())):
        raise InputError(f"the server failed the benchmark: {reply['error']}")
    return reply


def _study(job: Job, request: str) -> list[Any]:
    games = (
        _ask("games", game=job.game, seats=["human", "human"], moves=moves)
        for _, moves in job.boards
    )
    return [_ask(f"games/{game['id']}/{request}") for game in games]


def _plies_of_a_game(job: Job) -> int:
    game = _ask("games", game=job.game, seats=[LEVEL, LEVEL], pace_seconds=0)
    url = f"ws://{_connection.host}:{_connection.port}/api/games/{game['id']}/live"
    with connect(url, additional_headers=_COOKIE, proxy=None) as live:
        return int(next(view["ply"] for view in map(json.loads, live) if view["frame"]["outcome"]))


def play(job: Job) -> int:
    return sum(_plies_of_a_game(job) for _ in range(job.size))


def drop(job: Job) -> int:
    most = _ask("solo")["most_drops"]
    standing: dict[str, Any] = {"pieces": 0, "position": None}
    while left := job.size - standing["pieces"]:
        fields = {name: standing[name] for name in ("position", "pieces")}
        drops = _ask("solo/drops", count=min(left, most), seed=job.seed, **fields)["drops"]
        standing = drops[-1]["after"]
    return job.size


def analyse(job: Job) -> int:
    return int(_study(job, f"analysis?seconds={job.seconds}")[0]["nodes"])


def review(job: Job) -> int:
    return len(_study(job, f"review?depth={job.review_depth}"))


def read(job: Job) -> int:
    text = job.file.read_text()
    if not job.seed:
        # Only a long file starts the search process, and starting belongs to the first job.
        _ask("files", text=text.ljust(RECORD_CHARACTERS + 1))
    return int(_ask("files", text=text)["count"])


def tree(job: Job) -> int:
    return len(_study(job, "tree"))
