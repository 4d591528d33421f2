"""Middleware that identifies the visitor, and checks each request's host, origin and rate."""

import hashlib
import ipaddress
import re
import secrets
from collections.abc import Collection
from http import HTTPStatus
from typing import Final

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from plyground.game.errors import quoted
from plyground.play.app import ApiError
from plyground.web import limits
from plyground.web.replies import send_error

COOKIE: Final = "plyground"

_TOKEN_BYTES: Final = 24
_TOKEN: Final = re.compile(r"[\w-]{32}", re.ASCII)
# The longest that browsers allow. Each visit to the first page renews it.
_COOKIE_SECONDS: Final = 400 * 24 * 3600
_HOST: Final = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::[0-9]{1,5})?")
_POLICY: Final = (
    "default-src 'self'; img-src 'self' data: blob:; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'"
)
_HEADERS: Final = (
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
)


class VisitorMiddleware:
    """Checks a request, and leaves the visitor's identity in its scope, under "visitor"."""

    def __init__(self, app: ASGIApp, host_names: Collection[str]) -> None:
        self._app, self._names = app, {"localhost", *(name.lower() for name in host_names)}
        self._visitors = limits.RateLimiter(*limits.VISITOR_RATE)
        self._addresses = limits.RateLimiter(*limits.ADDRESS_RATE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        connection, is_api = HTTPConnection(scope), scope["path"].startswith("/api/")
        brought = connection.cookies.get(COOKIE, "")
        token = brought if _TOKEN.fullmatch(brought) else secrets.token_urlsafe(_TOKEN_BYTES)
        # Only the digest is stored, so that a copy of the database opens nobody's seat.
        scope["visitor"] = hashlib.sha256(token.encode()).hexdigest()[:32]
        extra = [*_HEADERS, (b"cache-control", b"no-store" if is_api else b"no-cache")]

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *extra]
            await send(message)

        try:
            self._check_host(connection.headers.get("host", "").lower())
            if is_api:
                self._check_origin(connection)
                self._check_rate(connection)
        except ApiError as error:
            await send_error(error, scope, receive, send_with_headers)
            return
        # A form that another site posts comes without the cookie, and must not get it replaced.
        is_first_page = (scope.get("method"), scope["path"]) == ("GET", "/")
        if is_first_page or (is_api and token != brought):
            extra.append((b"set-cookie", _cookie(token, scope["scheme"] == "https")))
        await self._app(scope, receive, send_with_headers)

    def _check_host(self, host: str) -> None:
        """Refuse an unknown host name, against DNS rebinding. An IP address is always safe."""
        found = _HOST.fullmatch(host)
        name = (found[1] or found[2]).removesuffix(".") if found else ""
        if name not in self._names and not _is_an_address(name):
            raise ApiError(
                f"This server does not answer to {quoted(host)}. "
                "If that is its name, start it with --allow-host NAME.",
                HTTPStatus.FORBIDDEN,
            )

    def _check_origin(self, connection: HTTPConnection) -> None:
        headers = connection.headers
        origin, host = headers.get("origin"), headers["host"].lower()
        is_foreign = origin is not None and origin.lower().partition("://")[2] != host
        if is_foreign or headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            raise ApiError("Another site's page cannot use this server.", HTTPStatus.FORBIDDEN)

    def _check_rate(self, connection: HTTPConnection) -> None:
        address = connection.client.host if connection.client else ""
        if not (
            self._visitors.allows(connection.scope["visitor"]) and self._addresses.allows(address)
        ):
            raise ApiError("Too many requests. Wait a moment.", HTTPStatus.TOO_MANY_REQUESTS)


def _is_an_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


def _cookie(token: str, is_secure: bool) -> bytes:
    flags = f"Path=/; Max-Age={_COOKIE_SECONDS}; HttpOnly; SameSite=Lax" + "; Secure" * is_secure
    return f"{COOKIE}={token}; {flags}".encode()
