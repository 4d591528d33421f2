"""Runs a user's rules compiled and as plain Python on the same states, to see that they agree."""

from typing import Any, Final

from plyground.game import CHANCE, hooks, traits
from plyground.native import (
    NotCompilableError,
    Words,
    compiled,
    hash_fields,
    new_words,
    size_in_bytes,
    wrap,
)
from plyground.native.arguments import shape_of
from plyground.native.errors import at_place
from plyground.native.memory import WORD_BYTES
from plyground.native.source import is_users, place_of_function, place_of_method
from plyground.search import evaluator
from plyground.search.promises import NO_ACTION, Step
from plyground.search.scores import estimate_score

MAX_NUMBERS: Final = 512

_METHODS: Final = ("terminal", "utility", "player", "actions", "result", "evaluate", "priority")
_TERMINAL, _UTILITY, _PLAYER, _ACTIONS, _RESULT, _ESTIMATE, _PRIORITY = range(len(_METHODS))
_DISAGREES: Final = (
    "compiled, this gives other results; make it depend on nothing but its arguments and constants"
)


class Trial:
    """Raises `NotCompilableError`, with the user's line, wherever compiled code cannot be used."""

    def __init__(self, judge: Any, state: Any) -> None:
        self._judges = [evaluator.private_copy(judge) for _ in range(2)]
        self._answers = [new_words(len(_METHODS)) for _ in range(2)]
        self._shape = shape_of(state)
        if is_users(type(state).__module__) and size_in_bytes(state) > MAX_NUMBERS * WORD_BYTES:
            advice = f"a state of over {MAX_NUMBERS} numbers takes too long to compile; pack its"
            place = place_of_method(type(state), "result")
            raise NotCompilableError(at_place(place, f"{advice} cells into the bits of integers"))
        self._kernel = compiled(_probe, judge, state, 0, 0, self._answers[0])
        self.code = self._kernel.code

    def compare(self, step: Step, ply: int) -> None:
        """Try one step of a game. The steps before it must have been tried, from ply 0."""
        state, action = (
            step.state,
            0 if step.action is NO_ACTION else hooks.encode(step.state, step.action),
        )
        if shape_of(state) != self._shape:
            advice = "a field changes its type or its length; keep each as it starts"
            raise NotCompilableError(at_place(place_of_method(type(state), "result"), advice))
        _probe(self._judges[0], state, action, ply, self._answers[0])
        try:
            self._kernel(self._judges[1], state, action, ply, self._answers[1])
        except NotCompilableError:
            raise
        # Plain Python has just made the same calls without an error.
        except Exception as error:
            place = getattr(error, "compiled_place", None)
            advice = f"compiled, this raises {error!r}, and as plain Python it does not"
            raise NotCompilableError(at_place(place, advice)) from error
        for method, plain, machine in zip(_METHODS, *self._answers, strict=True):
            if plain != machine:
                heuristic = getattr(self._judges[0], "function", None)
                is_heuristic = heuristic and method == "evaluate"
                place = place_of_method(type(state), method)
                place = place_of_function(heuristic) if is_heuristic else place
                raise NotCompilableError(at_place(place, _DISAGREES))


def _probe(judge: Any, state: Any, action: int, ply: int, answers: Words) -> int:
    if ply == 0:
        evaluator.reset(judge, state)
    answers[_TERMINAL] = 1 if state.terminal() else 0
    if state.terminal():
        last = traits(state).players - 1
        utilities = (estimate_score(state.utility(0)), estimate_score(state.utility(last)))
        answers[_UTILITY] = hash_fields(utilities)
        return 0
    player = int(state.player())
    answers[_PLAYER], answers[_ACTIONS] = player, 0
    # Their order may differ, as that of a set does.
    for each in state.actions():
        answers[_ACTIONS] = wrap(answers[_ACTIONS] + hash_fields(hooks.encode(state, each)))
    answers[_RESULT] = hash_fields(hooks.play(state, action))
    answers[_ESTIMATE] = estimate_score(judge.value(state, 0 if player == CHANCE else player, ply))
    if player != CHANCE:
        answers[_PRIORITY] = estimate_score(hooks.priority(state, action))
    evaluator.push(judge, state, hooks.decode(state, action), ply)
    return 0
