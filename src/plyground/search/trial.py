"""Runs a user's rules compiled and as plain Python on the same states, to see that they agree."""

from typing import Any, Final

from plyground.game import hooks
from plyground.game.contract import parameters_of
from plyground.native import NotCompilableError, compiled, size_in_bytes
from plyground.native.arguments import shape_of
from plyground.native.errors import FIELD_CHANGES, at_place
from plyground.native.generic import method_of
from plyground.native.memory import WORD_BYTES
from plyground.native.source import is_users, place_of_function, place_of_method
from plyground.search import evaluator, probes
from plyground.search.promises import NO_ACTION, Step

MAX_NUMBERS: Final = 512

_DISAGREES: Final = (
    "compiled, this gives other results; make it depend on nothing but its arguments and constants"
)


class Trial:
    """Raises `NotCompilableError`, with the user's line, wherever compiled code cannot be used."""

    def __init__(self, judge: Any, state: Any) -> None:
        self._judges = [evaluator.private_copy(judge) for _ in range(2)]
        self._methods = probes.methods_of(state)
        self._plain = probes.any_of(tuple(method.probe for method in self._methods.values()))
        self._shape = shape_of(state)
        if is_users(type(state).__module__) and size_in_bytes(state) > MAX_NUMBERS * WORD_BYTES:
            advice = f"a state of over {MAX_NUMBERS} numbers takes too long to compile; pack its"
            place = place_of_method(type(state), "result")
            raise NotCompilableError(at_place(place, f"{advice} cells into the bits of integers"))
        self._kernel = compiled(self._plain, 0, judge, state, 0, 0)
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
                plain = self._plain(index, self._judges[0], state, code, ply)
            except Exception:
                if method.may_raise:
                    continue
                raise
            if plain != self._compiled(index, state, code, ply):
                heuristic = (
                    getattr(self._judges[0], "function", None) if name == "evaluate" else None
                )
                place = place_of_function(heuristic) or place_of_method(type(state), name)
                raise NotCompilableError(at_place(place, _DISAGREES))

    def _compiled(self, index: int, state: Any, code: int, ply: int) -> int:
        try:
            return self._kernel(index, self._judges[1], state, code, ply)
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
    for name in probes.methods_of(state):
        if (method := method_of(type(state), name)) and is_users(method.__module__):
            arguments = tuple(action if it == "action" else 0 for it in parameters_of(name))
            use = Use.ITEMS if name.endswith("actions") else Use.VALUE
            calls.append((method, arguments, Use.DIGEST if name == "table_key" else use))
    return find_obstacles(state, calls)
