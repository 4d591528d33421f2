"""The app as a host sees it: every route, and the dispatch of a request to one."""

from collections.abc import Iterator
from http import HTTPStatus
from urllib.parse import unquote

from plyground.game.errors import quoted
from plyground.play.app import analysing, exploring, files, lobby, playing, tetris
from plyground.play.app.errors import ApiError, as_api_errors
from plyground.play.app.routing import Call, Feed, Json, Request, Route
from plyground.play.app.service import GameService
from plyground.play.app.tasks import Task


def routes() -> Iterator[Route]:
    """The routes that all games share, and then those of games with a page of their own."""
    for module in (lobby, playing, files, analysing, exploring, tetris):
        yield from module.ROUTES


class App(GameService):
    """The games, and the routes that reach them. Use it from one thread at a time."""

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
        with as_api_errors():
            if route.prepare and call.prepared is None:
                call = call._replace(prepared=route.prepare(call))
            return route.answer(call)
