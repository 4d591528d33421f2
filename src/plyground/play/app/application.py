"""The app as a host sees it. Use one from one thread at a time."""

from collections.abc import Callable, Mapping
from http import HTTPStatus
from types import MappingProxyType
from typing import Final
from urllib.parse import unquote

from plyground.game.errors import quoted
from plyground.play.app import opponents
from plyground.play.app.keeper import Keeper
from plyground.play.app.opponents import Due
from plyground.play.app.refusal import Refusal, refusing_bad_input
from plyground.play.app.routing import Call, Feed, Json, Request, Route
from plyground.play.app.seats import Seat
from plyground.play.app.shelf import Shelf
from plyground.play.app.store import Store
from plyground.play.app.stored_game import StoredGame
from plyground.play.app.table import routes
from plyground.play.app.tasks import Length, Task
from plyground.play.app.views import view_of

_PREPARING: Final = "Preparing the AI for {}. The first time, that takes some seconds."


class App:
    """`games` gives a user's files of rules by name. `on_change` hears of each stored change."""

    def __init__(
        self,
        store: Store,
        games: Mapping[str, str] = MappingProxyType({}),
        *,
        server: bool = False,
        shipped: bool = True,
        on_change: Callable[[str], None] = lambda game_id: None,
    ) -> None:
        self.store, self.shelf, self.is_served = store, Shelf(games, shipped=shipped), server
        self.keeper = Keeper(store, self.shelf, on_change)
        self._on_change = on_change
        self._prepared: set[tuple[str, str]] = set()

    def handle(self, request: Request) -> Json | Task | Feed:
        """The reply, or what the host has to do to get it. It never searches."""
        parts = [unquote(part) for part in request.path.strip("/").split("/")]
        for route in routes():
            if route.method == request.method and (fields := route.fields_in(parts)) is not None:
                return self.answer(route, Call(self, {**request.params, **fields}, request.visitor))
        raise Refusal(f"There is no {request.method} {quoted(request.path)}.", HTTPStatus.NOT_FOUND)

    def answer(self, route: Route, call: Call) -> Json | Task | Feed:
        """As `handle`, for a host that has found the route itself, and may have prepared it."""
        with refusing_bad_input():
            if route.prepare and call.prepared is None:
                call = call._replace(prepared=route.prepare(call))
            return route.answer(call)

    def view(self, game_id: str, visitor: str) -> Json:
        """The game as the visitor sees it."""
        with refusing_bad_input():
            game = self.keeper.latest_known(game_id)
        preparing = _PREPARING.format(game.offer.look.title) if self._unprepared(game) else None
        return view_of(game, visitor, preparing)

    def due(self, game_id: str) -> Due | None:
        """What an AI has to do in the game, if anything."""
        try:
            with refusing_bad_input():
                return self._due(self.keeper.latest_known(game_id))
        except Refusal:
            return None

    def _due(self, game: StoredGame) -> Due | None:
        terms, offer = game.terms, game.offer
        if seat := self._unprepared(game):
            # A host may run timed searches apart from the rest, and that is where to warm one up.
            length = Length.TIMED if seat.uses_clock else Length.BRIEF
            task = Task(opponents.warm_up, (seat.opponent, offer.name, game.board.copy()), length)
            return Due(seat.opponent, task, terms.think_seconds, 0, True, terms.owner)
        if not game.waits_for_the_ai:
            return None
        seat = game.seats[game.board.turn]
        arguments = (seat.opponent, offer.name, game.board.copy())
        is_awaited = game.has_people or terms.single_step
        return Due(
            f"{seat.opponent} {terms.step}",
            Task(opponents.think, arguments, seat.time_to_move(offer)),
            terms.think_seconds,
            0 if is_awaited else terms.pace_seconds,
            is_awaited,
            terms.owner,
        )

    def _unprepared(self, game: StoredGame) -> Seat | None:
        for seat in game.seats if self.is_served and not game.is_over else ():
            if not seat.is_human and opponents.search_of(game.offer, seat) not in self._prepared:
                return seat
        return None

    def complete(self, game_id: str, key: str, result: Json) -> None:
        """Take the last message of a task that was due, or its `Refusal` as JSON."""
        try:
            with refusing_bad_input():
                self._complete(self.keeper.latest_known(game_id), key, result)
        except Refusal as refusal:
            if refusal.status == HTTPStatus.SERVICE_UNAVAILABLE:
                raise
            if refusal.status == HTTPStatus.BAD_REQUEST and "error" not in result:
                self.complete(game_id, key, refusal.to_json())

    def _complete(self, game: StoredGame, key: str, result: Json) -> None:
        def check(game: StoredGame) -> None:
            if (due := self._due(game)) is None or due.key != key:
                raise Refusal("The game has moved on.", HTTPStatus.CONFLICT)

        def play(game: StoredGame) -> None:
            if "error" in result:
                terms = game.terms
                terms.paused, terms.single_step, terms.problem = True, False, result["error"]
            else:
                game.play(result["move"])

        if warmed := [seat for seat in game.seats if seat.opponent == key]:
            self._prepared.add(opponents.search_of(game.offer, warmed[0]))
            self._on_change(game.terms.id)
        else:
            self.keeper.change(game, play, check)
