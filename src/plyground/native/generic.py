"""Tools for code that is written once and compiled separately for each type it is given."""

import contextlib
import dataclasses
import enum
import functools
import io
import pickle
import struct
import zlib
from collections import deque
from collections.abc import Callable
from types import FunctionType
from typing import Any, Final, TypeVar, cast

from plyground.native.bits import shift_right, wrap
from plyground.native.classes import field_values
from plyground.native.source import is_translated, is_users

Function = TypeVar("Function", bound=Callable[..., Any])
Value = TypeVar("Value")

# The golden ratio in 64 bits: odd, and with no pattern in its bits.
HASH_MULTIPLIER: Final = wrap(0x9E3779B97F4A7C15)
_HALF_WORD: Final = 32
_CLASSES_KEPT: Final = 256


def method_of(cls: type, name: str) -> FunctionType | None:
    """The method of that name. A field or a constant of the same name does not count."""
    found = getattr(cls, name, None)
    return found if isinstance(found, FunctionType) else None


def defines(owner: object, name: str) -> bool:
    """Whether `owner` has the method. Compiled, this is a constant and the dead branch goes."""
    return method_of(type(owner), name) is not None


def optional(default: Function) -> Function:
    """Make `f(owner, ...)` call `owner.f(...)` if there is such a method, and else its own body.

    Compiled code makes that choice once, while compiling.
    """

    name = default.__name__

    @functools.wraps(default)
    def call(owner: object, *arguments: object) -> object:
        # `method_of`, written out: Python calls this for every move that it names.
        method = getattr(type(owner), name, None)
        return (method if type(method) is FunctionType else default)(owner, *arguments)

    vars(call)["default"] = default
    return cast(Function, call)


def outlined(function: Function) -> Function:
    """Keep a large or rarely called function out of its callers. All others are inlined."""
    vars(function)["outlined"] = True
    return function


def conform(value: Value, model: Value) -> Value:
    """Return `value`. Compiled code also converts it to the field types of `model`."""
    return value


def mix(digest: int, word: int) -> int:
    """Fold one word into a hash, so that each of its bits reaches every bit of the result."""
    digest = wrap((digest ^ word) * HASH_MULTIPLIER)
    digest = wrap((digest ^ shift_right(digest, _HALF_WORD)) * HASH_MULTIPLIER)
    return digest ^ shift_right(digest, _HALF_WORD)


@functools.lru_cache(maxsize=_CLASSES_KEPT)
def class_salt(cls: type) -> int:
    """A hash of a user's class, which tells their `King(0)` from their `Pawn(0)`."""
    return zlib.crc32(cls.__qualname__.encode()) if is_translated(cls.__module__) else 0


def hash_fields(value: object, digest: int = HASH_MULTIPLIER) -> int:
    """A 64-bit hash of a state. Python's own collides on small integers: -1 and -2, for one."""
    if isinstance(value, int):
        while (low := wrap(value)) != value:
            digest, value = mix(~digest, low), (value - low) >> 2 * _HALF_WORD
        return mix(digest, value)
    if isinstance(value, tuple | list | deque | bytearray):
        # The length tells ((1,), (2, 3)) from ((1, 2), (3,)).
        digest = wrap(digest + len(value) + class_salt(type(value)))
        for field in value:
            digest = hash_fields(field, digest)
        return digest
    if isinstance(value, dict):
        return mix(digest, wrap(sum(map(hash_fields, value.items()))))
    if isinstance(value, frozenset | set):
        return mix(digest, wrap(sum(map(hash_fields, value))))
    if isinstance(value, float):
        return mix(digest, struct.unpack("q", struct.pack("d", value))[0])
    if isinstance(value, str | bytes | None):
        # Python's hash of these differs from run to run, and a search would too.
        return hash_fields(int.from_bytes(repr(value).encode()), digest)
    if isinstance(value, enum.Enum):
        return hash_fields(value.name, wrap(digest + class_salt(type(value))))
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return hash_fields(field_values(value), wrap(digest + class_salt(type(value))))
    if hasattr(value, "tolist"):
        return hash_fields(value.tolist(), digest)
    has_hash = type(value).__hash__ not in (None, object.__hash__)
    if callable(value) or (has_hash and not is_users(type(value).__module__)):
        return mix(digest, hash(value))
    # An address alone will not do, because the next object that is made takes it over. Nor will a
    # user's own hash, which may leave out what their `==` does.
    address = 0 if type(value).__hash__ is None else hash(value) if has_hash else id(value)
    contents = io.BytesIO()
    with contextlib.suppress(TypeError):  # it holds something like a lock or a file
        _Contents(contents).dump(value)
    return mix(mix(digest, address), hash(contents.getvalue()))


class _Contents(pickle.Pickler):
    """Writes all that an object holds, even where its class could not be found again by name."""

    def persistent_id(self, part: object) -> int | None:
        return id(part) if callable(part) else None
