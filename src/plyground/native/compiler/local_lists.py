"""Rewrites the lists and tuples that a user's function makes, to have a type and to cost less."""

import ast
import itertools
from collections import Counter
from collections.abc import Iterator
from typing import Any, Final

from plyground.native.compiler.lifting import call, name_of

# Built-ins that neither keep nor change a list that they are given.
_READERS: Final = {"tuple", "list", "len", "sum", "min", "max", "any", "all", "sorted"}


def unify_returns(function: ast.FunctionDef, intact: set[str]) -> None:
    """Give one type to the sequences that a function returns, such as `[]`, `(1, 2)` and `(3,)`."""
    nodes: list[ast.AST] = list(function.body)
    for node in nodes:
        if not isinstance(node, ast.FunctionDef):
            nodes += ast.iter_child_nodes(node)
    returns = [node for node in nodes if isinstance(node, ast.Return)]
    values = [value for each in returns for value in _alternatives(each.value)]
    forms = {_form(value, intact) for value in values}
    # Beside a range, a value of unknown form is most likely a list.
    differ = len(forms if range in forms else forms - {None}) > 1

    def unified(value: ast.expr) -> ast.expr:
        if isinstance(value, ast.IfExp):
            value.body, value.orelse = unified(value.body), unified(value.orelse)
            return value
        if _is_empty(value, ast.List) or (differ and _is_empty(value, ast.Tuple)):
            value = _no_integers(value)
        if differ and "list" in intact:
            value = call("_frozen_", [call("list", [value], value)], value)
        return value

    for each in returns:
        if each.value and len(values) > 1:
            each.value = unified(each.value)


def _alternatives(value: ast.expr | None) -> list[ast.expr | None]:
    if isinstance(value, ast.IfExp):
        return [*_alternatives(value.body), *_alternatives(value.orelse)]
    return [value]


def _form(value: ast.expr | None, intact: set[str]) -> object:
    match value:
        case ast.Tuple(items):
            return len(items)
        case ast.List() | ast.ListComp():
            return list
        case ast.Call(ast.Name("range")) if "range" in intact:
            return range
    return None


def _is_empty(value: ast.expr, kind: type[ast.List] | type[ast.Tuple]) -> bool:
    return isinstance(value, kind) and not value.elts


def _no_integers(where: ast.expr) -> ast.expr:
    return call("list", [call("range", [ast.Constant(0)], where)], where)


def inline_generators(tree: ast.FunctionDef) -> None:
    """Move a named generator expression to its one use, where the next line takes its items."""
    nodes = list(ast.walk(tree))
    mentions = Counter(node.id for node in nodes if isinstance(node, ast.Name))
    for block in (node.body for node in nodes if isinstance(node, ast.FunctionDef | ast.For)):
        for first, second in list(itertools.pairwise(block)):
            match first, second:
                case (
                    ast.Assign([ast.Name(name)], ast.GeneratorExp() as items),
                    ast.Return(user) | ast.Assign(_, user),
                ) if mentions[name] == 2 and _pass_items(user, name, items):
                    block.remove(first)


def _pass_items(user: ast.expr | None, name: str, items: ast.GeneratorExp) -> bool:
    """Whether the expression starts by taking items from the name. If so, it now has `items`."""
    match user:
        case ast.Call(ast.Name(), [ast.Name(argument)], []) if argument == name:
            user.args = [items]
        case ast.ListComp(_, [clause, *_]) if name_of(clause.iter) == name:
            clause.iter = ast.copy_location(ast.ListComp(items.elt, items.generators), items)
        case _:
            return False
    return True


def _adds_to(node: ast.AST, target: ast.Name) -> bool:
    return isinstance(node, ast.AugAssign) and name_of(node.target) == target.id


def simplify_lists(tree: ast.FunctionDef, namespace: dict[str, Any], intact: set[str]) -> None:
    """Spare the allocation of a literal that is only read, and of a copy that is only updated."""
    nodes = list(ast.walk(tree))
    parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}
    # The stack does not outlast a `yield`, and an inner function may outlast the call.
    has_stack = not any(isinstance(n, ast.Yield | ast.Lambda | ast.FunctionDef) for n in nodes[1:])

    def hoisted(literal: ast.expr) -> ast.expr:
        try:
            value = ast.literal_eval(literal)
        except (ValueError, TypeError):
            return literal
        if not (value and isinstance(value, list | tuple | dict)):
            return literal
        namespace[name := f"_literal_{literal.lineno}_{literal.col_offset}"] = value
        return ast.copy_location(ast.Name(name, ast.Load()), literal)

    def uses(target: ast.Name) -> Iterator[str]:
        for node in nodes:
            if isinstance(node, ast.Name) and node.id == target.id and node is not target:
                yield _use(node, parents[node], intact)
            elif isinstance(node, ast.arg) and node.arg == target.id:
                yield "other"

    for node in nodes:
        match node:
            case ast.For() | ast.comprehension():
                node.iter = hoisted(node.iter)
            case ast.Subscript(ast.Dict() | ast.List(), _, ast.Load()) if not (
                isinstance(node.slice, ast.Slice) or _holds_a_list(node.value)
            ):
                node.value = hoisted(node.value)
            case ast.Assign([ast.Name() as target], value):
                kinds = set(uses(target))
                if _is_empty(value, ast.Tuple) and any(_adds_to(each, target) for each in nodes):
                    node.value = call("_frozen_", [_no_integers(value)], value)
                elif isinstance(value, ast.Call) and name_of(value.func) in {"list"} & intact:
                    if has_stack and len(value.args) == 1 and kinds <= {"read", "write"}:
                        value.func = ast.Name("_scratch_", ast.Load())
                elif kinds == {"read"} and not _holds_a_list(value):
                    node.value = hoisted(value)


def _holds_a_list(literal: ast.expr) -> bool:
    """Whether an inner list might be meant for changing: one of nothing but a single value."""
    inner = [
        node for node in ast.walk(literal) if isinstance(node, ast.List) and node is not literal
    ]
    return any(len(set(map(ast.unparse, node.elts))) <= 1 for node in inner)


def _use(name: ast.Name, parent: ast.AST, intact: set[str]) -> str:
    match parent:
        case _ if not isinstance(name.ctx, ast.Load):
            return "other"
        case ast.Subscript(value, ast.Slice()) if value is name:
            return "other"
        case ast.Subscript(value, _, ast.Load() | ast.Store() as context) if value is name:
            return "read" if isinstance(context, ast.Load) else "write"
        case ast.For() | ast.comprehension() | ast.Attribute(attr="count" | "index"):
            return "read"
        case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[within]) if within is name:
            return "read"
        case ast.Call(function, [_], []) if name_of(function) in _READERS & intact:
            return "read"
    return "other"
