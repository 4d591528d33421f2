"""The optional methods through which a game tells the search what it knows, in five groups.

Each function calls the state's method of the same name. Its own body is what a game gets that
has none. The choice is made while compiling, so a missing method costs nothing.

The sixth group, for text and drawing, is in `notation` and `picture`.

A search keeps each action as its code, from `encode`. Whatever takes an action here also takes its
code, and hands the game its own action.
"""

import ast
import functools
from collections.abc import Callable, Iterable
from types import CodeType
from typing import Any, Final, TypeVar

from plyground.game.contract import Action, State, optional_method
from plyground.native import conform
from plyground.native.action_codes import decode as decode
from plyground.native.action_codes import encode as encode
from plyground.native.source import definition_of

AnyState = TypeVar("AnyState", bound=State)
Result = TypeVar("Result")

MAX_UTILITY: Final = 10**9
UNKNOWN_MOVES_LEFT: Final = 10**6
NO_RANKING_SEARCH: Final = -1
TO_THE_END: Final = 0


def decoding(hook: Callable[[State, Action], Result]) -> Callable[[State, Action], Result]:
    """Let a function of a state and an action take the action's code too."""

    def call(state: State, action: Action) -> Result:
        return hook(state, decode(state, action))

    return call


def codes_of(state: State, actions: Iterable[Action]) -> list[int]:
    """The code of each of these actions of the state."""
    return [encode(state, action) for action in actions]


def play(state: AnyState, action: Action) -> AnyState:
    """`state.result(action)`, held to the field types of `state` even if a bool replaces an int."""
    return conform(state.result(decode(state, action)), state)


# Rules: chance, and draws by history


@decoding
@optional_method
def probability(state: State, action: Action) -> float:
    """How likely chance is to take the action, relative to the others."""
    return 1


@decoding
@optional_method
def resets_clock(state: State, action: Action) -> bool:
    """Whether the action is not a quiet ply. No position before it may be able to recur."""
    return False


# Evaluation and move ordering


@optional_method
def evaluate(state: State, player: int) -> float:
    """An estimate of an unfinished state for the player. Higher is better."""
    return 0


@decoding
@optional_method
def priority(state: State, action: Action) -> float:
    """How promising the action looks, in the units of the estimate. The highest is tried first."""
    return 0


@optional_method
def table_key(state: State) -> object:
    """Integers that two states share only if they are worth the same, as symmetric ones are."""
    return state


@optional_method
def search_error(state: State, depth: int, shallow: int) -> float:
    """The standard deviation between the scores of two searches, in the units of the estimate.

    With it the engine is selective. A `shallow` of 0 is the estimate itself, and a `depth` of
    `TO_THE_END` is the exact value.
    """
    return 0


@optional_method
def variety(state: State) -> float:
    """By how much a move may fall short of the best, for the engine to play it now and then."""
    return 0


# Threats: pruning, extensions and quiescence


@optional_method
def vital_actions(state: State) -> Iterable[Action]:
    """Actions among which a best one is sure to be. The engine and the solver try no others."""
    return state.actions()


@optional_method
def likely_actions(state: State) -> Iterable[Action]:
    """Actions among which a best one probably is. No proof and no solution rests on them."""
    return vital_actions(state)


@optional_method
def is_threatened(state: State) -> bool:
    """Whether the side to move has to answer at once. The answer costs the search no depth."""
    return False


@optional_method
def forcing_actions(state: State) -> Iterable[Action]:
    """Actions that win or leave the opponent threatened. They are followed past the horizon."""
    return range(0)


# Solving: the search to the end


@optional_method
def moves_left(state: State) -> int:
    """The most moves that the game can still last, passes aside.

    With it, and with whole-number utilities, the solver searches straight to the end.
    """
    return UNKNOWN_MOVES_LEFT


@optional_method
def utility_bounds(state: State, alpha: int, beta: int) -> tuple[int, int]:
    """The least and the most that the side to move can finally get.

    Only bounds outside the window from alpha to beta cut the search, so a game may skip a costly
    proof that is unlikely to reach it.
    """
    return -MAX_UTILITY, MAX_UTILITY


@optional_method
def ranking_depth(state: State) -> int:
    """How deep the solver should search each action to rank it: 0 for just the estimate.

    Once it is negative, it has to stay so for the rest of the game.
    """
    return NO_RANKING_SEARCH


@optional_method
def late_actions(state: State) -> Iterable[Action]:
    """The vital actions in a cheap, good order, for the last few moves, where none are sorted."""
    return vital_actions(state)


@optional_method
def closing_moves(state: State) -> int:
    """Up to how many `moves_left` the game has a `closing_utility`."""
    return 0


@optional_method
def closing_utility(state: State, alpha: int, beta: int) -> int:
    """The final utility for the side to move, in closed form, or a bound outside the window."""
    return 0


# Counting and numbering actions


@optional_method
def action_count(state: State) -> int:
    """How many actions there are, for a game that can say so without listing them."""
    count = 0
    for _ in state.actions():
        count += 1
    return count


@optional_method
def all_actions(state: State) -> Iterable[Action] | None:
    """Every action that a player may ever have, to number them for other libraries."""
    return None


@optional_method
def early_end_leaves(state: State) -> int:
    """What perft counts for a game that ends above its depth. Published tables differ."""
    return 1


# The class constant `MAX_UTILITY`


def largest_utility(state: Any) -> float:
    """An upper bound on the utility: the class constant `MAX_UTILITY`, if there is one.

    Else it is the largest number that `utility` returns, if all are literals as in
    `return -1 if lost else 1`. Sample games could not prove that. Else it is the search's limit.
    """
    if hasattr(type(state), "MAX_UTILITY"):
        return min(float(state.MAX_UTILITY), MAX_UTILITY)
    return _largest_returned(type(state).utility.__code__)


@functools.lru_cache(maxsize=256)
def _largest_returned(code: CodeType) -> float:
    if (tree := definition_of(code)) is None:
        return MAX_UTILITY
    returns = [node.value for node in ast.walk(tree) if isinstance(node, ast.Return)]
    return min(max(map(_largest, returns), default=MAX_UTILITY), MAX_UTILITY)


def _largest(expression: ast.expr | None) -> float:
    match expression:
        case ast.Constant(value=int() | float() as number):
            return abs(number)
        case ast.UnaryOp(op=ast.USub() | ast.UAdd(), operand=operand):
            return _largest(operand)
        case ast.IfExp(body=either, orelse=other):
            return max(_largest(either), _largest(other))
    return MAX_UTILITY
