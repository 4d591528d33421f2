"""Rewrites a user's calls of built-ins and of the library, where Numba lacks them or differs."""

import ast
import builtins
import dataclasses
import enum
import functools
import itertools
from collections import ChainMap
from types import ModuleType
from typing import Any

from plyground.native.compiler.lifting import call, expression


class Calls(ast.NodeTransformer):
    """A name such as `_flattened_` stands for a function of `iterating`."""

    def __init__(self, tree: ast.FunctionDef, namespace: dict[str, Any]) -> None:
        self._globals = ChainMap(namespace, vars(builtins))
        self._variables = set(map(_name_bound_by, ast.walk(tree))) - {None}

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        match node.value:
            case ast.Call(ast.Attribute(ast.Name() as items, "sort"), [], [_, *_] as keywords):
                if (ordered := _sorted(items, keywords)) is not None:
                    whole = ast.Subscript(items, ast.Slice(), ast.Store())
                    return ast.copy_location(ast.Assign([whole], self.visit(ordered)), node)
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        meaning = self._meaning(node.func)
        if meaning is zip:
            node.keywords = [each for each in node.keywords if each.arg != "strict"]
        if any(isinstance(argument, ast.Starred) for argument in node.args):
            return node
        rewritten = (self._with_keywords if node.keywords else self._without)(meaning, node)
        return ast.copy_location(rewritten or node, node)

    def _without(self, meaning: object, node: ast.Call) -> ast.expr | None:
        match meaning, node.args:
            case builtins.map, [function, items] if not self._is_closed_lambda(function):
                return _each(function, items, "(VALUE for EACH in ITEMS)")
            case builtins.filter, [ast.Lambda() as function, items] if not self._is_closed_lambda(
                function
            ):
                return _each(function, items, "(EACH for EACH in ITEMS if VALUE)")
            # As operators and loops of the user's own, these two are checked for overflow.
            case builtins.pow, [base, exponent]:
                return ast.BinOp(base, ast.Pow(), exponent)
            case builtins.sum, [items] if not isinstance(items, ast.GeneratorExp | ast.ListComp):
                node.args = [expression("(_each_ for _each_ in ITEMS)", node, ITEMS=items)]
            case builtins.sum, [items, ast.Tuple([])]:
                return expression("tuple(_flattened_(ITEMS))", node, ITEMS=items)
            case (builtins.sum, [items, ast.List([])]) | (itertools.chain.from_iterable, [items]):
                return call("_flattened_", [items], node)
            case functools.reduce, [_, _]:
                return call("_reduced_", node.args, node)
            case functools.reduce, [_, _, _]:
                return call("_reduced_from_", node.args, node)
            case itertools.combinations, [_, _]:
                return call("_combinations_", node.args, node)
            case type() as kind, [number] if issubclass(kind, enum.IntEnum):
                return call("int", [number], node)
        match node:
            case ast.Call(ast.Attribute(ast.Call(digits, [number]), "count"), [ast.Constant("1")]):
                if self._meaning(digits) is bin:
                    return expression("NUMBER.bit_count()", node, NUMBER=number)
        return None

    def _with_keywords(self, meaning: object, node: ast.Call) -> ast.expr | None:
        options = {each.arg: each.value for each in node.keywords}
        match meaning, node.args:
            case builtins.enumerate, [items] if "start" in options:
                return ast.Call(node.func, [items, options["start"]], [])
            case builtins.min | builtins.max, [items] if options.keys() <= {"key", "default"}:
                arguments = [_keyed(items, options.get("key")), ast.Constant(meaning is max)]
                if "default" in options:
                    return call("_extreme_or_", [*arguments, options["default"]], node)
                return call("_extreme_", arguments, node)
            case builtins.sorted, [items]:
                return _sorted(items, node.keywords)
            case itertools.product, [items] if "repeat" in options:
                return call("_power_", [items, options["repeat"]], node)
            case dataclasses.replace, [record]:
                return ast.Call(ast.Attribute(record, "_replace", ast.Load()), [], node.keywords)
        return None

    def _is_closed_lambda(self, function: ast.expr) -> bool:
        """Numba can pass a lambda on, as long as it sees no variable from outside."""
        seen = {node.id for node in ast.walk(function) if isinstance(node, ast.Name)}
        outside = seen - set(map(_name_bound_by, ast.walk(function)))
        return isinstance(function, ast.Lambda) and outside.isdisjoint(self._variables)

    def _meaning(self, node: ast.expr) -> object:
        """What a global name stands for, with or without its module in front."""
        match node:
            case ast.Name(name) if name not in self._variables:
                return self._globals.get(name)
            case ast.Attribute(owner, name):
                home = self._meaning(owner)
                if isinstance(home, ModuleType) or home is itertools.chain:
                    return getattr(home, name, None)
        return None


def _name_bound_by(node: ast.AST) -> str | None:
    match node:
        case ast.Name(name, ast.Store()) | ast.arg(name) | ast.FunctionDef(name):
            return name
    return None


def _each(function: ast.expr, items: ast.expr, text: str) -> ast.expr:
    """The comprehension in the text, in which VALUE is the function of EACH of the ITEMS."""
    match function:
        case ast.Lambda(ast.arguments([], [ast.arg(name)], None, [], _, None), value):
            pass
        case _:
            name, value = "_each_", expression("FUNCTION(_each_)", function, FUNCTION=function)
    return expression(text.replace("EACH", name), items, VALUE=value, ITEMS=items)


def _keyed(items: ast.expr, key: ast.expr | None) -> ast.expr:
    itself = expression("lambda _each_: _each_", items)
    return _each(key or itself, items, "[(VALUE, EACH) for EACH in ITEMS]")


def _sorted(items: ast.expr, keywords: list[ast.keyword]) -> ast.expr | None:
    """Numba's own sort takes no key that sees a variable, and does not keep ties in order."""
    options = {each.arg: each.value for each in keywords}
    if "key" not in options:
        return None
    is_reversed = options.get("reverse", ast.Constant(False))
    return call("_sorted_by_key_", [_keyed(items, options["key"]), is_reversed], items)
