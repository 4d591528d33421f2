"""The five methods that make a game, and the decorator that checks them."""

import inspect
from collections.abc import Iterable
from typing import Final, Protocol, Self, TypeVar

from plyground.game.errors import RulesError
from plyground.native.generic import method_of

Rules = TypeVar("Rules", bound=type)

_REQUIRED: Final = {
    "player": (),
    "actions": (),
    "result": ("action",),
    "terminal": (),
    "utility": ("player",),
}
_OPTIONAL: Final = {
    "evaluate": ("player",),
    "priority": ("action",),
    "action_count": (),
    "moves_left": (),
    "utility_bounds": ("alpha", "beta"),
    "late_actions": (),
    "last_move_utility": (),
    "action_name": ("action",),
    "position_text": (),
    "forced_pass": (),
    "player_name": ("player",),
    "picture": (),
}


class State(Protocol):
    """A position: an immutable NamedTuple whose defaults are the start of the game."""

    def player(self) -> int:
        """Who is to move, 0 or 1. The same player may move twice running."""

    def actions(self) -> Iterable[int]:
        """The legal actions of an unfinished state. There is at least one."""

    def result(self, action: int, /) -> Self:
        """The state after a legal action."""

    def terminal(self) -> bool:
        """Whether the game is over."""

    def utility(self, player: int, /) -> float:
        """What a finished game is worth to the player. The other gets its negative."""


def game(rules: Rules) -> Rules:
    """Mark a NamedTuple as a game, and check that its methods are those that a search calls."""
    if not (isinstance(rules, type) and issubclass(rules, tuple) and hasattr(rules, "_fields")):
        name = getattr(rules, "__name__", "Rules")
        raise RulesError(f"@game needs a NamedTuple: write `class {name}(NamedTuple):`")
    for name, parameters in (_REQUIRED | _OPTIONAL).items():
        method = method_of(rules, name)
        if _accepts(method, 1 + len(parameters)) if method else name in _OPTIONAL:
            continue
        header = f"def {name}({', '.join(('self', *parameters))}):"
        raise RulesError(f"{rules.__name__} needs the method `{header}`")
    setattr(rules, "__game__", True)  # noqa: B010 - the class has no such attribute to type
    return rules


def is_game(candidate: object) -> bool:
    """Whether this is a class that `@game` has accepted."""
    return isinstance(candidate, type) and hasattr(candidate, "__game__")


def _accepts(method: object, count: int) -> bool:
    assert callable(method)
    try:
        inspect.signature(method).bind(*range(count))
    except TypeError:
        return False
    return True
