"""Each of the app's routes, over HTTP and over a WebSocket."""

import asyncio
import contextlib
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import AsyncGenerator, Coroutine
from http import HTTPStatus
from typing import Final, TypeVar

import pydantic_core
from fastapi import FastAPI, Request, Response, WebSocket, WebSocketDisconnect
from starlette.requests import ClientDisconnect

from plyground.play.app import ApiError, Control, Feed, Json, Task
from plyground.play.app.application import routes
from plyground.play.app.routing import Route
from plyground.web import limits
from plyground.web.host import Host
from plyground.web.replies import STOPPING, TEMPORARY, encode, response

_FINISHED, _TRY_AGAIN_LATER = 1000, 1013
_ALL_VISITORS: Final = ""

Result = TypeVar("Result")


def add_routes(api: FastAPI, host: Host) -> None:
    """Add all the app's routes. Each GET route also answers on a WebSocket."""
    streams: Counter[str] = Counter()
    for route in routes():
        endpoint = _Endpoint(host, route, streams)
        in_path = [part[1:-1] for part in route.path.split("/") if part.startswith("{")]
        fields = [
            {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
            for name in in_path
        ]
        api.add_api_route(
            f"/{route.path}",
            endpoint.request,
            methods=[route.method],
            summary=route.summary,
            operation_id=f"{route.method} {route.path}",
            openapi_extra={"parameters": fields},
        )
        if route.method == "GET":
            api.add_api_websocket_route(f"/{route.path}", endpoint.watch)


class _Endpoint:
    def __init__(self, host: Host, route: Route, streams: Counter[str]) -> None:
        self._host, self._route, self._streams = host, route, streams

    async def request(self, request: Request) -> Response:
        try:
            reply = await self._reply(request)
        except ApiError as error:
            reply = error.to_json()
        except ClientDisconnect:
            reply = {}
        except asyncio.CancelledError:
            # The server is stopping, and would log this as a fault.
            reply = ApiError(*STOPPING).to_json()
        return response(reply, request)

    async def _reply(self, request: Request) -> Json:
        visitor = request.scope["visitor"]
        given = await self._body(request) if request.method == "POST" else request.query_params
        reply = await self._host.answer(self._route, {**given, **request.path_params}, visitor)
        if isinstance(reply, Feed):
            raise ApiError("Open a WebSocket on this path.", HTTPStatus.UPGRADE_REQUIRED)
        if isinstance(reply, Task):
            return await _while_connected(
                self._host.pool.result(reply, visitor, Control()), request
            )
        return reply

    async def _body(self, request: Request) -> Json:
        most = limits.UPLOAD_BODY_BYTES if self._route.takes_a_file else limits.BODY_BYTES
        body = bytearray()
        async for piece in request.stream():
            body += piece
            if max(len(body), int(request.headers.get("content-length", 0))) > most:
                raise ApiError(
                    f"The request is over {most:,} bytes, which is the most.",
                    HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
                )
        try:
            # This reader stops at a nesting of 200, where Python's would exhaust the stack.
            params = pydantic_core.from_json(
                body.removeprefix(BOM_UTF8) or b"{}", allow_inf_nan=False
            )
        except ValueError as error:
            raise ApiError(f"The request is not JSON: {error}.") from None
        if not isinstance(params, dict):
            raise ApiError("The request must be a JSON object.")
        return params

    async def watch(self, socket: WebSocket) -> None:
        visitor, streams = socket.scope["visitor"], self._streams
        await socket.accept()
        streams.update((visitor, _ALL_VISITORS))
        try:
            with contextlib.suppress(ClientDisconnect, WebSocketDisconnect, asyncio.CancelledError):
                await _while_connected(self._stream(socket, visitor), socket)
        finally:
            streams.subtract((visitor, _ALL_VISITORS))
            if not streams[visitor]:
                del streams[visitor]

    async def _stream(self, socket: WebSocket, visitor: str) -> None:
        message: Json = {}
        async with contextlib.aclosing(self._messages(socket, visitor)) as messages:
            async for message in messages:
                await socket.send_text(encode(message))
        await socket.close(_TRY_AGAIN_LATER if message.get("status") in TEMPORARY else _FINISHED)

    async def _messages(self, socket: WebSocket, visitor: str) -> AsyncGenerator[Json, None]:
        host, streams = self._host, self._streams
        try:
            if (
                streams[visitor] > limits.STREAMS_PER_VISITOR
                or streams[_ALL_VISITORS] > limits.STREAMS
            ):
                raise ApiError("Too many pages are open.", HTTPStatus.TOO_MANY_REQUESTS)
            params = {**socket.query_params, **socket.path_params}
            reply = await host.answer(self._route, params, visitor)
            if isinstance(reply, dict):
                yield reply
                return
            if isinstance(reply, Feed):
                source = host.views(reply.game_id, visitor)
            else:
                source = host.pool.messages(reply, visitor, Control())
            async with contextlib.aclosing(source):
                async for message in source:
                    yield message
        except ApiError as error:
            yield error.to_json()


async def _while_connected(
    work: Coroutine[None, None, Result], peer: Request | WebSocket
) -> Result:
    """The work's result. If the peer leaves first, the work is cancelled."""

    async def departure() -> None:
        while not (await peer.receive())["type"].endswith("disconnect"):
            pass

    working, leaving = asyncio.create_task(work), asyncio.create_task(departure())
    try:
        await asyncio.wait((working, leaving), return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise ClientDisconnect
        return working.result()
    finally:
        working.cancel()
        leaving.cancel()
        await asyncio.wait((working,))
