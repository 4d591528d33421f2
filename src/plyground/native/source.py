"""Whose code something is, and the syntax tree of a user's function or class."""

import ast
import functools
import linecache
import sys
import warnings
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any, Final, NamedTuple

# These change only with a version, and the cache's key holds the versions.
_LIBRARIES: Final = sys.stdlib_module_names | {"numba", "llvmlite", "numpy"}
_OURS: Final = "plyground."

_definitions: dict[tuple[CodeType, str], Any] = {}


def is_library(module_name: str | None) -> bool:
    """Whether a module belongs to Python or to the compiler, and not to us or to a user."""
    return (module_name or "").partition(".")[0] in _LIBRARIES


class Place(NamedTuple):
    """A line of a user's file."""

    file: str
    line: int

    @property
    def text(self) -> str:
        """What is written there."""
        return linecache.getline(self.file, self.line).strip()

    def __str__(self) -> str:
        return f"{self.file} line {self.line}"


def is_users(module_name: str | None) -> bool:
    """Whether a module belongs neither to Plyground nor to Python and the compiler."""
    return not (is_library(module_name) or str(module_name).startswith(_OURS))


def asks_for_numba(module_name: str | None) -> bool:
    """Whether the module, or a package that it is in, has set `__numba__ = True`."""
    name = module_name or ""
    while name and getattr(sys.modules.get(name), "__dict__", {}).get("__numba__") is not True:
        name = name.rpartition(".")[0]
    return bool(name)


def is_translated(module_name: str | None) -> bool:
    """Whether `subset` compiles the module: it is a user's, and has not asked for Numba."""
    return is_users(module_name) and not asks_for_numba(module_name)


def parse_file(file: str) -> ast.Module:
    """The tree of a file or a notebook's cell, not to be changed. Empty if there is no text."""
    linecache.checkcache(file)
    return _parse("".join(linecache.getlines(file)), file)[0]


def definition_of(code: CodeType) -> ast.FunctionDef | ast.Lambda | None:
    """The function's tree, not to be changed, if the text still compiles to this code."""
    if (key := (code, code.co_filename)) not in _definitions:
        linecache.checkcache(code.co_filename)
        tree, codes = _parse("".join(linecache.getlines(code.co_filename)), code.co_filename)
        found = [
            node for node in ast.walk(tree) if _title(node) == (code.co_name, code.co_firstlineno)
        ]
        if code not in codes or len(found) != 1:
            return None
        _definitions[key] = found[0]
    definition: ast.FunctionDef | ast.Lambda = _definitions[key]
    return definition


def _title(node: ast.AST) -> tuple[str, int] | None:
    """A function's name and first line, as its code has them."""
    if isinstance(node, ast.FunctionDef):
        return node.name, min([node.lineno, *(part.lineno for part in node.decorator_list)])
    return ("<lambda>", node.lineno) if isinstance(node, ast.Lambda) else None


def place_of_field(cls: type, field: str) -> Place | None:
    """Where a NamedTuple declares the field."""
    file = getattr(sys.modules.get(cls.__module__), "__file__", None)
    for node in ast.walk(parse_file(file)) if file else ():
        if isinstance(node, ast.ClassDef) and node.name == cls.__name__:
            for statement in node.body:
                if isinstance(statement, ast.AnnAssign) and ast.unparse(statement.target) == field:
                    return Place(str(file), statement.lineno)
    return None


def place_of_function(function: object) -> Place | None:
    """Where a function starts, if it is the user's."""
    if isinstance(function, FunctionType) and is_users(function.__module__):
        return Place(function.__code__.co_filename, function.__code__.co_firstlineno)
    return None


def place_of_method(cls: type, name: str) -> Place | None:
    """Where a method starts, if it is the user's."""
    method = getattr(cls, name, None)
    return place_of_function(getattr(method, "__func__", method))


@functools.lru_cache(maxsize=16)
def _parse(text: str, file: str) -> tuple[ast.Module, list[CodeType]]:
    # Python has shown the file's warnings once already.
    with warnings.catch_warnings(action="ignore"):
        try:
            tree = ast.parse(text, file)
            return tree, list(_codes(compile(tree, file, "exec", dont_inherit=True)))
        except (SyntaxError, ValueError):
            return ast.Module([], []), []


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)
