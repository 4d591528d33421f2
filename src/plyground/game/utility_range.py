"""The most that a game can pay, so that a search knows when a win cannot be bettered."""

import ast
import functools
import inspect
import textwrap
from types import CodeType
from typing import Any

from plyground.game.hooks import MAX_UTILITY


def largest_utility(state: Any) -> float:
    """The class constant `MAX_UTILITY`; else what the text of `utility` proves; else our limit."""
    if hasattr(type(state), "MAX_UTILITY"):
        return min(float(state.MAX_UTILITY), MAX_UTILITY)
    return _largest_returned(type(state).utility.__code__)


@functools.lru_cache(maxsize=256)
def _largest_returned(code: CodeType) -> float:
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(code)))
    except (OSError, SyntaxError):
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
