"""Replies as JSON, and the errors that a visitor gets when the server cannot answer."""

import logging
from collections.abc import Callable
from http import HTTPStatus
from typing import Final, TypeVar

import pydantic_core
from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket

from plyground.play.app import ApiError, Json
from plyground.play.app.errors import fault_in_rules

BUSY: Final = ("The server is too busy. Try again shortly.", HTTPStatus.SERVICE_UNAVAILABLE)
STOPPING: Final = ("The server is stopping. Try again shortly.", HTTPStatus.SERVICE_UNAVAILABLE)
FAULT: Final = ("The server failed. Its log says why.", HTTPStatus.INTERNAL_SERVER_ERROR)

Result = TypeVar("Result")
log = logging.getLogger(__name__)
TEMPORARY: Final = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)


def result_or_error(job: Callable[[], Result]) -> Result | ApiError:
    """The job's result, or its error. A fault, as in a user's rules, is also logged."""
    try:
        return job()
    except ApiError as error:
        return error
    except Exception as error:
        log.exception("A request failed.")
        return ApiError(fault_in_rules(error) or FAULT[0], FAULT[1])


def encode(data: Json) -> str:
    """The data as JSON, several times sooner than the standard library gives it."""
    return pydantic_core.to_json(data, inf_nan_mode="null").decode()


def response(reply: Json, connection: HTTPConnection) -> Response:
    """The HTTP response. Browsers log each 4xx, so a page may ask for errors under status 200."""
    is_quiet = "status=200" in connection.headers.get("prefer", "")
    status = reply["status"] if "error" in reply and not is_quiet else HTTPStatus.OK
    headers = {"Retry-After": "1"} if status in TEMPORARY else None
    return Response(encode(reply), status, headers, "application/json")


async def send_error(error: ApiError, scope: Scope, receive: Receive, send: Send) -> None:
    """Turn down a request, or a WebSocket before it opens."""
    if scope["type"] == "websocket":
        await WebSocket(scope, receive, send).close()
    else:
        await response(error.to_json(), HTTPConnection(scope))(scope, receive, send)
