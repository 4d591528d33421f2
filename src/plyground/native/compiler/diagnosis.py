"""Turns Numba's pages of error text into the user's line, one reason, and what to write."""

import ast
import re
from types import FunctionType
from typing import Any, Final

from plyground.native.arguments import NOT_MADE_PLAINLY
from plyground.native.bits import wrap
from plyground.native.compiler.records import FIELD_CHANGES
from plyground.native.equality import OWN_EQUALITY
from plyground.native.errors import TOO_WIDE, at_place
from plyground.native.source import Place, function_tree

_COLOUR: Final = re.compile(r"\x1b\[[0-9;]*m")
_PREAMBLE: Final = ("Failed in nopython", "- Resolution failure", "During:")
_LONGEST_REASON: Final = 120
_TEXT: Final = "text does not compile; use integers, such as 0 for empty and 1 and 2 for the sides"
_GLOBAL: Final = "a global cannot be changed; keep all that changes in the state's fields"
_GENERAL: Final = "use integers, floats, bools, and tuples and lists of one kind of them"

# What Numba's message means for a user, by a pattern in it.
_ADVICE: Final = {
    rf"({FIELD_CHANGES}.*|{NOT_MADE_PLAINLY})": r"\1",
    re.escape(OWN_EQUALITY): OWN_EQUALITY,
    r"Can't unify return type": "every `return` of a function must give the same kind of value",
    r"Cannot unify .* for '(\w+)": r"`\1` changes its type or its length; build it as a list",
    r"setitem\((Row|Table|Items)\(.*CONSTANT|STORE_GLOBAL": _GLOBAL,
    r"Unknown attribute '(append|add|pop|extend|clear)' of type \w+\(.*CONSTANT": _GLOBAL,
    r"\bEnum( class)?<": "an `Enum` compiles only as an `IntEnum`",
    r"itertools": "`itertools` does not compile here; write nested loops",
    r"Untyped global name '(\w+)'": rf"`\1` does not compile; {_GENERAL}",
    r"[Ii]nt value is too large": TOO_WIDE,
    r"unicode_type|Literal\[str\]": _TEXT,
    r"recursi": "this recursion does not compile; write it as a loop over a list",
}

# The users' functions that have failed so far, from the innermost out.
failures: Final[list[tuple[FunctionType, Exception]]] = []


def explain(error: Exception) -> str:
    """The innermost line of the user's that failed, and why."""
    if not failures:
        return _reason(error)
    function, cause = failures[0]
    code = function.__code__
    where = getattr(cause, "loc", None)
    line = code.co_firstlineno
    if where is not None and where.filename == code.co_filename:
        line = max(line, where.line)
    found = obstacle(function, line) or obstacle(function)
    return found or at_place(Place(code.co_filename, line), _reason(cause))


def blame_interpreter(functions: list[FunctionType]) -> str:
    """Why code that Numba took needs the interpreter, which compiled code must never call."""
    found = next(filter(None, map(obstacle, functions)), None)
    return found or f"it needs the Python interpreter; {_GENERAL}"


def obstacle(function: FunctionType, line: int | None = None) -> str | None:
    """What in the function's text, or in that line of it, is known not to compile."""
    tree = function_tree(function.__code__)
    for node in _running_parts(tree) if tree else ():
        if line in (None, node.lineno) and (advice := _advice_on(node, function.__globals__)):
            return at_place(Place(function.__code__.co_filename, node.lineno), advice)
    return None


def _running_parts(tree: ast.FunctionDef) -> list[Any]:
    nodes: list[ast.AST] = list(tree.body[1:] if ast.get_docstring(tree) else tree.body)
    for node in nodes:
        if not isinstance(node, ast.Raise | ast.Assert | ast.arguments):
            nodes += ast.iter_child_nodes(node)
    located = [node for node in nodes if isinstance(node, ast.expr | ast.stmt)]
    return sorted(located, key=lambda node: node.lineno)


def _advice_on(node: ast.AST, namespace: dict[str, object]) -> str | None:
    match node:
        case ast.Call(ast.Name("print" | "breakpoint" | "input" as name)):
            return f"`{name}` does not compile; remove it when you have finished debugging"
        case ast.Call(ast.Name("bin")):
            return "`bin` does not compile; count bits with `number.bit_count()`"
        case ast.Assign([ast.Tuple(targets)]) if any(isinstance(t, ast.Starred) for t in targets):
            return "`*rest` does not compile; write a slice"
        case ast.Call(ast.Name("str" | "repr" | "format")) | ast.JoinedStr():
            return _TEXT
        case ast.Assign([ast.Attribute()]) | ast.AugAssign(ast.Attribute()):
            return "assigning to a field does not compile; make a new state with all its fields"
        case ast.Call(ast.Name("deepcopy") | ast.Attribute(attr="deepcopy")):
            return "`deepcopy` does not compile; make a new state with all its fields"
        case ast.Call(ast.Name("set" | "frozenset")) | ast.SetComp():
            return "a set does not compile here; use a list, or an integer with a bit for each item"
        case ast.Call(ast.Name("dict")) | ast.DictComp() | ast.Dict():
            return "only a global dict compiles; use a list indexed by integers"
        case ast.Call(ast.Name("zip"), [ast.Starred()]):
            return "`zip(*rows)` does not compile here; write `rows[r][c]` in two loops"
        case ast.Global() | ast.Nonlocal():
            return _GLOBAL
        case ast.Try() | ast.With() | ast.Import() | ast.ImportFrom():
            return "this statement does not compile; test with `if`, and import at the top"
        case ast.Constant(value):
            return _advice_on_value(value)
        case ast.Name(name):
            return _advice_on_value(namespace.get(name))
    return None


def _advice_on_value(value: object) -> str | None:
    if isinstance(value, tuple | list):
        return next(filter(None, map(_advice_on_value, value)), None)
    if isinstance(value, int) and wrap(value) != value:
        return TOO_WIDE
    return _TEXT if isinstance(value, str) else None


def _reason(error: Exception) -> str:
    text = _COLOUR.sub("", str(error))
    for pattern, advice in _ADVICE.items():
        if found := re.search(pattern, text):
            return found.expand(advice)
    lines = (line.strip() for line in text.splitlines())
    reason = next((line for line in lines if line and not line.startswith(_PREAMBLE)), repr(error))
    return f"this does not compile ({reason[:_LONGEST_REASON].rstrip('.:')}); {_GENERAL}"
