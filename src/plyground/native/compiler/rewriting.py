"""Rewrites a few idioms of a user's function into forms that Numba takes, with the same meaning."""

import ast
import builtins
from types import FunctionType
from typing import Any, Final

from plyground.native.compiler import iterating
from plyground.native.compiler.calls import Calls
from plyground.native.compiler.lifting import Lifter, call, expression, name_of, template
from plyground.native.compiler.local_lists import (
    inline_generators,
    simplify_lists,
    unify_returns,
)
from plyground.native.compiler.rows import frozen, scratch
from plyground.native.generic import conform
from plyground.native.source import function_tree

_PURE: Final = (ast.Name, ast.Attribute, ast.Subscript, ast.BinOp, ast.Constant)
_PURE_PARTS: Final = (ast.operator, ast.expr_context)


def spliced(items: Any, index: int, item: Any) -> Any:
    """The tuple with one item replaced. `sequences` compiles it."""
    return (*items[:index], item, *items[index + 1 :])


vars(spliced)["taught"] = True
_HELPERS: Final = iterating.BY_NAME | {
    "_frozen_": frozen,
    "_scratch_": scratch,
    "_spliced_": spliced,
    "_set_": set,
    "_same_": conform,
    "_type_": type,
}


def rewrite(function: FunctionType, *, as_list: bool = False) -> FunctionType | None:
    """The function in its new form, if its text can be found. `as_list` undoes a generator."""
    code = function.__code__
    tree = None if "rewritten" in vars(function) else function_tree(code)
    if tree is None:
        return None
    cells = (cell.cell_contents for cell in function.__closure__ or ())
    namespace = function.__globals__ | dict(zip(code.co_freevars, cells, strict=True)) | _HELPERS
    namespace["_itself_"] = function
    own_names = {*code.co_varnames, *code.co_cellvars}
    intact = set(vars(builtins)) - own_names - set(namespace)

    inline_generators(tree)
    Calls(tree, namespace).generic_visit(tree)
    _Idioms(tree, function, intact).generic_visit(tree)
    if as_list:
        _collect_yields(tree)
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.FunctionDef):
            unify_returns(node, intact)
    simplify_lists(tree, namespace, intact)
    definitions = Lifter(intact).lift(tree)
    module = ast.fix_missing_locations(ast.Module(list(definitions), []))
    made: dict[str, Any] = {}
    exec(compile(module, code.co_filename, "exec", dont_inherit=True), namespace, made)
    for each in made.values():
        vars(each)["rewritten"] = True
    result: FunctionType = made.pop(tree.name)
    namespace.update(made)
    result.__defaults__, result.__kwdefaults__ = function.__defaults__, function.__kwdefaults__
    return result


class _Idioms(ast.NodeTransformer):
    def __init__(self, tree: ast.FunctionDef, function: FunctionType, intact: set[str]) -> None:
        self._tree, self._intact = tree, intact
        self._variables = {*function.__code__.co_varnames, *function.__code__.co_cellvars}
        owner = function.__qualname__.rpartition(".")[0]
        self._is_method = bool(owner and not owner.endswith("<locals>") and not tree.decorator_list)
        tree.decorator_list, tree.returns = [], None
        tree.args.defaults, tree.args.kw_defaults = [], [None] * len(tree.args.kwonlyargs)

    def visit_arg(self, node: ast.arg) -> ast.arg:
        node.annotation = None
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        return call("_type_", [node.value], node) if node.attr == "__class__" else node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.BinOp(
                ast.BinOp(
                    ast.Subscript(items, ast.Slice(None, ast.expr() as index, None)),
                    ast.Add(),
                    ast.Tuple([item]),
                ),
                ast.Add(),
                ast.Subscript() as tail,
            ) if _is_tail(tail, items, index) and not isinstance(item, ast.Starred):
                return call("_spliced_", [items, index, item], node)
        return node

    def visit_Tuple(self, node: ast.Tuple) -> Any:
        """`(*a, x, *b)` is a sum of tuples."""
        starred = any(isinstance(item, ast.Starred) for item in node.elts)
        if not (starred and isinstance(node.ctx, ast.Load) and "tuple" in self._intact):
            return self.generic_visit(node)
        total, *parts = [
            _as_tuple(item.value)
            if isinstance(item, ast.Starred)
            else ast.Tuple([item], ast.Load())
            for item in node.elts
        ]
        for part in parts:
            total = ast.copy_location(ast.BinOp(total, ast.Add(), part), node)
        return self.visit_BinOp(total) if isinstance(total, ast.BinOp) else self.visit(total)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        """For Numba, `~True` is False."""
        self.generic_visit(node)
        is_inversion = isinstance(node.op, ast.Invert)
        return expression("BITS ^ -1", node, BITS=node.operand) if is_inversion else node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        match node:
            case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[ast.Set(items)]):
                node.comparators = [ast.copy_location(ast.Tuple(items, ast.Load()), node)]
        return self.generic_visit(node)

    def visit_Set(self, node: ast.Set) -> ast.AST:
        listed = ast.copy_location(ast.List(node.elts, ast.Load()), node)
        return call("_set_", [self.visit(listed)], node)

    def visit_SetComp(self, node: ast.SetComp) -> ast.AST:
        listed = ast.copy_location(ast.ListComp(node.elt, node.generators), node)
        return call("_set_", [self.visit(listed)], node)

    def visit_Assign(self, node: ast.Assign) -> Any:
        self.generic_visit(node)
        match node:
            case ast.Assign([ast.Name(name)], ast.Lambda(parameters, body)):
                inner: Any = template(f"def {name}(): return BODY", node, BODY=body)[0]
                inner.args = parameters
                return inner
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        """Numba learns the type of an empty list from `append`, and not from `+=`."""
        self.generic_visit(node)
        match node:
            case ast.AugAssign(ast.Name(name), ast.Add(), ast.List([item])):
                return template(f"{name}.append(ITEM)", node, ITEM=item)
        return node

    def visit_Expr(self, node: ast.Expr) -> Any:
        self.generic_visit(node)
        if isinstance(node.value, ast.YieldFrom):
            items = node.value.value
            if isinstance(items, ast.GeneratorExp):
                items = ast.copy_location(ast.ListComp(items.elt, items.generators), items)
            return template("for _item_ in ITEMS: yield _item_", node, ITEMS=items)
        return node

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        if isinstance(node.exc, ast.Call):
            node.exc.args = list(map(_fixed_message, node.exc.args))
        return node

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        node.msg = node.msg and _fixed_message(node.msg)
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> Any:
        self.generic_visit(node)
        match node.func:
            # Numba follows recursion only through a global name.
            case ast.Attribute(owner, name) if self._is_method and name == self._tree.name:
                parameters = [*self._tree.args.posonlyargs, *self._tree.args.args]
                own = ast.Name(parameters[0].arg, ast.Load())
                if isinstance(owner, ast.Call) or name_of(owner) in self._variables:
                    node.func = ast.Name("_itself_", ast.Load())
                    node.args.insert(0, call("_same_", [owner, own], node))
        return node


def _as_tuple(items: ast.expr) -> ast.expr:
    match items:
        case ast.Subscript(whole, ast.Slice() as part):
            return ast.Subscript(call("tuple", [whole], items), part, ast.Load())
    return call("tuple", [items], items)


def _is_tail(tail: ast.Subscript, items: ast.expr, index: ast.expr) -> bool:
    """Whether this is `items[index + 1:]`, and working those out twice changes nothing."""
    expected = ast.Slice(ast.BinOp(index, ast.Add(), ast.Constant(1)))
    match items:
        case ast.Call(ast.Name("tuple"), [whole]):
            parts = [*ast.walk(whole), *ast.walk(index)]
        case _:
            parts = [*ast.walk(items), *ast.walk(index)]
    return ast.unparse(tail) == ast.unparse(ast.Subscript(items, expected, ast.Load())) and all(
        isinstance(part, _PURE + _PURE_PARTS) for part in parts
    )


def _fixed_message(message: ast.expr) -> ast.expr:
    """Compiled code cannot format text, so an error shows its message's pattern."""
    if isinstance(message, ast.JoinedStr):
        return ast.copy_location(ast.Constant(ast.unparse(message)[2:-1]), message)
    return message


def _collect_yields(tree: ast.FunctionDef) -> None:
    class Collector(ast.NodeTransformer):
        def visit_Yield(self, node: ast.Yield) -> ast.AST:
            return expression("_items_.append(ITEM)", node, ITEM=node.value or ast.Constant(None))

        def visit_Return(self, node: ast.Return) -> Any:
            return template("return _items_", node)

        def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
            return node

    Collector().generic_visit(tree)
    tree.body = [*template("_items_ = []", tree), *tree.body, *template("return _items_", tree)]
