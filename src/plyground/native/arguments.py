"""How Python values reach compiled code: as a shape, fixed when compiling, and a run of words."""

import ctypes
import sys
from array import array
from collections.abc import Hashable, Iterator
from types import FunctionType
from typing import Final, NamedTuple

from plyground.native.errors import NotCompilableError
from plyground.native.memory import WORD_BYTES

INTEGER: Final = "integer"
FLOAT: Final = "float"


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
    if isinstance(value, memoryview):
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
    raise NotCompilableError(
        f"a value of type {type(value).__name__} cannot be compiled; "
        "use integers, floats, bools and tuples of them"
    )


def pack(words: list[int]) -> "array[int]":
    """The words in one block of memory."""
    try:
        return array("q", words)
    except OverflowError:
        raise NotCompilableError("an integer does not fit in 63 bits and a sign") from None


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
