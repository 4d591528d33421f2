"""The five methods that make a game, and the decorator that checks them."""

import contextlib
import inspect
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from types import FunctionType
from typing import Any, Final, NamedTuple, Protocol, Self, TypeAlias, TypeVar, overload

from plyground.game.errors import RulesError, quoted
from plyground.native.classes import field_names, is_record
from plyground.native.fingerprint import names_in
from plyground.native.generic import hash_fields, method_of, optional
from plyground.native.source import is_translated

Rules = TypeVar("Rules", bound=type)
Function = TypeVar("Function", bound=Callable[..., Any])
# An integer, a tuple or any other hashable value. Each game has its own kind.
Action: TypeAlias = Any

# What `player()` returns where dice or a dealer decide. No usual numbering of players has it.
CHANCE: Final = 255
MAX_QUIET_PLIES: Final = 1024

_REQUIRED: Final = {
    "player": (),
    "actions": (),
    "result": ("action",),
    "terminal": (),
    "utility": ("player",),
}
# The parameters of each optional method, by its name. `optional_method` adds them.
OPTIONAL_METHODS: Final[dict[str, tuple[str, ...]]] = {}


class State(Protocol):
    """A position: a NamedTuple or a dataclass that never changes. Its defaults are the start."""

    def player(self) -> int:
        """Who is to move: 0, 1 or `CHANCE`. The same player may move twice running."""

    def actions(self) -> Iterable[Action]:
        """The legal actions of an unfinished state. There is at least one."""

    def result(self, action: Action, /) -> Self:
        """The state after a legal action."""

    def terminal(self) -> bool:
        """Whether the game is over."""

    def utility(self, player: int, /) -> float:
        """What a finished game is worth to the player. The other gets its negative."""


class Traits(NamedTuple):
    """The options of `@game`. 0 for `repetitions` or `quiet_plies` means no such draw."""

    players: int
    chance: bool
    repetitions: int
    quiet_plies: int

    @property
    def has_history(self) -> bool:
        """Whether the way to a position can draw the game."""
        return self.repetitions > 0 or self.quiet_plies > 0

    @property
    def maximises_utility(self) -> bool:
        """Whether the search maximises expected utility, with no extra rank for a proven win."""
        return self.chance or self.players == 1


def traits(state: Any) -> Traits:
    """The traits of a state's game. Compiled, they are constants."""
    found: Traits = state._traits
    return found


@overload
def game(rules: Rules, /) -> Rules: ...
@overload
def game(
    *, players: int = 2, chance: bool = False, repetitions: int = 0, quiet_plies: int = 0
) -> Callable[[Rules], Rules]: ...
def game(
    rules: Rules | None = None,
    /,
    *,
    players: int = 2,
    chance: bool = False,
    repetitions: int = 0,
    quiet_plies: int = 0,
) -> Rules | Callable[[Rules], Rules]:
    """Mark a NamedTuple or a dataclass as a game, and check the methods that a search calls.

    The game is drawn when a position has occurred `repetitions` times, or after `quiet_plies`
    plies of which none `resets_clock`. `chance` is implied where the class mentions `CHANCE`.
    """
    _check_option("players", players, range(1, 3), "1 or 2")
    _check_option("repetitions", repetitions or 2, range(2, 101), "from 2 to 100")
    _check_option("quiet_plies", quiet_plies, range(MAX_QUIET_PLIES + 1), "1,024 at most")

    def mark(rules: Rules) -> Rules:
        _check_methods(rules)
        found = Traits(players, chance or _mentions_chance(rules), repetitions, quiet_plies)
        setattr(rules, "_traits", found)  # noqa: B010 - the class has no such attribute to type
        if is_translated(rules.__module__):
            setattr(rules, "__hash__", _hash_of_any_fields(rules.__hash__))  # noqa: B010
        return rules

    return mark if rules is None else mark(rules)


def optional_method(default: Function) -> Function:
    """Declare a method that rules may have. The function's body serves rules that lack it."""
    OPTIONAL_METHODS[default.__name__] = tuple(inspect.signature(default).parameters)[1:]
    return optional(default)


def method_parameters(method: str) -> tuple[str, ...]:
    """What a search passes to one of a game's methods, besides the state."""
    return (_REQUIRED | OPTIONAL_METHODS)[method]


def is_game(candidate: object) -> bool:
    """Whether this is a class that `@game` has accepted."""
    return isinstance(candidate, type) and isinstance(getattr(candidate, "_traits", 0), Traits)


def file_of(rules: type) -> Path:
    """The file that defines a class of rules."""
    return Path(getattr(sys.modules.get(rules.__module__), "__file__", None) or rules.__module__)


def _hash_of_any_fields(usual: Any) -> Callable[[object], int]:
    """A `__hash__` that also takes lists and dicts, which is safe since a state never changes."""

    def hash_of(state: object) -> int:
        with contextlib.suppress(TypeError):  # `usual` is None in a dataclass that is not frozen
            return int(usual(state))
        return hash_fields(state)

    return hash_of


def _check_option(name: str, value: object, allowed: range, wording: str) -> None:
    if type(value) is not int or value not in allowed:
        raise RulesError(f"in @game, {name} must be {wording}, not {quoted(value)}")


def _check_methods(rules: type) -> None:
    if not (isinstance(rules, type) and is_record(rules)):
        name = getattr(rules, "__name__", "Rules")
        raise RulesError(
            f"@game needs a class that lists its fields: write `class {name}(NamedTuple):`, "
            "or put `@dataclass` on the line below `@game`"
        )
    for name, parameters in (_REQUIRED | OPTIONAL_METHODS).items():
        if name in _REQUIRED and name in field_names(rules):
            raise RulesError(
                f"{rules.__name__} has a field `{name}`, and a search calls a method of that name: "
                "rename the field"
            )
        method = method_of(rules, name)
        if _accepts(method, 1 + len(parameters)) if method else name in OPTIONAL_METHODS:
            continue
        header = f"def {name}({', '.join(('self', *parameters))}):"
        if name in OPTIONAL_METHODS:
            raise RulesError(
                f"a search calls {rules.__name__}.{name} as `{header}`: write it so, or rename it"
            )
        remark = " with no `@property`" if isinstance(getattr(rules, name, 0), property) else ""
        raise RulesError(f"{rules.__name__} needs the method `{header}`{remark}")
    if not field_names(rules):
        raise RulesError(f"{rules.__name__} has no fields: give each a type, as in `turn: int = 0`")


def _accepts(method: FunctionType, count: int) -> bool:
    try:
        inspect.signature(method).bind(*range(count))
    except TypeError:
        return False
    return True


def _mentions_chance(rules: type) -> bool:
    methods = [method for _, method in inspect.getmembers(rules, inspect.isfunction)]
    names = {name for method in methods for name in names_in(method.__code__)}
    return "CHANCE" in names or method_of(rules, "probability") is not None
