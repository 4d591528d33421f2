"""The whole site as one ASGI application: the API, the pages and the health check."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Collection, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Final

import sqlalchemy as sa
from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException

from plyground.play.app import ApiError
from plyground.web import limits
from plyground.web.database import POSTGRESQL
from plyground.web.endpoints import add_routes
from plyground.web.gate import Gate
from plyground.web.host import Host
from plyground.web.replies import response
from plyground.web.sql_store import SqlStore

PAGES: Final = Path(__file__).with_name("static")


def new_site(
    database: sa.Engine,
    games: Mapping[str, str] = MappingProxyType({}),
    host_names: Collection[str] = (),
    most_games: int = limits.GAMES,
) -> FastAPI:
    """`games` gives a user's files of rules by name, and `host_names` those the site answers to."""
    store = SqlStore(database, most_games)
    host = Host(store, games)

    @contextlib.asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with contextlib.AsyncExitStack() as stack:
            stack.callback(database.dispose)
            stack.callback(host.close)
            if database.name == POSTGRESQL:
                from plyground.web.neighbours import listen

                listening = asyncio.create_task(listen(store, host.reread, host.reread_all))
                stack.callback(listening.cancel)
            yield

    # FastAPI's own pages of documentation load scripts from another host.
    site = FastAPI(title="Plyground", version="1", lifespan=lifespan, docs_url=None, redoc_url=None)
    site.add_middleware(Gate, host_names=host_names)

    @site.exception_handler(HTTPException)
    async def not_found(request: Request, error: HTTPException) -> Response:
        return response(ApiError(f"{error.detail}.", error.status_code).to_json(), request)

    @site.get("/healthz", summary="Whether the server and its database answer.")
    async def health(request: Request) -> Response:
        try:
            await host.queue.do(lambda: store.load(""))
        except ApiError as refusal:
            return response(refusal.to_json(), request)
        return response({"status": "ok", "tasks": host.pool.running}, request)

    add_routes(site, host)
    site.frontend("/", directory=PAGES, fallback=None)
    return site
