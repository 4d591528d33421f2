"""Requests, the routes that answer them, and the checked reading of their fields."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any, Final, NamedTuple

from plyground.catalog.players import parse_value
from plyground.game.errors import InputError, quoted
from plyground.play.app import limits
from plyground.play.app.service import GameService
from plyground.play.app.tasks import Task
from plyground.play.model.game import Game
from plyground.play.model.store import Json as Json
from plyground.validation import whole

_FLAGS: Final = {"true": True, "false": False, "1": True, "0": False}


class Request(NamedTuple):
    """A request from a page. Values that came in a query are text."""

    method: str
    path: str  # such as "api/games/ID/move"
    params: Mapping[str, Any] = MappingProxyType({})
    visitor: str = "local"  # stands for one browser


class Feed(NamedTuple):
    """A reply that asks the host to send the game's view now, and again after each change."""

    game_id: str


class Call(NamedTuple):
    """A request as a route sees it. A field without a default has to be there."""

    app: GameService
    params: Mapping[str, Any]  # with the parts of the path
    visitor: str
    prepared: Any = None  # what the route's `prepare` gave

    def has(self, name: str) -> bool:
        """Whether the field is given, and is not null."""
        return self.params.get(name) is not None

    def game(self) -> Game:
        """The stored game that the path names."""
        return self.app.repository.current(self.text("id"))

    def ply_in(self, game: Game) -> int:
        """The position that is meant: the one in play, unless the request names another."""
        return self.whole("ply", 0, len(game.tree.line), game.tree.ply)

    def _field(self, name: str, default: object) -> Any:
        if not self.has(name) and default is None:
            raise InputError(f'the request needs "{name}"')
        return self.params[name] if self.has(name) else default

    def text(
        self, name: str, default: str | None = None, *, most: int = limits.TEXT_CHARACTERS
    ) -> str:
        """Text of at most so many characters."""
        value = self._field(name, default)
        if not isinstance(value, str) or len(value) > most:
            raise InputError(
                f'"{name}" must be text of up to {most:,} characters, not {quoted(value)}'
            )
        return value

    def whole(self, name: str, least: int, most: int, default: int | None = None) -> int:
        """A whole number in the range."""
        return whole(f'"{name}"', _as_number(self._field(name, default)), least, most)

    def number(self, name: str, least: float, most: float, default: float | None = None) -> float:
        """A number in the range."""
        value = _as_number(self._field(name, default))
        if type(value) not in (int, float) or not least <= value <= most:
            raise InputError(
                f'"{name}" must be a number from {least} to {most}, not {quoted(value)}'
            )
        return float(value)

    def flag(self, name: str, default: bool | None = None) -> bool:
        """True or false."""
        value = self._field(name, default)
        if (found := _FLAGS.get(str(value).lower())) is None:
            raise InputError(f'"{name}" must be true or false, not {quoted(value)}')
        return found

    def each_side(self, name: str, default: list[Any]) -> list[Any]:
        """A list that is as long as the default."""
        value = self._field(name, default)
        if not isinstance(value, list) or len(value) != len(default):
            raise InputError(f'"{name}" must be a list of {len(default)}, not {quoted(value)}')
        return value


def _as_number(value: Any) -> Any:
    return parse_value(value) if isinstance(value, str) else value


class Route(NamedTuple):
    """A method and a path, with the function that answers them."""

    method: str
    path: str  # a part such as {id} becomes a field
    answer: Callable[[Call], Json | Task | Feed]
    summary: str
    takes_a_file: bool = False  # so its request may be large
    # The slow part of the answer. It uses no store, so that a host can run it on another thread.
    prepare: Callable[[Call], object] | None = None

    def fields_in(self, path: list[str]) -> dict[str, str] | None:
        """The fields in a path that is this route's, given part by part."""
        pattern = self.path.split("/")
        if len(pattern) != len(path):
            return None
        fields = {}
        for expected, part in zip(pattern, path, strict=True):
            if expected.startswith("{"):
                fields[expected[1:-1]] = part
            elif expected != part:
                return None
        return fields
