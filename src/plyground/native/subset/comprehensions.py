"""Translates comprehensions and generator expressions."""

import ast
import contextlib
from collections.abc import Callable, Iterator, Sequence

from plyground.native.subset import calls, operations
from plyground.native.subset.context import Context
from plyground.native.subset.expressions import (
    empty_list,
    evaluate,
    iterator_of,
    only_read,
    test,
)
from plyground.native.subset.flow import choose
from plyground.native.subset.hashing import require_key
from plyground.native.subset.inlining import Callee, entered
from plyground.native.subset.library import primitives
from plyground.native.subset.scopes import Comprehension, bound_in
from plyground.native.subset.statements import assign
from plyground.native.subset.types import (
    Generator,
    Obstacle,
    Value,
    types_in,
)


def comprehension(context: Context, node: Comprehension, *, ignores_order: bool = False) -> Value:
    """Its value. The order of a set is not known, so one compiles only where that cannot matter."""
    items = only_read(context, source := node.generators[0].iter)
    if operations.is_unordered(items.type) and (ignores_order or isinstance(node, ast.SetComp)):
        members = iterator_of(context, source, context.call_library("in_any_order", items))
        # Each item is worked out, so that no error goes unseen which another order would meet.
        with context.out_of_order(), _changing_nothing(context, node):
            listed = _collect(context, node, members, as_list=True)
        require_key(listed.type.parts[0])
        return context.call_library("set", listed) if isinstance(node, ast.SetComp) else listed
    first = iterator_of(context, source, items)
    return _collect(context, node, first, as_list=isinstance(node, ast.ListComp))


def _collect(context: Context, node: Comprehension, first: Value, *, as_list: bool) -> Value:
    position = context.position
    callee = Callee(node, context.frame.function, context.frame)

    def item() -> Value:
        if isinstance(node, ast.DictComp):
            return calls.pack([evaluate(context, node.key), evaluate(context, node.value)])
        return calls.pack([evaluate(context, node.elt)]).fields[0]

    def run(body: Callable[[Value], Value | None]) -> None:
        with context.back_at(position), entered(context, callee):
            _clauses(context, node.generators, first, lambda: body(item()))

    if as_list:
        listed = empty_list(context)
        run(lambda each: primitives.append.emit(context, listed, each))
        return listed
    if isinstance(node, ast.GeneratorExp):
        return Value(Generator(run))
    return context.call_library(
        "set" if isinstance(node, ast.SetComp) else "dict", Value(Generator(run))
    )


def _clauses(
    context: Context,
    clauses: Sequence[ast.comprehension],
    items: Value,
    body: Callable[[], Value | None],
) -> None:
    clause, *rest = clauses

    def passing(conditions: Sequence[ast.expr]) -> None:
        if conditions:
            choose(context, test(context, conditions[0]), lambda: passing(conditions[1:]))
        elif rest:
            _clauses(context, rest, iterator_of(context, rest[0].iter), body)
        else:
            context.attempt(body)

    def each(item: Value) -> None:
        assign(context, clause.target, item)
        passing(clause.ifs)

    operations.iterate(context, items, each)


@contextlib.contextmanager
def _changing_nothing(context: Context, node: ast.expr) -> Iterator[None]:
    """An obstacle if the expression, written meanwhile, changes a variable or its lists."""
    kinds = [kind for value in context.variables.values() for kind in types_in(value.type)]
    known = len(context.changes)
    yield
    if context.may_have_changed(kinds, since=known) or bound_in(node):
        raise Obstacle(
            "this changes something in the order of a set; write `sorted(...)` around it"
        )
