"""Functions that write LLVM code themselves. The library calls them without the context."""

import inspect
import operator
import sys
from collections import deque
from collections.abc import Callable
from typing import Any, Final

from plyground.native.bits import WORD_BITS
from plyground.native.subset import arithmetic, hashing, memory, operations
from plyground.native.subset.context import Context
from plyground.native.subset.conversion import as_row, convert, present
from plyground.native.subset.inference import is_sequence
from plyground.native.subset.types import (
    FLOAT,
    INTEGER,
    NEVER,
    NOTHING,
    Generator,
    List,
    Obstacle,
    Static,
    Struct,
    Value,
    integer,
    is_library_record,
    is_number,
    is_plain_tuple,
    require_usual,
    struct,
    types_in,
)

# From this version on, Python's `sum` makes up for rounding, in a way that varies by version.
_SUMS_FLOATS_PLAINLY: Final = sys.version_info < (3, 12)
_LONGEST_FIXED: Final = 8


class Primitive:
    """A function that the translator runs, on the values of its arguments."""

    def __init__(self, emit: Callable[..., Value], plain: Callable[..., Any] | None = None) -> None:
        """`plain` is for the library's code that also runs as Python, to lay out a constant."""
        self.emit, self._plain, self.__name__ = emit, plain, emit.__name__
        self.signature = inspect.signature(emit)

    def __call__(self, *arguments: Any) -> Any:
        assert self._plain is not None
        return self._plain(*arguments)


def _number(context: Context, value: Value) -> Value:
    if not is_number((value := present(context, value)).type):
        raise Obstacle("a number is needed here, and this is {}", value.type)
    return value


@Primitive
def index(context: Context, value: Value, /) -> Value:
    """The value, which has to be an integer."""
    if (value := present(context, value)).type is not INTEGER:
        raise Obstacle("an integer is needed here, and this is {}", value.type)
    return value


@Primitive
def fixed(context: Context, count: Value, /) -> Value:
    """The length of some tuples, which has to be known while compiling."""
    if count.known is None or not 0 <= count.known <= _LONGEST_FIXED:
        raise Obstacle(f"this count compiles only as a constant from 0 to {_LONGEST_FIXED}")
    return count


@Primitive
def as_float(context: Context, number: Value, /) -> Value:
    """`float`."""
    return convert(context, _number(context, number), FLOAT)


def rounding(how: str) -> Primitive:
    """A function from a number to an integer, by LLVM's name for its way to round."""

    def rounded(context: Context, number: Value, /) -> Value:
        number = _number(context, number)
        return number if number.type is INTEGER else arithmetic.rounded(context, number, how)

    return Primitive(rounded)


def from_c_library(name: str) -> Primitive:
    """A function of one number in `math`."""

    def function(context: Context, number: Value, /) -> Value:
        return arithmetic.from_c_library(context, name, _number(context, number))

    return Primitive(function)


def applying(sign: str) -> Primitive:
    """A function of `operator`."""
    is_relation = sign in ("==", "<", "<=", ">", ">=")

    def applied(context: Context, left: Value, right: Value, /) -> Value:
        operation = operations.compare if is_relation else operations.binary
        return arithmetic.whole(context, operation(context, sign, left, right))

    return Primitive(applied)


@Primitive
def bit_count(context: Context, number: Value, /) -> Value:
    """`int.bit_count`."""
    size = context.code.emit(f"call i64 @llvm.abs.i64(i64 {number.word}, i1 false)")
    return integer(context.code.emit(f"call i64 @llvm.ctpop.i64(i64 {size})"))


@Primitive
def bit_length(context: Context, number: Value, /) -> Value:
    """`int.bit_length`."""
    size = context.code.emit(f"call i64 @llvm.abs.i64(i64 {number.word}, i1 false)")
    zeros = context.code.emit(f"call i64 @llvm.ctlz.i64(i64 {size}, i1 false)")
    return integer(context.code.emit(f"sub i64 {WORD_BITS}, {zeros}"))


@Primitive
def summand(context: Context, item: Value, /) -> Value:
    """An item for `sum`."""
    if FLOAT in types_in(item.type) and not _SUMS_FLOATS_PLAINLY:
        raise Obstacle("from Python 3.12 on, `sum` of floats does not compile; add them in a loop")
    return item


@Primitive
def give_up(context: Context, /) -> Value:
    """Leave the work to Python."""
    context.give_up("Python gives an error or a value here that compiled code cannot")


@Primitive
def not_yet(context: Context, /) -> Value:
    """The first value of a variable that is not read until it has another, of any type."""
    return Value(NEVER)


@Primitive
def class_of(context: Context, record: Value, /) -> Value:
    """`type`."""
    if not isinstance(record.type, Struct) or is_library_record(record.type):
        raise Obstacle("`type` compiles only for a NamedTuple or a dataclass, not {}", record.type)
    return Value(Static(record.type.cls))


@Primitive
def is_instance(context: Context, value: Value, cls: Value, /) -> Value:
    """Whether the value is a record of one of the library's classes."""
    assert isinstance(cls.type, Static)
    return integer(isinstance(value.type, Struct) and issubclass(value.type.cls, cls.type.value))


@Primitive
def is_list(context: Context, value: Value, /) -> Value:
    """Whether it is sure to be a list."""
    return integer(operations.is_list(value.type))


@Primitive
def is_plain(context: Context, value: Value, /) -> Value:
    """Whether it is a plain tuple."""
    return integer(is_plain_tuple(value.type))


@Primitive
def is_scalar(context: Context, value: Value, /) -> Value:
    """Whether it is a number."""
    return integer(is_number(value.type))


@Primitive
def has_items(context: Context, value: Value, /) -> Value:
    """Whether `view` takes it."""
    return integer(operations.has_items(value.type))


@Primitive
def sequence(context: Context, items: Value, /) -> Value:
    """The value, which has to be a list, a tuple or a range."""
    items = present(context, items)
    if not (is_sequence(items.type) or operations.is_tuple(items.type)):
        raise Obstacle("{} does not compile here; write `list(...)` around it", items.type)
    return items


@Primitive
def running(context: Context, items: Value, /) -> Value:
    """The value, which has to be an iterator."""
    if not isinstance(items.type, Generator):
        raise Obstacle("`next` takes an iterator, and this is {}", items.type)
    return items


@Primitive
def view(
    context: Context, items: Value, start: Value = NOTHING, count: Value = NOTHING, /
) -> Value:
    """A row of the items, or of some, with no copy. That of a list is good until it changes."""
    row = as_row(context, items, is_kept=True)
    if start is NOTHING:
        return row
    first = context.code.address(row.type.parts[0].layout, row.word, start.word)
    return Value(row.type, (first, count.word))


@Primitive
def copied(context: Context, items: Value, /) -> Value:
    """A new row of the items."""
    return memory.joined(context, [as_row(context, items)])


@Primitive
def as_deque(context: Context, items: Value, /) -> Value:
    """A list that nothing else refers to, as a deque."""
    assert isinstance(items.type, List)
    return Value(List(items.type.contents, deque), items.words)


@Primitive
def append(context: Context, items: Value, item: Value, /) -> Value:
    """`list.append`."""
    contents = memory.note_change(context, items).contents
    item = convert(context, item, context.inference.admit(contents, item.type))
    context.code.store(item.type.layout, item.words, *memory.lengthen(context, items, 1))
    return NOTHING


@Primitive
def append_all(context: Context, items: Value, more: Value, /) -> Value:
    """`list.extend`, for whatever `view` takes."""
    contents, inference = memory.note_change(context, items).contents, context.inference
    row = as_row(context, more, inference.admit(contents, inference.join_all(more.type.parts)))
    memory.copy_items(context, row, *memory.lengthen(context, items, row.words[1]))
    return NOTHING


@Primitive
def keep(context: Context, items: Value, start: Value, count: Value, /) -> Value:
    """Drop all of a list's items but some."""
    code, layout = context.code, memory.note_change(context, items).item.layout
    first, _, room = code.load(memory.HEADER, items.word)
    rest = code.emit(f"sub i64 {room}, {start.word}")
    code.store(
        memory.HEADER, (code.address(layout, first, start.word), count.word, rest), items.word
    )
    return NOTHING


@Primitive
def replaced(context: Context, record: Value, /, **changes: Value) -> Value:
    """`_replace`, which calls no code of the class."""
    assert isinstance(record.type, Struct)
    require_usual(record.type, "__iter__")
    fields = dict(zip(record.type.cls._fields, record.fields, strict=True))  # type: ignore[attr-defined]
    for name in changes.keys() - fields.keys():
        raise Obstacle(f"{{}} has no field `{name}`", record.type)
    return struct(list((fields | changes).values()), record.type.cls)


def _item_at(context: Context, items: Value, at: Value, /) -> Value:
    return memory.item_at(context, as_row(context, items), at.word)


def _hash_key(context: Context, key: Value, /) -> Value:
    hashing.require_key(key.type)
    return integer(hashing.digest(context, key, is_key=True))


item_at: Final = Primitive(_item_at, operator.getitem)  # with no check of the index
hash_key: Final = Primitive(_hash_key, hashing.key_hash)
adopt: Final = Primitive(operations.adopt)
length: Final = Primitive(lambda context, items, /: operations.length(context, items))
truth: Final = Primitive(lambda context, value, /: operations.truth(context, value))
iterator: Final = Primitive(lambda context, items, /: operations.iterator(context, items))
