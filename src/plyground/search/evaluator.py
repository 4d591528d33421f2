"""Evaluators: the values that tell a search how good an unfinished state is."""

import functools
from collections.abc import Callable
from typing import Any, Final, NamedTuple, Protocol

from plyground.game import hooks
from plyground.game.contract import State
from plyground.native import optional


class Evaluator(Protocol):
    """A NamedTuple of weights and arrays. It may also have `reset` and `push`, as below."""

    def value(self, state: Any, player: int, ply: int, /) -> float:
        """The estimate for the player, of a state so many plies from the root."""


@optional
def reset(evaluator: Evaluator, state: State) -> None:
    """Start incremental work: `state` is the root, at ply 0."""


@optional
def push(evaluator: Evaluator, state: State, action: int, ply: int) -> None:
    """The search is about to play the action in `state`, from this ply to the next."""


class OwnEstimate(NamedTuple):
    """The game's `evaluate`, or 0 everywhere if it has none."""

    def value(self, state: State, player: int, ply: int) -> float:
        return hooks.evaluate(state, player)


class Heuristic(NamedTuple):
    """A user's `function(state, player)`."""

    function: Callable[[Any, int], float]

    def value(self, state: State, player: int, ply: int) -> float:
        return self.function(state, player)


_OWN_ESTIMATE: Final = OwnEstimate()


@functools.singledispatch
def best_evaluator(state: State) -> Evaluator:
    """What a search uses unless it is given an evaluator. A game may `register` a better one."""
    return _OWN_ESTIMATE


def private_copy(evaluator: Any) -> Any:
    """A copy for one more thread: writable arrays are scratch, and read-only ones are shared."""
    if not hasattr(evaluator, "push"):
        return evaluator
    return evaluator._make(
        field.copy() if hasattr(field, "flags") and field.flags.writeable else field
        for field in evaluator
    )
