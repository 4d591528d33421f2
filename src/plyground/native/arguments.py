"""How Python values reach compiled code: as a shape, fixed when compiling, and a run of words."""

import ctypes
import enum
import sys
from array import array
from collections.abc import Hashable, Iterator
from types import FunctionType, UnionType
from typing import Final, NamedTuple

from plyground.native.classes import (
    field_names,
    field_values,
    is_integer,
    is_made_plainly,
    is_record,
)
from plyground.native.errors import TOO_WIDE, NotCompilableError, at_place
from plyground.native.memory import CHECKS_BOUNDS, WORD_BYTES, Words
from plyground.native.source import Place, is_users, place_of_field

INTEGER: Final = "integer"
FLOAT: Final = "float"
NOT_MADE_PLAINLY: Final = (
    "a dataclass compiles only without `__post_init__`, `kw_only` and `init=False`"
)

_INSTEAD: Final[dict[type | UnionType, str]] = {
    str: "use integers, such as 0 for empty and 1 and 2 for the sides",
    type(None): "use an integer for nothing, such as -1",
    list: "use a tuple, and in `result` change a copy made with `list(...)`",
    dict: "use a tuple, with an integer for each key as its index",
    set | frozenset: "use a tuple of 0s and 1s, or an integer with a bit for each item",
    enum.Enum: "make it an `IntEnum` with no special methods",
    float: "use a plain float that is not NaN",
    object: "use integers, floats, bools and tuples of them",
}


class PointerShape(NamedTuple):
    """The shape of a writable memoryview. It takes the address, and if checked the length."""

    format: str


class ArrayShape(NamedTuple):
    """The shape of a NumPy array. It takes the address, then one word for each dimension."""

    dtype: str
    dimensions: int


class RecordShape(NamedTuple):
    """The shape of a tuple, a NamedTuple or a dataclass."""

    cls: type
    fields: tuple[Hashable, ...]


def flatten(value: object, words: list[int]) -> Hashable:
    """Append the value's words and return its shape. A function is all shape and no words."""
    if type(value) is int or is_integer(value):
        words.append(value)
        return INTEGER
    if isinstance(value, tuple):
        fields = [flatten(field, words) for field in tuple.__iter__(value)]
        return RecordShape(type(value), tuple(fields))
    if isinstance(value, memoryview) and value.contiguous and not value.readonly and value.nbytes:
        words.append(ctypes.addressof(ctypes.c_char.from_buffer(value)))
        if CHECKS_BOUNDS:
            words.append(value.nbytes // value.itemsize)
        return PointerShape(value.format)
    if isinstance(value, float) and value == value and not is_users(type(value).__module__):
        words.append(ctypes.c_int64.from_buffer(ctypes.c_double(value)).value)
        return FLOAT
    if isinstance(value, FunctionType):
        return value
    # Whoever made an array has imported NumPy. Nobody else should wait for it.
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(value, numpy.ndarray) and value.flags.c_contiguous:
        words.extend((value.ctypes.data, *value.shape))
        return ArrayShape(value.dtype.str, value.ndim)
    if is_record(type(value)) and is_made_plainly(type(value)):
        return RecordShape(
            type(value), tuple([flatten(field, words) for field in field_values(value)])
        )
    if is_record(type(value)):
        raise NotCompilableError(f"{type(value).__name__}: {NOT_MADE_PLAINLY}")
    kind = "None" if value is None else f"a value of type {type(value).__name__}"
    advice = next(text for kinds, text in _INSTEAD.items() if isinstance(value, kinds))
    raise NotCompilableError(f"{kind} does not compile; {advice}")


def pack(words: list[int]) -> "array[int]":
    """Copy the words into one block of memory."""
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
    cls: type = type(value)
    fields = field_values(value) if is_record(cls) else value if isinstance(value, tuple) else ()
    for index, field in enumerate(fields):
        words: list[int] = []
        try:
            flatten(field, words)
            pack(words)
        except NotCompilableError:
            is_named = is_record(cls) and is_users(cls.__module__)
            own = place_of_field(cls, field_names(cls)[index]) if is_named else None
            return _field_at_fault(field) or own
    return None


def size_in_bytes(value: object) -> int:
    """How much room the value takes in compiled code."""
    words: list[int] = []
    flatten(value, words)
    return len(words) * WORD_BYTES


def write_numbers(words: Words, index: int, value: object) -> int:
    """Write a word for each number in a value that compiles, and return how many there are."""
    numbers: list[int] = []
    flatten(value, numbers)
    words[index : index + len(numbers)] = pack(numbers)
    return len(numbers)


def code_in(shape: Hashable) -> Iterator[type | FunctionType]:
    """The classes and functions that a shape brings into the compiled code."""
    if isinstance(shape, FunctionType):
        yield shape
    elif isinstance(shape, RecordShape):
        if shape.cls is not tuple:
            yield shape.cls
        for field in shape.fields:
            if not isinstance(field, str):
                yield from code_in(field)
