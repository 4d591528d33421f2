"""Translates expressions, in the order in which Python works them out."""

import ast
import builtins
import enum
import math
from collections.abc import Sequence
from typing import Any, Final

from plyground.native.bits import wrap
from plyground.native.subset import arithmetic, calls, memory, operations
from plyground.native.subset.attributes import bind, get_attribute
from plyground.native.subset.constants import TEXT, constant
from plyground.native.subset.context import Context
from plyground.native.subset.conversion import as_row, bound, present, real
from plyground.native.subset.flow import choose
from plyground.native.subset.library import functions, primitives
from plyground.native.subset.operations import FALSE, TRUE
from plyground.native.subset.scopes import Frame
from plyground.native.subset.types import (
    FLOAT,
    NOTHING,
    UNBOUND,
    Closure,
    Conflict,
    Generator,
    List,
    Obstacle,
    Static,
    Struct,
    Value,
    integer,
    is_number,
    struct,
)

_USED: Final = Value(Conflict("is an iterator that has been used; keep its items with `list(...)`"))
_OPPOSITES: Final[dict[type, type]] = {ast.NotEq: ast.Eq, ast.NotIn: ast.In, ast.IsNot: ast.Is}
_INFINITIES: Final = {"inf": math.inf, "+inf": math.inf, "-inf": -math.inf}
# Given integers or tuples of them, and no key, these give the same for any order.
_IGNORING_ORDER: Final = (all, any, frozenset, max, min, set, sorted, sum)


def evaluate(context: Context, node: ast.expr) -> Value:
    """The value of an expression."""
    with context.at(node):
        return context.attempt(lambda: arithmetic.whole(context, _low_bits(context, node)))


def _operand(context: Context, node: ast.expr) -> Value:
    """As `evaluate`, but an integer may lack its high bits."""
    with context.at(node):
        return context.attempt(lambda: _low_bits(context, node))


def _low_bits(context: Context, node: ast.expr) -> Value:
    match node:
        case ast.Constant(value):
            return constant(context, value)
        case ast.Name(name):
            return read(context, name)
        case ast.Attribute(ast.Call(ast.Name("super"), [], []), name):
            return _inherited(context, name)
        case ast.Attribute(ast.Attribute(ast.Name() as home, name), "value") if _is_enum(
            context, home
        ):
            return get_attribute(context, evaluate(context, home), name)
        case ast.Attribute(owner, name):
            return get_attribute(context, evaluate(context, owner), name)
        case ast.Subscript(owner, ast.Slice() as part):
            return operations.get_slice(context, evaluate(context, owner), bounds(context, part))
        case ast.Subscript(owner, index):
            return operations.get_item(context, only_read(context, owner), evaluate(context, index))
        case ast.BinOp(left, operator, right):
            operands = _operand(context, left), _operand(context, right)
            return operations.binary(context, arithmetic.OPERATORS[type(operator)][0], *operands)
        case ast.UnaryOp(ast.Not()):
            return test(context, node)
        case ast.UnaryOp(operator, operand):
            return _unary(context, operator, present(context, _operand(context, operand)))
        case ast.BoolOp(operator, operands):
            return _either(context, isinstance(operator, ast.Or), operands)
        case ast.Compare(left, operators, rights):
            return _chain(context, evaluate(context, left), operators, rights)
        case ast.IfExp(condition, chosen, other):
            paths = (lambda: evaluate(context, chosen)), (lambda: evaluate(context, other))
            return choose(context, test(context, condition), *paths)
        case ast.Call():
            return _call(context, node)
        case ast.Tuple(items) | ast.List(items) | ast.Set(items):
            return _display(context, node, items)
        case ast.Dict(keys, values) if all(keys):
            parts = zip(filter(None, keys), values, strict=True)
            pairs = [calls.pack([evaluate(context, each) for each in pair]) for pair in parts]
            return context.call_library("dict", struct(pairs))
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
            return context.comprehension(node)
        case ast.Lambda():
            return Value(Closure(node, context.frame))
        case ast.NamedExpr(ast.Name(name), value):
            (result,) = calls.pack([evaluate(context, value)]).fields
            context.variables[context.frame.owner_of(name), name] = result
            return result
        case ast.JoinedStr():
            raise Obstacle(TEXT)
    raise Obstacle(f"`{ast.unparse(node)}` does not compile")


def read(context: Context, name: str) -> Value:
    """A variable or a global."""
    if (frame := context.frame.owner_of(name)) is None:
        return constant(context, _global(context.frame, name))
    value = context.variables.get((frame, name), Value(UNBOUND))
    if value.type is UNBOUND:
        context.inference.learn((frame, name), UNBOUND)
    if isinstance(value.type, Conflict):
        raise Obstacle(f"`{name}` {value.type.reason}")
    if isinstance(value.type, Generator) and frame.is_users:
        context.variables[frame, name] = _USED
    return bound(context, value, name)


def _global(frame: Frame, name: str) -> Any:
    function = frame.function
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    try:
        if name in cells:
            return cells[name].cell_contents
        if not name.startswith("__"):
            return (
                function.__globals__[name] if name in function.__globals__ else vars(builtins)[name]
            )
    except (KeyError, ValueError):
        raise Obstacle(f"`{name}` is not defined") from None
    raise Obstacle(f"`{name}` does not compile; use a name with one `_` before it, or none")


def _is_enum(context: Context, node: ast.Name) -> bool:
    is_global = context.frame.owner_of(node.id) is None
    return is_global and isinstance(_global(context.frame, node.id), enum.EnumType)


def _inherited(context: Context, name: str) -> Value:
    """`super().name`, for a method."""
    node, home = context.frame.node, _global(context.frame, "__class__")
    first = (
        node.args.args[:1] if isinstance(node, ast.FunctionDef) and not context.frame.outer else []
    )
    if first and isinstance((owner := read(context, first[0].arg)).type, Struct):
        bases = owner.type.cls.__mro__
        for base in bases[bases.index(home) + 1 :] if home in bases else ():
            if name in vars(base):
                return bind(vars(base)[name], owner)
    raise Obstacle("`super()` compiles only to call a method from a method")


def test(context: Context, node: ast.expr) -> Value:
    """An expression's truth, as 0 or 1. The two sides of `and` need not have one type here."""
    with context.at(node):
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                return operations.negation(context, test(context, operand))
            case ast.BoolOp(operator, [first, *rest]):
                result = test(context, first)
                for each in rest:
                    paths = (lambda: test(context, each)), (lambda: FALSE)  # noqa: B023 - called at once
                    if isinstance(operator, ast.Or):
                        paths = (lambda: TRUE), paths[0]
                    result = choose(context, result, *paths)
                return result
        return context.attempt(lambda: operations.truth(context, evaluate(context, node)))


def _either(context: Context, is_or: bool, operands: Sequence[ast.expr]) -> Value:
    first = evaluate(context, operands[0])
    if len(operands) == 1:
        return first
    truth = operations.truth(context, first)
    if is_or:
        return choose(
            context,
            truth,
            lambda: present(context, first),
            lambda: _either(context, is_or, operands[1:]),
        )
    return choose(context, truth, lambda: _either(context, is_or, operands[1:]), lambda: first)


def _unary(context: Context, operator: ast.unaryop, number: Value) -> Value:
    if not is_number(number.type):
        raise Obstacle("a number is needed here, and this is {}", number.type)
    if isinstance(operator, ast.Invert):
        return arithmetic.calculate(context, "^", number, integer(-1))
    if isinstance(operator, ast.UAdd):
        return number
    if number.type is FLOAT:
        return Value(FLOAT, (context.code.emit(f"fneg double {number.word}"),))
    return arithmetic.calculate(context, "-", integer(0), number)


def _chain(
    context: Context, left: Value, operators: Sequence[ast.cmpop], rights: Sequence[ast.expr]
) -> Value:
    relation = _OPPOSITES.get(type(operators[0]), type(operators[0]))
    is_last = len(operators) == 1
    right = (only_read if relation is ast.In and is_last else evaluate)(context, rights[0])
    with context.at(rights[0]):
        if relation is ast.In:
            result = operations.contains(context, right, left)
        elif relation is ast.Is:
            result = operations.identical(context, left, right)
        else:
            result = operations.compare(context, arithmetic.OPERATORS[relation][0], left, right)
    if type(operators[0]) in _OPPOSITES:
        result = operations.negation(context, result)
    if is_last:
        return result
    if isinstance(right.type, Generator):
        raise Obstacle("an iterator does not compile in a chain of comparisons")
    return choose(
        context, result, lambda: _chain(context, right, operators[1:], rights[1:]), lambda: FALSE
    )


def bounds(context: Context, part: ast.Slice) -> list[Value]:
    """A slice's start, stop and step."""
    return [evaluate(context, it) if it else NOTHING for it in (part.lower, part.upper, part.step)]


def only_read(context: Context, node: ast.expr) -> Value:
    """Evaluate an expression that is only read. A list that is written out becomes a tuple."""
    if isinstance(node, ast.List) and not any(isinstance(it, ast.Starred) for it in node.elts):
        return calls.pack([evaluate(context, item) for item in node.elts])
    return evaluate(context, node)


def iterator_of(context: Context, node: ast.expr, items: Value | None = None) -> Value:
    """`iter` of what a loop goes over. `items` is its value, if that has been worked out."""
    with context.at(node):
        return context.attempt(
            lambda: operations.iterator(context, items or only_read(context, node))
        )


def empty_list(context: Context) -> Value:
    """A new list, whose type belongs to the current node."""
    return memory.new_list(context, List(context.inference.contents(context.site)))


def _display(context: Context, node: ast.expr, items: Sequence[ast.expr]) -> Value:
    """A tuple, a list or a set that is written out."""
    values: list[Value] = []
    listed = None
    for item in items:
        value = evaluate(context, item.value if isinstance(item, ast.Starred) else item)
        is_fixed = (
            isinstance(value.type, Struct) and operations.is_tuple(value.type)
            if isinstance(item, ast.Starred)
            else True
        )
        if is_fixed:
            values += value.fields if isinstance(item, ast.Starred) else [value]
            continue
        listed = listed or empty_list(context)
        primitives.append_all.emit(context, listed, calls.pack(values))
        with context.at(item):
            context.call_library("extend", listed, value)
        values = []
    made = calls.pack(values) if context.frame.is_users else struct(values)
    if listed or isinstance(node, ast.List):
        listed = listed or empty_list(context)
        primitives.append_all.emit(context, listed, made)
        made = listed if isinstance(node, ast.List) else as_row(context, listed)
    return context.call_library("set", made) if isinstance(node, ast.Set) else made


def _call(context: Context, node: ast.Call) -> Value:
    match node:
        case ast.Call(
            ast.Attribute(ast.Call(digits, [number], []), "count"), [ast.Constant("1")], []
        ):
            if evaluate(context, digits).type == Static(bin):
                return primitives.bit_count.emit(
                    context, primitives.index.emit(context, evaluate(context, number))
                )
    function = evaluate(context, node.func)
    match node.args:
        case [ast.Constant(str(text))] if function.type == Static(float) and text in _INFINITIES:
            return real(_INFINITIES[text])
        case [ast.expr() as number] if function.type == Static(wrap) and not node.keywords:
            return integer(primitives.index.emit(context, _operand(context, number)).word)
        case [ast.GeneratorExp() | ast.ListComp() as loop] if _ignores_order(function, node):
            with context.at(loop):
                given = context.comprehension(loop, ignores_order=True)
            return calls.call(context, function, [given], {})
    arguments: list[Value] = []
    calls.require_compilable(function)
    for argument in node.args:
        if not isinstance(argument, ast.Starred):
            arguments.append(evaluate(context, argument))
            continue
        items = evaluate(context, argument.value)
        if isinstance(items.type, Struct) and operations.is_tuple(items.type):
            arguments += items.fields
        elif function.type == Static(zip) and len(node.args) == 1:
            function, arguments = Value(Static(functions.transposed)), [items]
        else:
            raise Obstacle(
                "`*` compiles only for a tuple of a fixed length; unpack {} first", items.type
            )
    if not all(each.arg for each in node.keywords):
        raise Obstacle("`**` does not compile; name each argument")
    options = {str(it.arg): evaluate(context, it.value) for it in node.keywords}
    return calls.call(context, function, arguments, options)


def _ignores_order(function: Value, node: ast.Call) -> bool:
    return not node.keywords and function.type in [*map(Static, _IGNORING_ORDER)]
