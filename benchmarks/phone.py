"""The exported app in Chromium, beside one thread of this machine."""

import contextlib
import functools
import gzip
import itertools
import random
import shutil
import statistics
import tempfile
import threading
import time
from collections.abc import Iterator
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Final

import psutil

from plyground.bench import ROUNDS, Figure, medians
from plyground.catalog import new_game
from plyground.export.contents import Contents
from plyground.export.folder import files_in
from plyground.export.site import Export
from plyground.game import InputError
from plyground.play.app import App, Control, Json, MemoryStore, Request, Task

_POSITIONS: Final = {
    "reversi": "f5 d6 c3 d3 c4 f4 c5 b3 c2 e6 c6 b4 b5 d2 e3 a6 c1 b6 f3 f6",
    "tictactoe:5,5,4": "c3 b2",
    "tictactoe:7,7,5": "d4 c3",
    "gomoku": "h8 h9 j10 i9 g9 i7",
    "morris": "b4 d6 d2 f4",
}
_SEARCH_SECONDS: Final = 1
_QUICK_SECONDS: Final = 0.05
_TETRIS: Final = {"game": "tetris", "player": "classic", "count": 250}
_GAMES_IN_FILES: Final = (100, 1000)
_MEGABYTE: Final = 10**6
_MILLISECONDS: Final = 1000

_API: Final = "await import(new URL('js/api.js', document.baseURI))"
_ASK: Final = f"async (request) => ({_API}).request(...request)"
_TIME: Final = f"""async (request) => {{
  const [api, began] = [{_API}, performance.now()];
  await api.request(...request);
  return performance.now() - began;
}}"""
_BOARD_SHOWS: Final = "document.querySelector('.piece') && performance.now()"
_FIRST_SEARCH: Final = f"""async (path) => {{
  await ({_API}).request("GET", `${{path}}/hint`);
  return performance.now();
}}"""
# The longest wait for a reply, and between two frames, while an analysis runs.
_WAITS: Final = f"""async (path) => {{
  const {{request, watch}} = {_API};
  const analysis = new AbortController();
  watch(`${{path}}/analysis`, {{}}, () => {{}}, analysis.signal).catch(() => {{}});
  const longest = async (wait) => {{
    let most = 0;
    for (const end = performance.now() + 2000; performance.now() < end; ) {{
      const began = performance.now();
      await wait();
      most = Math.max(most, performance.now() - began);
    }}
    return most;
  }};
  const frame = await longest(() => new Promise(requestAnimationFrame));
  const reply = await longest(() => request("GET", path));
  analysis.abort();
  return [reply, frame];
}}"""


def figures(app: Path | None = None) -> Iterator[Figure]:
    """All the figures, for an export of the shipped games. Without `app`, one is made."""
    from playwright.sync_api import sync_playwright

    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        raise InputError("this benchmark needs chromium on the PATH")
    shipped = Contents({}, shipped=True)
    with tempfile.TemporaryDirectory() as place, sync_playwright() as playwright:
        if app is None:
            Export(app := Path(place, "app"), shipped).write()
        yield from _sizes(app)
        launch = functools.partial(
            playwright.chromium.launch_persistent_context,
            Path(place, "profile"),
            executable_path=program,
            args=["--disable-background-networking", "--no-proxy-server"],
        )
        with _hosted(app) as url, launch() as browser:
            browser.pages[0].goto(url)
            path = _new_game(browser.pages[0], "reversi", _QUICK_SECONDS)
            browser.pages[0].goto(address := f"{url}#/game/{path.rpartition('/')[2]}")
            browser.pages[0].wait_for_function(_BOARD_SHOWS)
            _ask(browser.pages[0], "GET", path)
        openings = []
        for _ in range(ROUNDS):
            with launch() as browser:
                (page := browser.pages[0]).goto(address, wait_until="commit")
                shown = page.wait_for_function(_BOARD_SHOWS).json_value()
                openings.append((shown, page.evaluate(_FIRST_SEARCH, path)))
        shown, searched = map(statistics.median, zip(*openings, strict=True))
        yield Figure("opened again: board", shown, "ms")
        yield Figure("opened again: first hint", searched, "ms")
        with launch() as browser:
            browser.pages[0].goto(url)
            hosts = browser.pages[0], shipped.app(MemoryStore())
            yield from _speeds(*hosts)
            yield Figure("memory of the page, with its engine", _megabytes_of_page(), "MB")
            yield from _requests(*hosts)
            yield Figure("memory after those", _megabytes_of_page(), "MB")


def _sizes(app: Path) -> Iterator[Figure]:
    contents = [(app / name).read_bytes() for name in files_in(app)]
    yield Figure("download, as it is", sum(map(len, contents)) / _MEGABYTE, "MB")
    packed = sum(len(gzip.compress(content, compresslevel=6)) for content in contents)
    yield Figure("download, with gzip", packed / _MEGABYTE, "MB")


class _Silent(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *arguments: Any) -> None:
        pass


@contextlib.contextmanager
def _hosted(app: Path) -> Iterator[str]:
    handler = functools.partial(_Silent, directory=str(app))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def _ask(host: Any, method: str, path: str, **params: object) -> Any:
    """The same request, to the app in this process or to a page."""
    if not isinstance(host, App):
        return host.evaluate(_ASK, [method, path, params])
    reply = host.handle(Request(method, path, params))
    return list(reply.run(Control(threads=1)))[-1] if isinstance(reply, Task) else reply


def _new_game(host: Any, name: str, seconds: float) -> str:
    terms = {"moves": _POSITIONS[name], "seats": ["human", "human"], "think_seconds": seconds}
    return f"api/games/{_ask(host, 'POST', 'api/games', game=name, **terms)['id']}"


def _speeds(page: Any, native: App) -> Iterator[Figure]:
    # The games take turns, so that no hint finds the table full of its own position.
    pairs = itertools.product(_POSITIONS, (page, native))
    speeds = medians(*(functools.partial(_nodes_a_second, host, name) for name, host in pairs))
    for name, in_page, here in zip(_POSITIONS, speeds[::2], speeds[1::2], strict=True):
        yield Figure(f"{name} in Chromium", in_page, "nodes/s")
        yield Figure("  of one native thread", 100 * in_page / here, "%")
    (pieces,) = medians(functools.partial(_pieces_a_second, page))
    yield Figure("Tetris's classic in Chromium", pieces, "pieces/s")
    reply, frame = page.evaluate(_WAITS, _new_game(page, "reversi", _SEARCH_SECONDS))
    yield Figure("during analysis: slowest reply", reply, "ms")
    yield Figure("during analysis: slowest frame", frame, "ms")


def _nodes_a_second(host: Any, name: str) -> float:
    hint = _ask(host, "GET", f"{_new_game(host, name, _SEARCH_SECONDS)}/hint")
    return float(hint["nodes"] / hint["seconds"])


def _pieces_a_second(page: Any) -> float:
    started, pieces = time.perf_counter(), 0
    while (seconds := time.perf_counter() - started) < _SEARCH_SECONDS:
        pieces += len(_ask(page, "POST", "api/solo/drops", **_TETRIS, seed=pieces)["drops"])
    return pieces / seconds


def _requests(page: Any, native: App) -> Iterator[Figure]:
    """What the page waits for, on random games of Reversi, beside the same call in this process."""
    games = [_random_game(seed) for seed in range(max(_GAMES_IN_FILES))]
    terms = {"moves": games[0].rpartition(" ")[0], "seats": ["human", "human"]}
    requests: dict[str, tuple[str, str, Json]] = {
        "load a game": ("POST", "api/games", {"game": "reversi", **terms}),
        "a move, stored": ("POST", "{}/move", {"move": games[0].split()[-1]}),
        "an earlier position": ("GET", "{}/frame", {"ply": 30}),
        "save": ("GET", "{}/file", {"format": "ggf"}),
        "search view, depth 3": ("GET", "{}/tree", {"ply": 20, "depth": 3}),
        "review, depth 4": ("GET", "{}/review", {"depth": 4}),
        "my games": ("GET", "api/games", {}),
        "250 pieces of Tetris": ("POST", "api/solo/drops", _TETRIS),
        **{
            f"list a file of {count:,} games": (
                "POST",
                "api/files",
                {"text": "\n".join(games[:count])},
            )
            for count in _GAMES_IN_FILES
        },
    }

    def milliseconds(host: Any, method: str, path: str, params: Json) -> float:
        game = _ask(host, "POST", "api/games", game="reversi", **terms)
        path, params = path.format(f"api/games/{game['id']}"), params | {"step": game["step"]}
        if host is page:
            return float(page.evaluate(_TIME, [method, path, params]))
        started = time.perf_counter()
        _ask(host, method, path, **params)
        return _MILLISECONDS * (time.perf_counter() - started)

    for name, request in requests.items():
        in_page, here = medians(
            *(functools.partial(milliseconds, host, *request) for host in (page, native))
        )
        yield Figure(name, in_page, "ms")
        yield Figure("  as a library call", here, "ms")


def _random_game(seed: int) -> str:
    rng, board = random.Random(seed), new_game("reversi")
    while board.legal_moves:
        board.push(rng.choice(board.legal_moves))
    return " ".join(map(str, board.moves))


def _megabytes_of_page() -> float:
    """WebAssembly's memory never shrinks, so this is near the peak."""
    family = psutil.Process().children(recursive=True)
    pages = (each for each in family if "--type=renderer" in " ".join(each.cmdline()))
    return float(max(each.memory_info().rss for each in pages)) / _MEGABYTE
