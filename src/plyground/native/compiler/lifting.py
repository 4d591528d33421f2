"""Turns comprehensions and inner functions into functions of their own, with no closure."""

import ast
import itertools
from collections.abc import Iterable
from typing import Any, Final

_LISTING: Final = ("_result_ = []", "_result_.append(ITEM)", "return _result_")
# For each built-in that can take its items one by one: before the loop, in it, and after it.
_LOOPS: Final = {
    "any": ("pass", "if ITEM: return True", "return False"),
    "all": ("pass", "if not ITEM: return False", "return True"),
    "sum": ("_result_ = 0", "_result_ = _result_ + ITEM", "return _result_"),
    "next": ("pass", "return ITEM", "raise StopIteration"),
    "tuple": (*_LISTING[:2], "return _frozen_(_result_)"),
    "list": _LISTING,
}
_FIRST_OR_DEFAULT: Final = ("pass", "return ITEM", "return _default_")
_LAZY: Final = ("enumerate", "zip", "map", "filter", "iter")
_serials = itertools.count()

Comprehension = ast.GeneratorExp | ast.ListComp


def name_of(node: ast.expr) -> str | None:
    """The identifier, if the expression is just that."""
    return node.id if isinstance(node, ast.Name) else None


def call(function: str, arguments: list[ast.expr], where: ast.expr) -> ast.expr:
    """A call of a global name."""
    return ast.copy_location(ast.Call(ast.Name(function, ast.Load()), arguments, []), where)


def template(text: str, where: ast.expr | ast.stmt, **holes: ast.expr | None) -> list[ast.stmt]:
    """The statements of the text, placed at a line of the user's, with its holes filled."""

    class Filler(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return holes.get(node.id) or node

    tree = ast.parse(text)
    for node in ast.walk(tree):
        ast.copy_location(node, where)
    Filler().visit(tree)
    return tree.body


def expression(text: str, where: ast.expr, **holes: ast.expr) -> ast.expr:
    """As `template`, for the text of one expression."""
    (statement,) = template(text, where, **holes)
    assert isinstance(statement, ast.Expr)
    return statement.value


class Lifter(ast.NodeTransformer):
    """Each lifted function is passed the current values of the variables that it used to see."""

    def __init__(self, intact: set[str]) -> None:
        """`intact` names the built-ins that the user has not redefined."""
        self._intact = intact
        self._variables: set[str] = set()
        self._lifted: list[ast.FunctionDef] = []

    def lift(self, function: ast.FunctionDef) -> list[ast.FunctionDef]:
        """The function, changed in place, and those that were lifted out of it."""
        self._variables = _bound([function])
        for statement in function.body.copy():
            if isinstance(statement, ast.FunctionDef) and _is_only_called(statement, function):
                function.body.remove(statement)
                self._lift_inner(statement, function)
        self.generic_visit(function)
        return [function, *self._lifted]

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = name_of(node.func)
        if name in self._intact and not node.keywords:
            match node.args:
                case [ast.GeneratorExp() | ast.ListComp() as items] if name in _LOOPS:
                    return self._lift_loop(items, _LOOPS[name]) or node
                case [ast.GeneratorExp() as items, default] if name == "next":
                    return self._lift_loop(items, _FIRST_OR_DEFAULT, self.visit(default)) or node
        if name not in _LAZY:
            node.args = list(map(_eager, node.args))
        return self.generic_visit(node)

    def visit_If(self, node: ast.If) -> Any:
        """A call copies the state, which in a loop over lines costs more than the test itself."""
        negation = node.test if isinstance(node.test, ast.UnaryOp) else None
        match negation.operand if negation else node.test:
            case ast.Call(
                ast.Name("any" | "all" as name),
                [ast.GeneratorExp(_, [_]) | ast.ListComp(_, [_]) as items],
                [],
            ) if name in self._intact and not _has_walrus(items):
                answer = ast.Name(f"_answer_{next(_serials)}_", ast.Load())
                self._variables.add(answer.id)
                self._give_own_names(items)
                is_any = name == "any"
                test = f"if {'' if is_any else 'not '}ITEM: {answer.id} = {is_any}; break"
                loop = _nested(items, template(test, items, ITEM=items.elt))
                if negation:
                    negation.operand = answer
                else:
                    node.test = answer
                start = template(f"{answer.id} = {not is_any}", items)
                return [*start, *map(self.generic_visit, (*loop, node))]
        return self.generic_visit(node)

    def visit_For(self, node: ast.For) -> ast.AST:
        """A loop over a generator expression becomes the expression's own loop."""
        match node.iter:
            case ast.GeneratorExp(_, [_]) as items if not _has_walrus(items):
                self._give_own_names(items)
                assignment = ast.copy_location(ast.Assign([node.target], items.elt), node)
                loop: Any = _nested(items, [assignment, *node.body])[0]
                loop.orelse = node.orelse
                return self.visit_For(loop)
        return self.generic_visit(node)

    def visit_Return(self, node: ast.Return) -> ast.AST:
        node.value = node.value and _eager(node.value)
        return self.generic_visit(node)

    def visit_ListComp(self, node: ast.ListComp) -> ast.AST:
        return self._lift_loop(node, _LISTING) or node

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> ast.AST:
        """One that is kept for later would see later changes to variables, so it stays."""
        return node

    def _give_own_names(self, items: Comprehension) -> None:
        """Rename the variables of its one loop, so that it can run in the function around it."""
        (clause,), suffix = items.generators, next(_serials)
        targets = _mentioned([clause.target])
        for part in (clause.target, *clause.ifs, items.elt):
            for each in ast.walk(part):
                if isinstance(each, ast.Name) and each.id in targets:
                    each.id = f"_{each.id}_{suffix}_"
                elif isinstance(each, ast.arg) and each.arg in targets:
                    each.arg = f"_{each.arg}_{suffix}_"
        self._variables |= _mentioned([clause.target])

    def _lift_inner(self, inner: ast.FunctionDef, outer: ast.FunctionDef) -> None:
        self._variables = _bound([outer])
        seen = sorted(_mentioned([inner]) & self._variables - _bound([inner]))
        name = f"_{inner.name}_{next(_serials)}_"
        for node in (*ast.walk(outer), *ast.walk(inner)):
            if isinstance(node, ast.Call) and name_of(node.func) == inner.name:
                node.func = ast.Name(name, ast.Load())
                node.args[:0] = [ast.Name(each, ast.Load()) for each in seen]
        inner.name, inner.returns = name, None
        inner.args.args[:0] = map(ast.arg, seen)
        self._lifted += Lifter(self._intact).lift(inner)

    def _lift_loop(
        self, items: Comprehension, loop: tuple[str, str, str], default: ast.expr | None = None
    ) -> ast.expr | None:
        if _has_walrus(items):
            return None
        seen = sorted(_free(items) & self._variables)
        before, inside, after = (template(text, items, ITEM=items.elt) for text in loop)
        name = f"_loop_{next(_serials)}_"
        parameters = [*seen, "_default_"] if default else seen
        function: Any = template(f"def {name}({', '.join(parameters)}): pass", items)[0]
        function.body = before + _nested(items, inside) + after
        self._lifted += Lifter(self._intact).lift(function)
        arguments: list[ast.expr] = [ast.Name(each, ast.Load()) for each in seen]
        return call(name, [*arguments, default] if default else arguments, items)


def _nested(items: Comprehension, inside: list[ast.stmt]) -> list[ast.stmt]:
    """The statements within the comprehension's loops and conditions."""
    for clause in reversed(items.generators):
        for condition in reversed(clause.ifs):
            inside = [ast.copy_location(ast.If(condition, inside, []), items)]
        inside = [ast.copy_location(ast.For(clause.target, clause.iter, inside, []), items)]
    return inside


def _has_walrus(items: Comprehension) -> bool:
    return any(isinstance(node, ast.NamedExpr) for node in ast.walk(items))


def _eager(items: ast.expr) -> ast.expr:
    if isinstance(items, ast.GeneratorExp):
        return ast.copy_location(ast.ListComp(items.elt, items.generators), items)
    return items


def _is_only_called(inner: ast.FunctionDef, outer: ast.FunctionDef) -> bool:
    """Whether every call can pass on what the inner function sees, under the same names."""
    nodes = list(ast.walk(outer))
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    uses = [node for node in nodes if isinstance(node, ast.Name) and node.id == inner.name]
    seen = _mentioned([inner]) - _bound([inner])
    scopes = [node for node in nodes[1:] if isinstance(node, Comprehension | ast.FunctionDef)]
    return (
        called.issuperset(uses)
        and sum(getattr(node, "name", None) == inner.name for node in nodes) == 1
        and not (inner.decorator_list or inner.args.defaults or inner.args.posonlyargs)
        and not any(isinstance(node, ast.Nonlocal | ast.Yield) for node in ast.walk(inner))
        and not any(inner.name in _mentioned([s]) and seen & _bound([s]) for s in scopes)
    )


def _mentioned(trees: Iterable[ast.AST]) -> set[str]:
    return {node.id for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _bound(trees: Iterable[ast.AST]) -> set[str]:
    """The names that these scopes assign, leaving aside the scopes within them."""
    names: set[str] = set()
    pending = [child for tree in trees for child in ast.iter_child_nodes(tree)]
    for node in pending:
        if isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, ast.FunctionDef):
            names.add(node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif not isinstance(node, Comprehension | ast.Lambda):
            pending += ast.iter_child_nodes(node)
    return names


def _free(node: ast.AST) -> set[str]:
    """The names that an expression takes from around it."""
    if isinstance(node, ast.Name):
        return {node.id}
    inner = set[str]().union(*map(_free, ast.iter_child_nodes(node)))
    if isinstance(node, Comprehension):
        return inner - _bound([node]) | _free(node.generators[0].iter)
    return inner
