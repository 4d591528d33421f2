"""The app as a host sees it. Use one from one thread at a time."""

from http import HTTPStatus
from urllib.parse import unquote

from plyground.game.errors import quoted
from plyground.play.app.errors import ApiError, refusing_bad_input
from plyground.play.app.routing import Call, Feed, Json, Request, Route
from plyground.play.app.service import GameService
from plyground.play.app.table import routes
from plyground.play.app.tasks import Task


class App(GameService):
    """The games, and the routes that reach them."""

    def handle(self, request: Request) -> Json | Task | Feed:
        """The reply, or what the host has to do to get it. It never searches."""
        parts = [unquote(part) for part in request.path.strip("/").split("/")]
        for route in routes():
            if route.method == request.method and (fields := route.fields_in(parts)) is not None:
                return self.answer(route, Call(self, {**request.params, **fields}, request.visitor))
        path = quoted(request.path)
        raise ApiError(f"There is no {request.method} {path}.", HTTPStatus.NOT_FOUND)

    def answer(self, route: Route, call: Call) -> Json | Task | Feed:
        """As `handle`, for a host that has found the route itself, and may have prepared it."""
        with refusing_bad_input():
            if route.prepare and call.prepared is None:
                call = call._replace(prepared=route.prepare(call))
            return route.answer(call)
