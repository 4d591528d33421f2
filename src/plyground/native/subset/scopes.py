"""Frames: one for each place at which a function or a comprehension is inlined."""

import ast
import functools
import inspect
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import Final, NamedTuple, NoReturn, TypeAlias

from plyground.native.source import Place, is_users
from plyground.native.subset.types import Obstacle, Value

Comprehension: TypeAlias = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
Definition: TypeAlias = ast.FunctionDef | ast.Lambda

_SCOPES_KEPT: Final = 4096


class Scope(NamedTuple):
    """What the text of a function or a comprehension says of its variables."""

    names: frozenset[str]
    changed_in_loops: frozenset[str]
    is_generator: bool
    declarations: tuple[ast.Global | ast.Nonlocal, ...]


class Loop(NamedTuple):
    """Where `break` and `continue` lead."""

    leave: Callable[[], NoReturn]
    repeat: Callable[[], NoReturn]


class Frame:
    """A call in progress. The same frame serves in every pass, so that facts can name it."""

    on_return: Callable[[Value], NoReturn]
    on_yield: Callable[[Value], None]

    def __init__(
        self,
        node: Definition | Comprehension,
        function: FunctionType,
        outer: "Frame | None",
        caller: "Frame | None",
    ) -> None:
        """`function` has the globals, and `outer` is the frame whose variables it sees."""
        self.node, self.function, self.outer, self.caller = node, function, outer, caller
        self.scope, self.is_users = scope_of(node), is_users(function.__module__)
        self.loops: list[Loop] = []

    def enclosing(self) -> Iterator["Frame"]:
        """The frames whose variables it sees, from itself outwards."""
        yield self
        yield from self.outer.enclosing() if self.outer else ()

    def callers(self) -> Iterator["Frame"]:
        """The frames that it is inlined into, from itself outwards."""
        frame: Frame | None = self
        while frame:
            yield frame
            frame = frame.caller

    def owner_of(self, name: str) -> "Frame | None":
        """The frame that has the variable. None for a global."""
        return next((frame for frame in self.enclosing() if name in frame.scope.names), None)

    def place_of(self, node: ast.AST) -> Place:
        """The file and the line of one of its nodes."""
        return Place(self.function.__code__.co_filename, getattr(node, "lineno", 0))


@functools.lru_cache(maxsize=_SCOPES_KEPT)
def scope_of(node: Definition | Comprehension) -> Scope:
    """Python's rules of scope, for one function or comprehension."""
    if isinstance(node, Comprehension):
        names = {name for clause in node.generators for name in bound_in(clause.target)}
        return Scope(frozenset(names), frozenset(), False, ())
    body = node.body if isinstance(node.body, list) else [node.body]
    nodes = [each for part in body for each in _own_nodes(part)]
    loops = [each for each in nodes if isinstance(each, ast.For | ast.While)]
    parameters = {each.arg for each in ast.iter_child_nodes(node.args) if isinstance(each, ast.arg)}
    return Scope(
        frozenset(parameters.union(*map(bound_in, body))),
        frozenset().union(*map(bound_in, loops)),
        any(isinstance(each, ast.Yield | ast.YieldFrom) for each in nodes),
        tuple(each for each in nodes if isinstance(each, ast.Global | ast.Nonlocal)),
    )


def bound_in(tree: ast.AST) -> set[str]:
    """The variables that a statement or a target binds in the scope that it stands in."""
    names = set()
    for node in _own_nodes(tree):
        match node:
            case ast.Name(name, ast.Store() | ast.Del()):
                names.add(name)
            case ast.alias(name, alias):
                names.add(alias or name.partition(".")[0])
            case _ if isinstance(title := getattr(node, "name", getattr(node, "rest", None)), str):
                names.add(title)
    return names


def _own_nodes(tree: ast.AST) -> Iterator[ast.AST]:
    nodes = [tree]
    for node in nodes:
        if isinstance(node, ast.comprehension):
            nodes += [node.iter, *node.ifs]
        elif not isinstance(node, Definition | ast.AsyncFunctionDef | ast.ClassDef):
            nodes += ast.iter_child_nodes(node)
    return iter(nodes)


@functools.lru_cache(maxsize=_SCOPES_KEPT)
def signature_of(node: Definition) -> inspect.Signature:
    """The parameters of an inner function. Python would work its defaults out as it is defined."""
    arguments, plain = node.args, inspect.Parameter.POSITIONAL_OR_KEYWORD
    if arguments.posonlyargs or arguments.kwonlyargs or arguments.vararg or arguments.kwarg:
        raise Obstacle("an inner function compiles only with plain parameters")
    if not all(isinstance(each, ast.Constant) for each in arguments.defaults):
        raise Obstacle("a default of an inner function compiles only if it is a literal; pass it")
    defaults = [inspect.Parameter.empty] * (len(arguments.args) - len(arguments.defaults))
    defaults += map(ast.literal_eval, arguments.defaults)
    pairs = zip(arguments.args, defaults, strict=True)
    return inspect.Signature([inspect.Parameter(each.arg, plain, default=it) for each, it in pairs])
