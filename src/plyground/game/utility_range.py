"""A game's largest utility, by which a search knows that a win cannot be bettered."""

import ast
import functools
from types import CodeType
from typing import Any

from plyground.game.hooks import MAX_UTILITY
from plyground.native.source import definition_of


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
