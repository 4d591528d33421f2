"""How Python values reach compiled code: as a shape, fixed when compiling, and a run of words."""

import ctypes
import sys
from array import array
from collections.abc import Hashable, Iterator
from types import FunctionType
from typing import Final, NamedTuple

from plyground.native.errors import TOO_WIDE, NotCompilableError, at_place
from plyground.native.memory import WORD_BYTES
from plyground.native.source import Place, is_users, place_of_field

INTEGER: Final = "integer"
FLOAT: Final = "float"

_INSTEAD: Final[dict[type, str]] = {
    str: "use integers, such as 0 for empty and 1 and 2 for the sides",
    type(None): "use an integer for nothing, such as -1",
    list: "use a tuple, and in `result` change a copy made with `list(...)`",
    frozenset: "use a tuple of 0s and 1s, or an integer with a bit for each item",
}


class Pointer(NamedTuple):
    """The shape of a writable memoryview. It takes one word: the address."""

    format: str


class Array(NamedTuple):
    """The shape of a NumPy array. It takes the address, then one word for each dimension."""

    dtype: str
    dimensions: int


class Record(NamedTuple):
    """The shape of a tuple or a NamedTuple."""

    cls: type
    fields: tuple[Hashable, ...]


def flatten(value: object, words: list[int]) -> Hashable:
    """Append the value's words and return its shape. A function is all shape and no words."""
    if isinstance(value, int):
        words.append(value)
        return INTEGER
    if isinstance(value, tuple):
        return Record(type(value), tuple([flatten(field, words) for field in value]))
    if isinstance(value, memoryview) and value.contiguous and not value.readonly and value.nbytes:
        words.append(ctypes.addressof(ctypes.c_char.from_buffer(value)))
        return Pointer(value.format)
    if isinstance(value, float):
        words.append(ctypes.c_int64.from_buffer(ctypes.c_double(value)).value)
        return FLOAT
    if isinstance(value, FunctionType):
        return value
    # Whoever made an array has imported NumPy. Nobody else should wait for it.
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(value, numpy.ndarray) and value.flags.c_contiguous:
        words.extend((value.ctypes.data, *value.shape))
        return Array(value.dtype.str, value.ndim)
    kind = "None" if value is None else f"a value of type {type(value).__name__}"
    advice = _INSTEAD.get(type(value), "use integers, floats, bools and tuples of them")
    raise NotCompilableError(f"{kind} does not compile; {advice}")


def pack(words: list[int]) -> "array[int]":
    """The words in one block of memory."""
    try:
        return array("q", words)
    except OverflowError:
        raise NotCompilableError(TOO_WIDE) from None


def shape_of(value: object) -> Hashable:
    """The value's shape. If it has none, the error names the line of the user's field at fault."""
    words: list[int] = []
    try:
        shape = flatten(value, words)
        pack(words)
    except NotCompilableError as error:
        raise NotCompilableError(at_place(_field_at_fault(value), str(error))) from None
    return shape


def _field_at_fault(value: object) -> Place | None:
    for index, field in enumerate(value if isinstance(value, tuple) else ()):
        words: list[int] = []
        try:
            flatten(field, words)
            pack(words)
        except NotCompilableError:
            names = getattr(value, "_fields", None) if is_users(type(value).__module__) else None
            return _field_at_fault(field) or (names and place_of_field(type(value), names[index]))
    return None


def size_in_bytes(value: object) -> int:
    """How much room the value takes in compiled code."""
    words: list[int] = []
    flatten(value, words)
    return len(words) * WORD_BYTES


def code_in(shape: Hashable) -> Iterator[type | FunctionType]:
    """The classes and functions that a shape brings into the compiled code."""
    if isinstance(shape, FunctionType):
        yield shape
    elif isinstance(shape, Record):
        if shape.cls is not tuple:
            yield shape.cls
        for field in shape.fields:
            if not isinstance(field, str):
                yield from code_in(field)
