"""For each method that a search calls, a function that gives a digest of its result."""

import functools
from collections.abc import Callable, Iterable
from typing import Any, Final, NamedTuple, TypeAlias

from plyground.game import CHANCE, hooks, traits
from plyground.native import hash_fields, wrap
from plyground.native.generic import HASH_MULTIPLIER
from plyground.native.source import place_of_method
from plyground.search import evaluator
from plyground.search.scores import estimate_score

# Of an evaluator, a state, an action's code and a ply.
Probe: TypeAlias = Callable[[Any, Any, int, int], int]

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

    probe: Probe
    applies: Callable[[Any], bool] = lambda state: not state.terminal()
    may_raise: bool = False  # its arguments are made up, so the rules need not take them


def _listed(state: Any, actions: Iterable[Any]) -> int:
    digest = 0
    for action in actions:
        digest = wrap((digest + hooks.encode(state, action)) * HASH_MULTIPLIER + 1)
    return digest


def _utility(judge: Any, state: Any, code: int, ply: int) -> int:
    last = traits(state).players - 1
    return hash_fields((estimate_score(state.utility(0)), estimate_score(state.utility(last))))


def _evaluate(judge: Any, state: Any, code: int, ply: int) -> int:
    if ply == 0:
        evaluator.reset(judge, state)
    player = int(state.player())
    estimate = estimate_score(judge.value(state, 0 if player == CHANCE else player, ply))
    evaluator.push(judge, state, hooks.decode(state, code), ply)
    return estimate


def _of_state(hook: Callable[[Any], Any]) -> Probe:
    return lambda judge, state, code, ply: estimate_score(hook(state))


def _of_action(hook: Callable[[Any, int], Any]) -> Probe:
    return lambda judge, state, code, ply: estimate_score(hook(state, code))


def _of_list(hook: Callable[[Any], Iterable[Any]]) -> Probe:
    return lambda judge, state, code, ply: _listed(state, hook(state))


def _search_error(judge: Any, state: Any, code: int, ply: int) -> int:
    return estimate_score(hooks.search_error(state, _DEPTH, _SHALLOW))


def _utility_bounds(judge: Any, state: Any, code: int, ply: int) -> int:
    least, most = hooks.utility_bounds(state, -_WINDOW, _WINDOW)
    return hash_fields((estimate_score(least), estimate_score(most)))


def _closing_utility(judge: Any, state: Any, code: int, ply: int) -> int:
    return estimate_score(hooks.closing_utility(state, -_WINDOW, _WINDOW))


_ALWAYS: Final = {
    "terminal": Method(
        lambda judge, state, code, ply: 1 if state.terminal() else 0, lambda _: True
    ),
    "utility": Method(_utility, lambda state: bool(state.terminal())),
    "player": Method(lambda judge, state, code, ply: int(state.player())),
    "actions": Method(lambda judge, state, code, ply: _listed(state, state.actions())),
    "result": Method(lambda judge, state, code, ply: hash_fields(hooks.play(state, code))),
    "evaluate": Method(_evaluate),
}
_IF_DEFINED: Final = {
    "priority": Method(_of_action(hooks.priority), _is_choice),
    "probability": Method(_of_action(hooks.probability), _is_chance),
    "resets_clock": Method(
        lambda judge, state, code, ply: 1 if hooks.resets_clock(state, code) else 0
    ),
    "is_threatened": Method(
        lambda judge, state, code, ply: 1 if hooks.is_threatened(state) else 0, _is_choice
    ),
    "table_key": Method(lambda judge, state, code, ply: hash_fields(hooks.table_key(state))),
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
def any_of(probes: tuple[Probe, ...]) -> Callable[..., int]:
    """One function for several probes, so that they compile as one. It takes an index first."""
    first, rest = probes[0], any_of(probes[1:]) if probes[1:] else _no_probe

    def chosen(index: int, judge: Any, state: Any, code: int, ply: int) -> int:
        if index == 0:
            return first(judge, state, code, ply)
        return rest(index - 1, judge, state, code, ply)

    return chosen


def _no_probe(index: int, judge: Any, state: Any, code: int, ply: int) -> int:
    return 0
