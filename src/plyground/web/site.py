"""The whole site as one ASGI application, and the server that runs it in this process."""

import asyncio
import contextlib
import gc
import resource
import signal
import socket
import sys
from collections.abc import AsyncIterator, Collection, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Final

import sqlalchemy as sa
import uvicorn
from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException

from plyground.play.app import ApiError
from plyground.web import limits
from plyground.web.database import POSTGRESQL
from plyground.web.endpoints import add_routes
from plyground.web.host import Host
from plyground.web.middleware import VisitorMiddleware
from plyground.web.replies import response
from plyground.web.sql_store import SqlStore, listen

PAGES: Final = Path(__file__).with_name("static")
# A request changes threads several times, and each change may wait this long for Python's lock.
_SWITCH_SECONDS: Final = 0.001
# With a thousand games in memory, a full garbage collection holds everything up for 0.15 s.
_COLLECTIONS: Final = (10_000, 5, 200)
_SHUTDOWN_SECONDS: Final = 2
# Longer than nginx keeps a connection to us, so that it never sends on one that is closing.
_KEEP_ALIVE_SECONDS: Final = 75
# A page sends nothing on a WebSocket.
_LARGEST_MESSAGE: Final = 1024
_FILES: Final = 2 * limits.STREAMS


def new_site(
    database: sa.Engine,
    games: Mapping[str, str] = MappingProxyType({}),
    host_names: Collection[str] = (),
    most_games: int = limits.GAMES,
) -> FastAPI:
    """The API, the pages and the health check.

    `games` gives a user's files of rules by name, and `host_names` are those that the site answers
    to.
    """
    store = SqlStore(database, most_games)
    host = Host(store, games)

    @contextlib.asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with contextlib.AsyncExitStack() as stack:
            stack.callback(database.dispose)
            stack.callback(host.close)
            if database.name == POSTGRESQL:
                listening = asyncio.create_task(listen(store, host.reread, host.reread_all))
                stack.callback(listening.cancel)
            yield

    # FastAPI's own pages of documentation load scripts from another host.
    site = FastAPI(title="Plyground", version="1", lifespan=lifespan, docs_url=None, redoc_url=None)
    site.add_middleware(VisitorMiddleware, host_names=host_names)

    @site.exception_handler(HTTPException)
    async def not_found(request: Request, error: HTTPException) -> Response:
        return response(ApiError(f"{error.detail}.", error.status_code).to_json(), request)

    @site.get("/healthz", summary="Whether the server and its database answer.")
    async def health(request: Request) -> Response:
        try:
            await host.queue.do(lambda: store.load(""))
        except ApiError as error:
            return response(error.to_json(), request)
        return response({"status": "ok", "tasks": host.pool.running}, request)

    add_routes(site, host)
    site.frontend("/", directory=PAGES, fallback=None)
    return site


def run(site: FastAPI, listener: socket.socket) -> None:
    """Serve until Ctrl-C or SIGTERM."""
    allow_many_files()
    # uvicorn shuts down and then raises the signal again. This way, nothing waits for a compiler.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    new_server(site).run([listener])


def new_server(site: FastAPI) -> uvicorn.Server:
    """A server for the site, with this process tuned for it."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.freeze()
    gc.set_threshold(*_COLLECTIONS)
    config = uvicorn.Config(
        site,
        log_level="warning",
        access_log=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        ws="websockets-sansio",
        ws_max_size=_LARGEST_MESSAGE,
        ws_per_message_deflate=False,
    )
    return uvicorn.Server(config)


def allow_many_files() -> None:
    """Raise the limit on open files, usually 256 or 1,024. Each open page holds a socket or two."""
    usual, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _FILES if most == resource.RLIM_INFINITY else min(_FILES, most)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(usual, wanted), most))
