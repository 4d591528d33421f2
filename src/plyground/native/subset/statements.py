"""Statements."""

import ast
import builtins
from collections.abc import Callable, Sequence
from typing import Final

from plyground.native.subset import arithmetic, calls, operations, set_loops
from plyground.native.subset.context import Context
from plyground.native.subset.expressions import assign, evaluate, iterator_of, only_read, read, test
from plyground.native.subset.flow import Merge, choose, loop
from plyground.native.subset.scopes import Loop, bound_in
from plyground.native.subset.types import (
    NOTHING,
    UNKNOWN,
    Closure,
    Conflict,
    Obstacle,
    Static,
    Transient,
    Value,
)

_INSTEAD: Final[dict[type, str]] = {
    ast.Try: "`try` does not compile; test with `if`",
    ast.Match: "`match` does not compile; write `if` and `elif`",
    ast.Import: "`import` does not compile here; move it to the top of the file",
    ast.ImportFrom: "`import` does not compile here; move it to the top of the file",
    ast.Delete: "`del` compiles only for one item of a list",
    ast.FunctionDef: "an inner function compiles only without a decorator",
}


def execute(context: Context, statements: Sequence[ast.stmt]) -> None:
    """Write the statements, or as many as can be reached."""
    for statement in statements:
        with context.at(statement):
            if context.attempt(lambda: _execute(context, statement)).type is UNKNOWN:  # noqa: B023 - called at once
                _forget(context, statement)


def _forget(context: Context, statement: ast.stmt) -> None:
    """After an obstacle, what the statement binds is unknown."""
    context.variables.update(
        {(context.frame, name): Value(UNKNOWN) for name in bound_in(statement)}
    )


def _execute(context: Context, node: ast.stmt) -> None:
    frame = context.frame
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.AnnAssign(ast.Name(), value=None):
            pass
        case ast.Global() | ast.Nonlocal():
            pass  # reported as the function is entered
        case ast.Expr(ast.Yield(value)):
            item = evaluate(context, value) if value else NOTHING
            frame.on_yield(calls.pack([item]).fields[0])
        case ast.Expr(ast.YieldFrom(items)):
            operations.iterate(context, iterator_of(context, items), frame.on_yield)
        case ast.Expr(value):
            evaluate(context, value)
        case ast.Assign(targets, value):
            result = evaluate(context, value)
            if len(targets) > 1 and isinstance(result.type, Transient):
                raise Obstacle("{} cannot have two names", result.type)
            for target in targets:
                assign(context, target, result)
        case ast.AnnAssign(target, _, ast.expr() as value):
            assign(context, target, evaluate(context, value))
        case ast.AugAssign():
            _update(context, node)
        case ast.Delete([ast.Subscript(owner, index)]) if not isinstance(index, ast.Slice):
            if not operations.is_list((listed := evaluate(context, owner)).type):
                raise Obstacle("`del` does not compile for {}", listed.type)
            context.call_library("pop", listed, evaluate(context, index))
        case ast.Return(value):
            frame.on_return(evaluate(context, value) if value else NOTHING)
        case ast.If(condition, body, otherwise):
            paths = (lambda: execute(context, body)), (lambda: execute(context, otherwise))
            choose(context, test(context, condition), *paths)
        case ast.For():
            _for(context, node)
        case ast.While():
            _while(context, node)
        case ast.Break():
            frame.loops[-1].leave()
        case ast.Continue():
            frame.loops[-1].repeat()
        case ast.Raise(error, cause):
            _raise(context, None if cause else error)
        case ast.Assert(condition):
            if __debug__:
                choose(context, test(context, condition), lambda: None, context.give_up)
        case ast.FunctionDef(name, decorator_list=[]):
            context.variables[frame, name] = Value(Closure(node, frame))
        case _:
            context.report(Obstacle(_INSTEAD.get(type(node), "this statement does not compile")))
            # Its own statements may hold more obstacles.
            _forget(context, node)
            if isinstance(node, ast.Try | ast.With):
                choose(context, Value(UNKNOWN), lambda: execute(context, node.body))


def _update(context: Context, node: ast.AugAssign) -> None:
    def updated(old: Value) -> Value:
        sign, other = arithmetic.OPERATORS[type(node.op)][0], evaluate(context, node.value)
        return arithmetic.whole(context, operations.in_place(context, sign, old, other))

    match node.target:
        case ast.Name(name):
            assign(context, node.target, updated(read(context, name)))
        case ast.Subscript(owner, index) if not isinstance(index, ast.Slice):
            items, at = evaluate(context, owner), evaluate(context, index)
            with context.at(node.target):
                old = operations.get_item(context, items, at)
            operations.set_item(context, items, at, updated(old))
        case ast.Attribute():
            assign(context, node.target, NOTHING)
        case _:
            raise Obstacle("this update of a slice does not compile; write a loop")


def _body(context: Context, end: Merge, statements: Callable[[], None]) -> None:
    """One round of a loop."""
    again, loops = Merge(context), context.frame.loops
    loops.append(Loop(end.jump, again.jump))
    try:
        again.after(statements)
    finally:
        loops.pop()
    again.close()


def _for(context: Context, node: ast.For) -> None:
    items = only_read(context, node.iter)
    if not (operations.is_unordered(items.type) and set_loops.fills_a_list(context, node)):
        _loop_over(context, node, iterator_of(context, node.iter, items))
        return
    with set_loops.out_of_order(context):
        _loop_over(context, node, context.call_library("in_any_order", items))
    last = Value(Conflict("depends on the order of a set; write `sorted(...)` around that"))
    context.variables.update({(context.frame, name): last for name in bound_in(node.target)})


def _loop_over(context: Context, node: ast.For, items: Value) -> None:
    end = Merge(context)

    def each(item: Value) -> None:
        assign(context, node.target, item)
        _body(context, end, lambda: execute(context, node.body))

    def whole_loop() -> None:
        operations.iterate(context, items, each)
        execute(context, node.orelse)

    end.after(whole_loop)
    end.close()


def _while(context: Context, node: ast.While) -> None:
    end, exhausted = Merge(context), Merge(context)

    def each_round() -> None:
        choose(context, test(context, node.test), lambda: None, exhausted.jump)
        _body(context, end, lambda: execute(context, node.body))

    def whole_loop() -> None:
        exhausted.after(lambda: loop(context, each_round))
        exhausted.close()
        execute(context, node.orelse)

    end.after(whole_loop)
    end.close()


def _raise(context: Context, error: ast.expr | None) -> None:
    """Python is left to raise any error but a built-in one with a fixed message."""
    match error:
        case ast.Call(ast.Name(name), [ast.Constant(str(message))], []) if name != "StopIteration":
            kind = vars(builtins).get(name)
            is_error = isinstance(kind, type) and issubclass(kind, Exception)
            if is_error and read(context, name).type == Static(kind):
                context.raise_(kind, message)  # type: ignore[arg-type]
    context.give_up()
