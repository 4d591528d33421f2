"""The games that a host serves: their views, and what has to happen in each with no request."""

import time
from collections.abc import Callable, Iterator, Mapping
from http import HTTPStatus
from types import MappingProxyType
from typing import Final

from plyground.play.app import opponents
from plyground.play.app.errors import ApiError, as_api_errors
from plyground.play.app.opponents import DueTask
from plyground.play.app.tasks import Control, Task, TaskLength
from plyground.play.app.views import view_of
from plyground.play.model.errors import ConflictError
from plyground.play.model.game import Game
from plyground.play.model.registry import GameRegistry
from plyground.play.model.repository import GameRepository
from plyground.play.model.seats import Seat
from plyground.play.model.store import Json, Store

# After a person's forced pass the AI waits this long, so that each of its moves can be seen.
PASS_SECONDS: Final = 1.5

_PREPARING: Final = "Preparing the AI for {}. The first time, that takes some seconds."
_CLOCK: Final = "clock"


class GameService:
    """The stored games, with their views and their AI's moves.

    `games` gives a user's files of rules by name. `on_change` is called after each stored change.
    """

    def __init__(
        self,
        store: Store,
        games: Mapping[str, str] = MappingProxyType({}),
        *,
        server: bool = False,
        shipped: bool = True,
        on_change: Callable[[str], None] = lambda game_id: None,
        now: Callable[[], float] = time.time,
    ) -> None:
        self.store, self.is_served = store, server
        self.registry = GameRegistry(games, shipped=shipped)
        self.repository = GameRepository(store, self.registry, on_change, now)
        self._on_change, self._now = on_change, now
        self._prepared: set[tuple[str, str]] = set()

    def view(self, game_id: str, visitor: str) -> Json:
        """The game as the visitor sees it."""
        with as_api_errors():
            game = self.repository.latest_known(game_id)
            preparing = (
                _PREPARING.format(game.type.presentation.title) if self._unprepared(game) else None
            )
            return view_of(game, visitor, preparing, self._now())

    def due(self, game_id: str) -> DueTask | None:
        """What the host has to do in the game, if anything."""
        try:
            with as_api_errors():
                return self._due(self.repository.latest_known(game_id))
        except ApiError:
            return None

    def _due(self, game: Game) -> DueTask | None:
        if game.clock and game.clock.running is not None:
            left = game.clock.remaining_at(self._now())[game.clock.running]
            task = Task(_do_nothing, (), TaskLength.INSTANT)
            return DueTask(_CLOCK, task, game.think_seconds, left, False, game.owner)
        if seat := self._unprepared(game):
            # A host may run timed searches apart from the rest, and that is where to warm one up.
            length = TaskLength.TIMED if seat.uses_clock else TaskLength.BRIEF
            task = _task_for(game, seat, opponents.warm_up, length)
            return DueTask(seat.opponent, task, game.think_seconds, 0, True, game.owner)
        if not game.waits_for_the_ai:
            return None
        seat = game.seats[game.tree.board.turn]
        is_awaited = game.has_people or game.single_step
        wait = PASS_SECONDS * game.person_has_just_passed if is_awaited else game.pace_seconds
        return DueTask(
            f"{seat.opponent} {game.step}",
            _task_for(game, seat, opponents.think, opponents.length_of_move(game.type, seat)),
            game.think_seconds,
            max(0, wait - max(0, self._now() - game.updated)),
            is_awaited,
            game.owner,
        )

    def _unprepared(self, game: Game) -> Seat | None:
        can_go_on = self.is_served and not game.tree.is_over and not game.outdated_record
        for seat in game.seats if can_go_on else ():
            if not seat.is_human and opponents.warm_up_key(game.type, seat) not in self._prepared:
                return seat
        return None

    def complete(self, game_id: str, key: str, result: Json) -> None:
        """Take the last message of a task that was due, or its `ApiError` as JSON."""
        try:
            with as_api_errors():
                self._complete(self.repository.latest_known(game_id), key, result)
        except ApiError as error:
            if error.status == HTTPStatus.SERVICE_UNAVAILABLE:
                raise
            if error.status == HTTPStatus.BAD_REQUEST and "error" not in result:
                self.complete(game_id, key, error.to_json())

    def _complete(self, game: Game, key: str, result: Json) -> None:
        def check(game: Game) -> None:
            if (due := self._due(game)) is None or due.key != key:
                raise ConflictError("the game has moved on")

        def play(game: Game) -> None:
            if "error" in result:
                game.halt(result["error"])
            else:
                game.play(result["move"])

        if key == _CLOCK:
            self.repository.current(game.id)
            self._on_change(game.id)
        elif warmed := [seat for seat in game.seats if seat.opponent == key]:
            self._prepared.add(opponents.warm_up_key(game.type, warmed[0]))
            self._on_change(game.id)
        else:
            self.repository.change(game, play, check)


def _task_for(
    game: Game, seat: Seat, work: Callable[..., Iterator[Json]], length: TaskLength
) -> Task:
    return Task(work, (seat.opponent, game.type.name, game.tree.board.copy()), length)


def _do_nothing(control: Control) -> Iterator[Json]:
    yield {"done": True}
