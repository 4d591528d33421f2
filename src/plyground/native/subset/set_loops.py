"""Loops over a set. Its order is not known, so they compile only where it cannot matter."""

import ast
import contextlib
from collections.abc import Iterator
from typing import Final

from plyground.native.subset.context import Context
from plyground.native.subset.scopes import bound_in
from plyground.native.subset.types import List, Obstacle, Value, types_in

# Given integers or tuples of them, and no key, these give the same for any order.
IGNORING_ORDER: Final = (all, any, frozenset, max, min, set, sorted, sum)

_ARITHMETIC: Final = (
    ast.Name,
    ast.Constant,
    ast.BinOp,
    ast.UnaryOp,
    ast.operator,
    ast.unaryop,
    ast.Load,
)
_UNARY: Final = (ast.Name, ast.Constant, ast.UnaryOp, ast.unaryop, ast.Load)


@contextlib.contextmanager
def out_of_order(context: Context) -> Iterator[None]:
    """Write code that may run in another order than Python's. It leaves all errors to Python."""
    before, context.is_out_of_order = context.is_out_of_order, True
    try:
        yield
    finally:
        context.is_out_of_order = before


@contextlib.contextmanager
def changing_nothing(context: Context, node: ast.expr) -> Iterator[None]:
    """An obstacle if the expression, written meanwhile, changes a variable or its lists."""
    kinds = [kind for value in context.variables.values() for kind in types_in(value.type)]
    known = len(context.changes)
    yield
    if context.may_have_changed(kinds, since=known) or bound_in(node):
        raise Obstacle(
            "this changes something in the order of a set; write `sorted(...)` around it"
        )


def fills_a_list(context: Context, loop: ast.For) -> bool:
    """Whether the loop only puts one value into a list, like `for at in group: board[at] = 0`."""
    match loop:
        case ast.For(target, _, [ast.Assign([ast.Subscript(owner, index)], value)], []):
            own, indexes = bound_in(target), [index]
            while isinstance(owner, ast.Subscript):
                indexes.append(owner.slice)
                owner = owner.value
            if not (
                _is_made_of(target, (ast.Name, ast.Tuple, ast.Store))
                and isinstance(owner, ast.Name)
            ):
                return False
            mentioned = {each.id for each in ast.walk(value) if isinstance(each, ast.Name)}
            is_simple = _is_made_of(value, _UNARY) and all(
                _is_made_of(it, _ARITHMETIC) for it in indexes
            )
            items = context.variables.get((context.frame, owner.id))
            return is_simple and not own & {*mentioned, owner.id} and _is_lists(items, len(indexes))
    return False


def _is_made_of(tree: ast.AST, kinds: tuple[type, ...]) -> bool:
    return all(isinstance(node, kinds) for node in ast.walk(tree))


def _is_lists(items: Value | None, depth: int) -> bool:
    """A dict would keep its keys in the order of the loop."""
    kinds = list(types_in(items.type))[:depth] if items else []
    return len(kinds) == depth and all(isinstance(kind, List) for kind in kinds)
