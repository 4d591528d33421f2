"""How values pass between the subset and Numba's code: as a shape and a run of words in memory."""

import itertools
from collections.abc import Hashable, Iterator, Mapping
from types import FunctionType
from typing import Final

from plyground.native import arguments
from plyground.native.arguments import RecordShape
from plyground.native.classes import field_names
from plyground.native.errors import FIELD_CHANGES
from plyground.native.subset import memory
from plyground.native.subset.constants import SHORT_TUPLE
from plyground.native.subset.context import Context
from plyground.native.subset.conversion import convert, present
from plyground.native.subset.types import (
    FLOAT,
    INTEGER,
    NONE,
    NOTHING,
    POINTER,
    UNKNOWN,
    WORD,
    List,
    Maybe,
    Obstacle,
    Row,
    Static,
    Struct,
    Type,
    Value,
    Word,
    is_library_record,
    is_number,
    struct,
)

# The shape of an action that is a tuple of varying length. Its word is the action's code.
CODE: Final = "code"

_NUMBERS: Final[dict[Hashable, Type]] = {
    arguments.INTEGER: INTEGER,
    arguments.FLOAT: FLOAT,
    CODE: INTEGER,
}


class NoShapeError(Exception):
    """The value's length is not known while compiling."""


def word_count(shape: Hashable) -> int:
    """How many words a value of the shape takes."""
    return (
        sum(map(word_count, shape.fields))
        if isinstance(shape, RecordShape)
        else int(shape in _NUMBERS)
    )


def is_flat_tuple(shape: Hashable) -> bool:
    """Whether it is that of a plain tuple of integers."""
    return (
        isinstance(shape, RecordShape)
        and shape.cls is tuple
        and {*shape.fields} == {arguments.INTEGER}
    )


def shape_for(kind: Type, models: Mapping[type, Hashable]) -> Hashable:
    """The shape that values of the type have. A record with a model keeps the model's."""
    if is_number(kind) or kind is UNKNOWN:
        return arguments.FLOAT if kind is FLOAT else arguments.INTEGER
    if kind is NONE:
        return None
    if isinstance(kind, Maybe):
        return shape_for(kind.inner, models)
    if isinstance(kind, Struct) and kind.cls in models:
        return models[kind.cls]
    if isinstance(kind, Struct) and kind.fields and not is_library_record(kind):
        return RecordShape(kind.cls, tuple(shape_for(field, models) for field in kind.fields))
    raise NoShapeError


def joined(one: Hashable, other: Hashable) -> Hashable:
    """A shape that values of both can be written in. None is never written."""
    if one == other or None in (one, other):
        return one or other
    if {one, other} == {arguments.INTEGER, arguments.FLOAT}:
        return arguments.FLOAT
    match one, other:
        case RecordShape(cls, firsts), RecordShape(its, seconds) if cls is its and len(
            firsts
        ) == len(seconds):
            return RecordShape(cls, tuple(map(joined, firsts, seconds)))
    raise NoShapeError


def read(context: Context, shape: Hashable, start: Word) -> Value:
    """The value at an address. A long tuple stays where it is, so the words have to outlast it."""
    code = context.code
    if shape in _NUMBERS:
        return Value(_NUMBERS[shape], code.load(_NUMBERS[shape].layout, start))
    if shape is None or isinstance(shape, FunctionType):
        return Value(Static(shape)) if shape else NOTHING
    if not isinstance(shape, RecordShape):
        if shape is not UNKNOWN:
            context.report(Obstacle("an array does not compile; use a tuple"))
        return Value(UNKNOWN)
    parts = places(context, shape, start)
    is_row = shape.cls is tuple and len(shape.fields) > SHORT_TUPLE and len(set(shape.fields)) == 1
    if not is_row:
        return struct([read(context, *each) for each in parts], shape.cls)
    items = [read(context, *next(parts))]
    if POINTER not in items[0].type.layout:
        return Value(Row(items[0].type), (start, len(shape.fields)))
    items += [read(context, *each) for each in parts]
    return memory.row_of(context, items[0].type, items, is_kept=True)


def write(context: Context, value: Value, shape: Hashable, start: Word, name: str = "it") -> None:
    """Put the value at an address. `name` is for the obstacle if it does not fit the shape."""
    if (
        shape is None
        or value.type is UNKNOWN
        or shape is UNKNOWN
        or isinstance(shape, FunctionType)
    ):
        return
    kind = (value := present(context, value)).type
    if not isinstance(shape, RecordShape):
        if kind is not INTEGER and kind is not _NUMBERS.get(shape):
            advice = ", so write // for /, or start it as 0.0" if kind is FLOAT else ""
            raise Obstacle(f"{FIELD_CHANGES}: {name} is given {{}}{advice}", kind)
        number = convert(context, value, _NUMBERS[shape])
        context.code.store(number.type.layout, number.words, start)
        return
    count = len(shape.fields)
    if isinstance(kind, Row) and shape.cls is tuple:
        context.give_up_if(context.code.compare("ne", value.words[1], count), FIELD_CHANGES)
        fields = [memory.item_at(context, value, index) for index in range(count)]
    elif isinstance(kind, Struct) and kind.cls is shape.cls and len(kind.fields) == count:
        fields = value.fields
    else:
        advice = ", so write tuple(...) around it" if isinstance(kind, List) else ""
        raise Obstacle(
            f"{FIELD_CHANGES}: {name} starts with {count} items and is given {{}}{advice}", kind
        )
    names = (
        itertools.repeat(name)
        if shape.cls is tuple
        else (f"`{it}`" for it in field_names(shape.cls))
    )
    for field, (part, place), title in zip(
        fields, places(context, shape, start), names, strict=False
    ):
        context.attempt(lambda: write(context, field, part, place, title))  # noqa: B023 - called at once


def places(context: Context, shape: RecordShape, start: Word) -> Iterator[tuple[Hashable, Word]]:
    """The shape and the address of each field."""
    offset = 0
    for field in shape.fields:
        yield field, context.code.address([WORD], start, offset)
        offset += word_count(field)
