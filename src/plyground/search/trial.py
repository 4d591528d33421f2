"""Runs a user's rules compiled and as plain Python on the same states, to see that they agree."""

import functools
from collections.abc import Callable, Iterable
from typing import Any, Final, NamedTuple, TypeAlias

from plyground.game import CHANCE, hooks, traits
from plyground.game.contract import method_parameters
from plyground.native import NotCompilableError, compiled, hash_fields, size_in_bytes, wrap
from plyground.native.arguments import shape_of
from plyground.native.errors import FIELD_CHANGES, at_place
from plyground.native.generic import HASH_MULTIPLIER, method_of
from plyground.native.memory import WORD_BYTES
from plyground.native.source import is_translated, place_of_function, place_of_method
from plyground.search.evaluator import private_copy, push, reset
from plyground.search.promises import NO_ACTION, Step
from plyground.search.scores import estimate_score

MAX_NUMBERS: Final = 512

_DISAGREES: Final = (
    "compiled, this gives other results; make it depend on nothing but its arguments and constants"
)


# Of an evaluator, a state, an action's code and a ply.
MethodCall: TypeAlias = Callable[[Any, Any, int, int], int]

# Two depths, and a window, such as a search might ask about.
_DEPTH: Final = 4
_SHALLOW: Final = 2
_WINDOW: Final = 1


def _is_chance(state: Any) -> bool:
    return not state.terminal() and state.player() == CHANCE


def _is_choice(state: Any) -> bool:
    return not state.terminal() and state.player() != CHANCE


def _is_closing(state: Any) -> bool:
    return _is_choice(state) and hooks.moves_left(state) <= hooks.closing_moves(state)


class Method(NamedTuple):
    """How to try a method."""

    call: MethodCall
    applies: Callable[[Any], bool] = lambda state: not state.terminal()
    may_raise: bool = False  # its arguments are made up, so the rules need not take them


def _listed(state: Any, actions: Iterable[Any]) -> int:
    digest = 0
    for action in actions:
        digest = wrap((digest + hooks.encode(state, action)) * HASH_MULTIPLIER + 1)
    return digest


def _utility(evaluator: Any, state: Any, code: int, ply: int) -> int:
    last = traits(state).players - 1
    return hash_fields((estimate_score(state.utility(0)), estimate_score(state.utility(last))))


def _evaluate(evaluator: Any, state: Any, code: int, ply: int) -> int:
    if ply == 0:
        reset(evaluator, state)
    player = int(state.player())
    estimate = estimate_score(evaluator.value(state, 0 if player == CHANCE else player, ply))
    push(evaluator, state, hooks.decode(state, code), ply)
    return estimate


def _of_state(hook: Callable[[Any], Any]) -> MethodCall:
    return lambda evaluator, state, code, ply: estimate_score(hook(state))


def _of_action(hook: Callable[[Any, int], Any]) -> MethodCall:
    return lambda evaluator, state, code, ply: estimate_score(hook(state, code))


def _of_list(hook: Callable[[Any], Iterable[Any]]) -> MethodCall:
    return lambda evaluator, state, code, ply: _listed(state, hook(state))


def _search_error(evaluator: Any, state: Any, code: int, ply: int) -> int:
    return estimate_score(hooks.search_error(state, _DEPTH, _SHALLOW))


def _utility_bounds(evaluator: Any, state: Any, code: int, ply: int) -> int:
    least, most = hooks.utility_bounds(state, -_WINDOW, _WINDOW)
    return hash_fields((estimate_score(least), estimate_score(most)))


def _closing_utility(evaluator: Any, state: Any, code: int, ply: int) -> int:
    return estimate_score(hooks.closing_utility(state, -_WINDOW, _WINDOW))


_ALWAYS: Final = {
    "terminal": Method(
        lambda evaluator, state, code, ply: 1 if state.terminal() else 0, lambda _: True
    ),
    "utility": Method(_utility, lambda state: bool(state.terminal())),
    "player": Method(lambda evaluator, state, code, ply: int(state.player())),
    "actions": Method(lambda evaluator, state, code, ply: _listed(state, state.actions())),
    "result": Method(lambda evaluator, state, code, ply: hash_fields(hooks.play(state, code))),
    "evaluate": Method(_evaluate),
}
_IF_DEFINED: Final = {
    "priority": Method(_of_action(hooks.priority), _is_choice),
    "probability": Method(_of_action(hooks.probability), _is_chance),
    "resets_clock": Method(
        lambda evaluator, state, code, ply: 1 if hooks.resets_clock(state, code) else 0
    ),
    "is_threatened": Method(
        lambda evaluator, state, code, ply: 1 if hooks.is_threatened(state) else 0, _is_choice
    ),
    "table_key": Method(lambda evaluator, state, code, ply: hash_fields(hooks.table_key(state))),
    "action_count": Method(_of_state(hooks.action_count)),
    "early_end_leaves": Method(
        _of_state(hooks.early_end_leaves), lambda state: bool(state.terminal())
    ),
    "vital_actions": Method(_of_list(hooks.vital_actions), _is_choice),
    "likely_actions": Method(_of_list(hooks.likely_actions), _is_choice),
    "forcing_actions": Method(_of_list(hooks.forcing_actions), _is_choice),
    "late_actions": Method(_of_list(hooks.late_actions), _is_choice),
    "moves_left": Method(_of_state(hooks.moves_left), _is_choice),
    "ranking_depth": Method(_of_state(hooks.ranking_depth), _is_choice),
    "closing_moves": Method(_of_state(hooks.closing_moves), _is_choice),
    "search_error": Method(_search_error, _is_choice, may_raise=True),
    "utility_bounds": Method(_utility_bounds, _is_choice, may_raise=True),
    "closing_utility": Method(_closing_utility, _is_closing, may_raise=True),
}


def methods_of(state: Any) -> dict[str, Method]:
    """By name. `evaluate` stands for the evaluator, and follows a game from ply 0."""
    is_users_own = functools.partial(place_of_method, type(state))
    return _ALWAYS | {name: it for name, it in _IF_DEFINED.items() if is_users_own(name)}


@functools.cache
def any_of(calls: tuple[MethodCall, ...]) -> Callable[..., int]:
    """One function for several calls, so that they compile as one. It takes an index first."""
    first, rest = calls[0], any_of(calls[1:]) if calls[1:] else _no_call

    def chosen(index: int, evaluator: Any, state: Any, code: int, ply: int) -> int:
        if index == 0:
            return first(evaluator, state, code, ply)
        return rest(index - 1, evaluator, state, code, ply)

    return chosen


def _no_call(index: int, evaluator: Any, state: Any, code: int, ply: int) -> int:
    return 0


class Trial:
    """Raises `NotCompilableError`, with the user's line, wherever compiled code cannot be used."""

    def __init__(self, evaluator: Any, state: Any) -> None:
        self._evaluators = [private_copy(evaluator) for _ in range(2)]
        self._methods = methods_of(state)
        self._plain = any_of(tuple(method.call for method in self._methods.values()))
        self._shape = shape_of(state)
        if (
            is_translated(type(state).__module__)
            and size_in_bytes(state) > MAX_NUMBERS * WORD_BYTES
        ):
            advice = f"a state of over {MAX_NUMBERS} numbers takes too long to compile; pack its"
            place = place_of_method(type(state), "result")
            raise NotCompilableError(at_place(place, f"{advice} cells into the bits of integers"))
        self._kernel = compiled(self._plain, 0, evaluator, state, 0, 0)
        self.code = self._kernel.code

    def compare(self, step: Step, ply: int) -> None:
        """Try one step of a game. The steps before it must have been tried, from ply 0."""
        state = step.state
        code = 0 if step.action is NO_ACTION else hooks.encode(state, step.action)
        if shape_of(state) != self._shape:
            raise NotCompilableError(
                at_place(place_of_method(type(state), "result"), FIELD_CHANGES)
            )
        for index, (name, method) in enumerate(self._methods.items()):
            if not method.applies(state):
                continue
            try:
                plain = self._plain(index, self._evaluators[0], state, code, ply)
            except Exception:
                if method.may_raise:
                    continue
                raise
            if plain != self._compiled(index, state, code, ply):
                heuristic = (
                    getattr(self._evaluators[0], "function", None) if name == "evaluate" else None
                )
                place = place_of_function(heuristic) or place_of_method(type(state), name)
                raise NotCompilableError(at_place(place, _DISAGREES))

    def _compiled(self, index: int, state: Any, code: int, ply: int) -> int:
        try:
            return self._kernel(index, self._evaluators[1], state, code, ply)
        except NotCompilableError:
            raise
        # Plain Python has just made the same call without an error.
        except Exception as error:
            place = getattr(error, "compiled_place", None)
            advice = f"compiled, this raises {error!r}, and as plain Python it does not"
            raise NotCompilableError(at_place(place, advice)) from error


def obstacles_in(state: Any, action: object) -> list[str]:
    """All that keeps the rules from compiling, by line. `action` is any of the game."""
    from plyground.native.obstacles import find_obstacles
    from plyground.native.subset.translation import Use

    calls = []
    for name in methods_of(state):
        if (method := method_of(type(state), name)) and is_translated(method.__module__):
            arguments = tuple(action if it == "action" else 0 for it in method_parameters(name))
            use = Use.ITEMS if name.endswith("actions") else Use.VALUE
            calls.append((method, arguments, Use.DIGEST if name == "table_key" else use))
    return find_obstacles(state, calls)
