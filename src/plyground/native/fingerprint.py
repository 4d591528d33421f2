"""A digest of everything that compiling a function would build in.

It follows the live objects and not their files, so it sees helper modules, constants, closures
and classes made by a factory, whether they came from a file, a notebook or a prompt.
"""

import contextlib
import dataclasses
import enum
import functools
import hashlib
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Final

from plyground.native.classes import field_values
from plyground.native.source import asks_for_numba, is_library, is_users

_DEFAULT_REPR: Final = " at 0x"


def fingerprint(*roots: object) -> str:
    """The digest of the roots and of all that they refer to."""
    return _Walk(roots, enters_ours=True).digest.hexdigest()


def users_fingerprint(*roots: object) -> str:
    """A quicker digest for use within one process, in which only a user's code can change."""
    return _Walk(roots, enters_ours=False).digest.hexdigest()


@functools.lru_cache(maxsize=4096)
def names_in(code: CodeType) -> tuple[str, ...]:
    """The globals and attributes that the code mentions, nested functions included."""
    nested = (names_in(part) for part in code.co_consts if isinstance(part, CodeType))
    return tuple(sorted(set(code.co_names).union(*nested)))


class _Walk:
    def __init__(self, roots: object, *, enters_ours: bool) -> None:
        self.digest, self._enters_ours = hashlib.sha256(), enters_ours
        self._order: dict[object, int] = {}
        self.add(roots)

    def add(self, value: object, names: tuple[str, ...] = ()) -> None:
        """Add a value. Of a module, only the attributes in `names` matter."""
        self.digest.update(f"<{type(value).__name__}".encode())
        if isinstance(value, FunctionType | type | ModuleType):
            visit = (value, names) if isinstance(value, ModuleType) else value
            if visit in self._order:
                self.add(self._order[visit])
                return
            self._order[visit] = len(self._order)
            if not self._enters_ours and _is_our_definition(value):
                self.add(id(value))
                return
        for part in _parts(value, names):
            if isinstance(part, bytes):
                self.digest.update(b"%d:%b" % (len(part), part))
            else:
                self.add(part, names_in(value.__code__) if type(value) is FunctionType else names)
        self.digest.update(b">")


def _is_our_definition(value: FunctionType | type | ModuleType) -> bool:
    """A closure is not, since it may hold a user's function."""
    if isinstance(value, ModuleType) or getattr(value, "__closure__", None):
        return False
    return not (is_users(value.__module__) or is_library(value.__module__))


def _parts(value: object, names: tuple[str, ...]) -> Iterator[object]:
    if isinstance(value, int | float | str | bytes) and not isinstance(value, enum.Enum):
        yield repr(value).encode()
    elif isinstance(value, tuple | list):
        if type(value) not in (tuple, list):
            yield type(value)
        yield from value
    elif isinstance(value, CodeType):
        # Compiled code names its file and line when it raises an error.
        place = (value.co_filename, value.co_firstlineno, value.co_varnames, value.co_argcount)
        yield from (value.co_code, value.co_linetable, value.co_exceptiontable)
        yield from (repr((place, value.co_names)).encode(), value.co_consts)
    elif isinstance(value, FunctionType):
        yield from _function_parts(value)
    elif isinstance(value, type):
        yield from _class_parts(value)
    elif isinstance(value, ModuleType):
        yield value.__name__
        if not is_library(value.__name__):
            yield _mentioned(vars(value), names)
    else:
        yield from _object_parts(value)


def _function_parts(function: FunctionType) -> Iterator[object]:
    yield function.__qualname__
    if is_library(function.__module__):
        yield function.__module__
        return
    if asks_for_numba(function.__module__):
        yield b"numba"
    yield from (function.__code__, function.__defaults__, function.__kwdefaults__, vars(function))
    for cell in function.__closure__ or ():
        # A cell is empty until the enclosing function has assigned its variable.
        with contextlib.suppress(ValueError):
            yield cell.cell_contents
    yield _mentioned(function.__globals__, names_in(function.__code__))


def _class_parts(cls: type) -> Iterator[object]:
    yield cls.__qualname__
    if issubclass(cls, enum.Enum):
        yield [(name, member.value) for name, member in cls.__members__.items()]
        yield from map(_special_methods, cls.__mro__[:-1])
        return
    for base in cls.__mro__:
        if not is_library(base.__module__) or hasattr(base, "_fields"):
            yield [item for item in vars(base).items() if not item[0].startswith("__")]
            yield _special_methods(base)
    if dataclasses.is_dataclass(cls):
        yield [repr(getattr(cls, "__dataclass_params__", None)), cls.__match_args__]  # type: ignore[attr-defined]
        yield [
            (it.name, it.default, it.default_factory, it.compare) for it in dataclasses.fields(cls)
        ]


def _special_methods(cls: type) -> bytes:
    """Compiled code calls none of them, but which there are decides what may be compiled."""
    members = (
        (name, getattr(it, "__func__", it)) for name, it in vars(cls).items() if name[:2] == "__"
    )
    found = [
        (name, getattr(getattr(it, "__code__", None), "co_qualname", None))
        for name, it in members
        if callable(it)
    ]
    return repr(found).encode()


def _object_parts(value: object) -> Iterator[object]:
    if isinstance(value, dict):
        yield list(value.items())
    elif isinstance(value, set | frozenset):
        # Compiled code keeps the order of a set of numbers. That of other sets varies by run.
        yield list(value) if all(map(_is_numbers, value)) else sorted(map(fingerprint, value))
    elif isinstance(value, property):
        yield value.fget
    elif isinstance(value, enum.Enum):
        yield from (type(value), value.name)
    elif dataclasses.is_dataclass(value):
        yield from (type(value), field_values(value))
    elif hasattr(value, "__wrapped__"):
        yield value.__wrapped__
    elif hasattr(value, "tobytes"):
        layout = [getattr(value, name, None) for name in ("dtype", "format", "shape")]
        yield from (repr(layout), value.tobytes())
    else:
        yield repr(value).partition(_DEFAULT_REPR)[0]


def _is_numbers(value: object) -> bool:
    if isinstance(value, tuple | frozenset):
        return all(map(_is_numbers, value))
    return isinstance(value, int | float)


def _mentioned(namespace: dict[str, object], names: tuple[str, ...]) -> list[object]:
    return [(name, namespace[name]) for name in names if name in namespace]
