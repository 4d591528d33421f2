"""The server under a thousand games at once, and how soon it starts. Needs the extra `bench`."""

import asyncio
import contextlib
import gc
import itertools
import random
import secrets
import statistics
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Final

import psutil
import uvloop

from benchmarks.server_process import ServerProcess
from plyground.bench import Figure, medians
from plyground.catalog import new_game
from plyground.game import InputError
from plyground.play.app.limits import THINK_SECONDS
from plyground.validation import whole
from plyground.web.limits import STREAMS
from plyground.web.site import allow_many_files

try:
    import aiohttp
except ImportError as error:
    raise InputError('this benchmark needs aiohttp: pip install ".[bench]"') from error

GAMES: Final = 1000
SECONDS: Final = 60
MOVE_INTERVAL: Final = 5

_KINDS: Final = tuple(
    itertools.product(("reversi", "morris", "tictactoe:5,5,4", "gomoku"), range(1, 5))
)
# Games are taken up at a random move, so that they are of all ages, as on a real server.
_MOST_OPENING_PLIES: Final = 40
_ANALYSIS_SECONDS: Final = 2
_MOST_SECONDS: Final = 3600
_ARRIVALS_AT_ONCE: Final = 10


@dataclass
class _Times:
    """Seconds from when each move was due to be sent, so that a late start counts too."""

    acknowledged: list[float] = field(default_factory=list)
    answered: list[float] = field(default_factory=list)
    nodes: int = 0  # of all analyses


def _checked(reply: dict[str, Any]) -> dict[str, Any]:
    if "error" in reply:
        raise InputError(f"the server failed the benchmark: {reply['error']}")
    return reply


class _Client:
    """A browser with its own cookie and connections, and one game after another."""

    def __init__(self, url: str, number: int) -> None:
        self._rng = random.Random(number)
        self._kind, level = _KINDS[number % len(_KINDS)]
        self._seats = ["human", f"level:{level}"]
        cookie = {"Cookie": f"plyground={secrets.token_hex(16)}"}
        self.session = aiohttp.ClientSession(url, headers=cookie)
        self._views: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
        self._game: dict[str, Any] = {}

    async def _post(self, path: str, **fields: object) -> dict[str, Any]:
        async with self.session.post(path, json=fields) as response:
            return _checked(await response.json())

    async def _watch(self, game_id: str) -> None:
        async with self.session.ws_connect(f"api/games/{game_id}/live") as live:
            async for message in live:
                self._views.put_nowait(view := message.json())
                if "error" in view or view["frame"]["outcome"]:
                    return
        self._views.put_nowait({"error": "the live updates ended"})

    async def _wait_for_my_turn(self, version: int) -> None:
        while True:
            game = self._game = _checked(await self._views.get())
            if game["version"] >= version and not (game["thinking"] or game["preparing"]):
                return

    async def join_game(self, most_plies: int = 0) -> None:
        """Start games until one waits for our move."""
        while not self._game or self._game["frame"]["outcome"]:
            board = new_game(self._kind)
            for _ in range(self._rng.randint(0, most_plies)):
                if board.legal_actions:
                    board.push(self._rng.choice(board.legal_actions))
            moves = " ".join(map(str, board.moves))
            game = await self._post("api/games", game=self._kind, seats=self._seats, moves=moves)
            self._watching = asyncio.create_task(self._watch(game["id"]))
            await self._wait_for_my_turn(0)

    async def analyse(self, seconds: float) -> int:
        """Watch a live analysis to its end, and return its nodes."""
        path = f"api/games/{self._game['id']}/analysis?seconds={seconds}"
        async with self.session.ws_connect(path) as stream:
            return int([_checked(message.json()) async for message in stream][-1]["nodes"])

    async def study(self, end: float, times: _Times) -> None:
        """One analysis after another, each of a new position."""
        while time.monotonic() < end:
            nodes = await self.analyse(_ANALYSIS_SECONDS)
            times.nodes += nodes * (time.monotonic() < end)
            self._watching.cancel()
            self._game = {}
            await self.join_game(_MOST_OPENING_PLIES)

    async def play(self, start: float, seconds: float, times: _Times) -> None:
        """A random move at each interval."""
        due = start + self._rng.uniform(0, MOVE_INTERVAL)
        while due < start + seconds:
            await asyncio.sleep(due - time.monotonic())
            game = self._game
            move = self._rng.choice(game["frame"]["legal"])["move"]
            reply = await self._post(f"api/games/{game['id']}/move", move=move, step=game["step"])
            times.acknowledged.append(time.monotonic() - due)
            await self._wait_for_my_turn(reply["version"])
            if reply["thinking"]:
                times.answered.append(time.monotonic() - due)
            await self.join_game()
            due += MOVE_INTERVAL


async def _load_test(
    server: ServerProcess, games: int, analyses: int, seconds: float
) -> list[Figure]:
    times, arrivals = _Times(), asyncio.Semaphore(_ARRIVALS_AT_ONCE)
    clients = [_Client(server.url, number) for number in range(games + analyses)]
    players, analysts = clients[:games], clients[games:]

    async def arrive(client: _Client) -> None:
        async with arrivals:
            await client.join_game(_MOST_OPENING_PLIES)

    async with contextlib.AsyncExitStack() as stack:
        for client in clients:
            await stack.enter_async_context(client.session)
        await asyncio.gather(*map(arrive, clients))
        for analyst in analysts:
            await analyst.analyse(THINK_SECONDS[0])
        # The crowd's own garbage collections would be charged to the server.
        gc.disable()
        stack.callback(gc.enable)
        process = psutil.Process(server.process.pid)
        processes = [process, *process.children()]
        start, memory, busy = time.monotonic(), 0, sum(process.cpu_times())
        studying = asyncio.gather(*(client.study(start + seconds, times) for client in analysts))
        playing = asyncio.gather(*(client.play(start, seconds, times) for client in players))
        while not playing.done():
            memory = max(memory, sum(each.memory_info().rss for each in processes))
            await asyncio.wait([playing], timeout=1)
        await playing
        busy = (sum(process.cpu_times()) - busy) / (time.monotonic() - start)
        await studying
    return [
        Figure(f"moves in {games:,} games", len(times.acknowledged), f"in {seconds:g} s"),
        *_percentiles("acknowledged", times.acknowledged),
        *_percentiles("AI's reply", times.answered),
        *[Figure("analyses' nodes", times.nodes / seconds, "a second")] * bool(analyses),
        Figure("server's peak memory", memory / 1e6, "MB"),
        Figure("processor time, besides analyses", 100 * busy, "% of a core"),
    ]


def _percentiles(name: str, seconds: list[float]) -> Iterator[Figure]:
    cuts = statistics.quantiles(seconds, n=100, method="inclusive")
    for label, value in (("median", cuts[49]), ("99%", cuts[98]), ("slowest", max(seconds))):
        yield Figure(f"{name}, {label}", 1000 * value, "ms")


async def _first_board(url: str) -> None:
    async with aiohttp.ClientSession(url, raise_for_status=True) as session:
        for method, path in (("GET", ""), ("GET", "api/catalog"), ("POST", "api/games")):
            async with session.request(method, path) as response:
                await response.read()


def _seconds_to_start(database: str) -> float:
    start = time.monotonic()
    with ServerProcess(database) as server:
        uvloop.run(_first_board(server.url))
        return time.monotonic() - start


def figures(games: int = GAMES, analyses: int = 0, seconds: int = SECONDS) -> Iterator[Figure]:
    """Four games at levels 1 to 4, on SQLite. The crowd runs on the same machine.

    `--analyses` is how many more people have a live analysis running all the while.
    """
    whole("games", games, len(_KINDS), STREAMS)
    whole("analyses", analyses, 0, games)
    whole("seconds", seconds, MOVE_INTERVAL, _MOST_SECONDS)
    allow_many_files()
    with tempfile.TemporaryDirectory() as folder:
        database = f"sqlite:///{folder}/games.sqlite"
        with ServerProcess(database) as server:
            yield from uvloop.run(_load_test(server, games, analyses, seconds))
        (start,) = medians(lambda: _seconds_to_start(database))
        yield Figure("from the command to a new game", start, "s")
