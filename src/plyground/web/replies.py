"""JSON on its way to a page."""

from http import HTTPStatus
from typing import Final

import pydantic_core
from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket

from plyground.play.app import ApiError, Json

TEMPORARY: Final = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)


def encode(data: Json) -> str:
    """As JSON, several times sooner than the standard library gives it."""
    return pydantic_core.to_json(data, inf_nan_mode="null").decode()


def response(reply: Json, connection: HTTPConnection) -> Response:
    """Browsers log each 4xx as an error, so a page may ask for its refusals under 200."""
    is_quiet = "status=200" in connection.headers.get("prefer", "")
    status = reply["status"] if "error" in reply and not is_quiet else HTTPStatus.OK
    headers = {"Retry-After": "1"} if status in TEMPORARY else None
    return Response(encode(reply), status, headers, "application/json")


async def refuse(refusal: ApiError, scope: Scope, receive: Receive, send: Send) -> None:
    """Turn down a request, or a WebSocket before it opens."""
    if scope["type"] == "websocket":
        await WebSocket(scope, receive, send).close()
    else:
        await response(refusal.to_json(), HTTPConnection(scope))(scope, receive, send)
