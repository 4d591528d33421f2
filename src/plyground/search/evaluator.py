"""Evaluators: the values that tell a search how good an unfinished state is."""

from collections.abc import Callable
from typing import Any, Final, NamedTuple, Protocol

from plyground.game import Board, hooks
from plyground.game.contract import Action, State
from plyground.game.declaration import Declaration, declaration_of
from plyground.game.errors import InputError
from plyground.native import defines, optional
from plyground.native.source import is_users
from plyground.search.trained import weights_for


class MissingTableError(InputError):
    """From `solving_evaluator`: only a forced win can be proved without a table that it lacks."""


class Evaluator(Protocol):
    """A NamedTuple of weights and arrays. It may also have the optional methods below."""

    def value(self, state: Any, player: int, ply: int, /) -> float:
        """The estimate for the player, of a state so many plies from the root."""


class Tables(Protocol):
    """A game's endgame tables, as its declaration gives them. `Lookup` is the usual kind."""

    @property
    def endings(self) -> Any:
        """The `Endings` that say which tables there can be."""

    def evaluator(self, estimate: Evaluator) -> Evaluator:
        """The estimate, with whatever tables have been built."""

    def prepare(self, state: Any) -> None:
        """Build what solving the state needs, if that is little. May raise `MissingTableError`."""


@optional
def reset(evaluator: Evaluator, state: State) -> None:
    """Start incremental work: `state` is the root, at ply 0."""


@optional
def push(evaluator: Evaluator, state: State, action: Action, ply: int) -> None:
    """The search is about to play the action in `state`, from this ply to the next."""


@optional
def action_priority(evaluator: Evaluator, state: State, action: Action, ply: int) -> float:
    """In place of the game's `priority`, where incremental work makes a better one cheap."""
    return hooks.priority(state, action)


@optional
def search_error(evaluator: Evaluator, state: State, depth: int, shallow: int) -> float:
    """In place of the game's `search_error`, since the error is the evaluator's."""
    return hooks.search_error(state, depth, shallow)


@optional
def extends_only_moves(evaluator: Evaluator) -> bool:
    """Whether a side's only move costs no depth. It pays where captures are forced."""
    return False


def is_selective(evaluator: Evaluator, state: State) -> bool:
    """Whether it is known how far a shallow search can be trusted."""
    return defines(evaluator, "search_error") or defines(state, "search_error")


@optional
def known_result(evaluator: Evaluator, state: State) -> tuple[bool, int, int]:
    """From endgame tables: whether they have it, the mover's utility, and the plies to the end."""
    return False, 0, 0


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


def best_evaluator(state: State) -> Evaluator:
    """The default evaluator of the state's game, with the endgame tables that have been built.

    It is the declared one, or else trained weights, or else the rules' own estimate.
    """
    weights = weights_for(state)
    return _with_tables(state, _untrained(state) if weights is None else weights.evaluator)


def textbook_evaluator(state: State) -> Evaluator:
    """The default evaluator of minimax, alpha-beta and negamax, which training leaves alone."""
    declared = declaration_of(state).textbook_evaluator(state)
    return _with_tables(state, _untrained(state)) if declared is None else declared


def _untrained(state: State) -> Evaluator:
    declared = declaration_of(state).evaluator(state)
    return _OWN_ESTIMATE if declared is None else declared


def _with_tables(state: State, estimate: Evaluator) -> Evaluator:
    tables = declaration_of(state).tables(state)
    return estimate if tables is None else tables.evaluator(estimate)


def solving_evaluator(board: Board) -> Evaluator:
    """The solver's evaluator: the default one, after building any small tables that it needs."""
    if (tables := declaration_of(board.state).tables(board.state)) is not None:
        tables.prepare(board.state)
    return best_evaluator(board.states[0])


def reads_own_weights(state: State) -> bool:
    """Whether a file of weights is for the game's declaration to read, and not the usual kind."""
    is_declared = type(declaration_of(state)).read_evaluator is not Declaration.read_evaluator
    return is_declared or not is_users(type(state).__module__)


def has_estimate(evaluator: Evaluator, state: State) -> bool:
    """False if all unfinished states look alike to it, apart from those in endgame tables."""
    estimate = getattr(evaluator, "estimate", evaluator)
    return not isinstance(estimate, OwnEstimate) or defines(state, "evaluate")


def has_evaluation(start: State) -> bool:
    """Whether the game's default evaluator has an estimate: declared, trained or the rules' own."""
    return has_estimate(best_evaluator(start), start)


def private_copy(evaluator: Any) -> Any:
    """A copy for one more thread: writable arrays are scratch, and read-only ones are shared."""
    return evaluator._make(map(_scratch, evaluator)) if hasattr(evaluator, "push") else evaluator


def _scratch(field: Any) -> Any:
    if isinstance(field, memoryview):
        return memoryview(bytearray(field)).cast(field.format)  # type: ignore[call-overload]
    return field.copy() if hasattr(field, "flags") and field.flags.writeable else field
