"""Translates statements: assignments, branches and loops."""

import ast
import builtins
from collections.abc import Callable, Sequence
from typing import Final

from plyground.native.subset import arithmetic, calls, operations
from plyground.native.subset.context import Context
from plyground.native.subset.expressions import (
    bounds,
    evaluate,
    iterator_of,
    only_read,
    read,
    test,
)
from plyground.native.subset.flow import Merge, choose, loop
from plyground.native.subset.scopes import Loop, bound_in
from plyground.native.subset.types import (
    NOTHING,
    UNKNOWN,
    Closure,
    Conflict,
    List,
    Obstacle,
    Static,
    Transient,
    Value,
    integer,
    types_in,
)

_INSTEAD: Final[dict[type, str]] = {
    ast.Try: "`try` does not compile; test with `if`",
    ast.Match: "`match` does not compile; write `if` and `elif`",
    ast.Import: "`import` does not compile here; move it to the top of the file",
    ast.ImportFrom: "`import` does not compile here; move it to the top of the file",
    ast.Delete: "`del` compiles only for one item of a list",
    ast.FunctionDef: "an inner function compiles only without a decorator",
}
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
    if not (operations.is_unordered(items.type) and _fills_a_list(context, node)):
        _loop_over(context, node, iterator_of(context, node.iter, items))
        return
    with context.out_of_order():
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


def assign(context: Context, target: ast.expr, value: Value) -> None:
    """`target = value`."""
    with context.at(target):
        match target:
            case ast.Name(name):
                context.variables[context.frame, name] = value
            case ast.Tuple(targets) | ast.List(targets):
                _assign_each(context, targets, value)
            case ast.Subscript(owner, ast.Slice(step=None) as part):
                items, (start, stop, _) = evaluate(context, owner), bounds(context, part)
                context.call_library("set_slice", items, start, stop, value)
            case ast.Subscript(owner, index) if not isinstance(index, ast.Slice):
                operations.set_item(
                    context, evaluate(context, owner), evaluate(context, index), value
                )
            case ast.Attribute():
                raise Obstacle(
                    "assigning to a field does not compile; make a new state with all its fields"
                )
            case _:
                raise Obstacle("assigning to a slice with a step does not compile; write a loop")


def _assign_each(context: Context, targets: list[ast.expr], items: Value) -> None:
    star = next((at for at, it in enumerate(targets) if isinstance(it, ast.Starred)), None)
    if star is None or items.type is UNKNOWN:
        values = operations.unpack(context, items, len(targets))
    else:
        counts = integer(star), integer(len(targets) - star - 1)
        before, rest, after = context.call_library("split", items, *counts).fields
        first, last = (
            operations.unpack(context, *it)
            for it in ((before, star), (after, len(targets) - star - 1))
        )
        values = [*first, rest, *last]
    for target, value in zip(targets, values, strict=True):
        assign(context, target.value if isinstance(target, ast.Starred) else target, value)


def _fills_a_list(context: Context, loop: ast.For) -> bool:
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
