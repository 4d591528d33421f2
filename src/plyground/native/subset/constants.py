"""Values that exist before compiling: literals, globals, defaults and class constants."""

import enum
import math
from collections.abc import Hashable
from types import ModuleType
from typing import Any, Final

from plyground.native.bits import wrap
from plyground.native.classes import field_values, is_integer, is_record
from plyground.native.errors import TOO_WIDE
from plyground.native.subset import memory
from plyground.native.subset.context import Context
from plyground.native.subset.conversion import EXACT_IN_FLOAT, NOT_EXACT, real
from plyground.native.subset.hashing import require_key
from plyground.native.subset.library import sequences, tables
from plyground.native.subset.llvm import ZEROS, record, typed
from plyground.native.subset.types import (
    FLOAT,
    INTEGER,
    LABEL,
    NONE,
    List,
    Maybe,
    Obstacle,
    Row,
    Static,
    Struct,
    Type,
    Value,
    Word,
    integer,
    number_of_label,
    types_in,
)

# Up to this length a tuple is held in registers, and a longer one in memory.
SHORT_TUPLE: Final = 4
TEXT: Final = "making text does not compile; use integers, or compare constant strings"


def constant(context: Context, value: object) -> Value:
    """The value in compiled code. A collection becomes data in the object code."""
    if is_integer(value):
        return integer(int(value))
    if (key := (constant, id(value))) not in context.memo:
        kind = _type_of(context, _laid_out(context, value), id(value))
        # Holding the value keeps another from taking its id.
        context.inference.facts[key] = value
        context.memo[key] = Value(kind, _words(context, value, kind))
    found: Value = context.memo[key]
    return found


def _laid_out(context: Context, value: Any) -> Any:
    """A range, a set or a dict as the library's record. Anything else stays as it is."""
    if type(value) is range:
        return sequences.Range(value.start, value.stop, value.step)
    if type(value) not in (set, frozenset, dict):
        return value
    if (key := (_laid_out, id(value))) not in context.inference.facts:
        is_dict = type(value) is dict
        require_key(keys := _type_of(context, tuple(value), key))
        if any(isinstance(part, Maybe) for part in types_in(keys)):
            require_key(NONE)
        table = tables.empty(tables.Dict if is_dict else tables.GlobalSet)
        for each in value:
            table._put(each, value[each] if is_dict else True)
        context.inference.facts[key] = table
    return context.inference.facts[key]


def _type_of(context: Context, value: Any, site: Hashable) -> Type:
    if is_integer(value):
        if wrap(value) != value:
            raise Obstacle(TOO_WIDE)
        return INTEGER
    if type(value) is float and not math.isnan(value):
        return FLOAT
    if value is None or type(value) is str:
        return NONE if value is None else LABEL
    value, inference = _laid_out(context, value), context.inference
    if type(value) is list or (type(value) is tuple and len(value) > SHORT_TUPLE):
        item = inference.join_all(_type_of(context, each, (site, None)) for each in value)
        if type(value) is tuple:
            return Row(item)
        inference.admit(contents := inference.contents(site, is_global=True), item)
        return List(contents)
    if type(value) is tuple or is_record(type(value)):
        fields = enumerate(_fields(value))
        return Struct(
            tuple(_type_of(context, each, (site, at)) for at, each in fields), type(value)
        )
    if callable(value) or isinstance(value, ModuleType):
        return Static(value)
    if isinstance(value, enum.Enum):
        raise Obstacle("an `Enum` compiles only as an `IntEnum` with no special methods")
    name = "NaN" if type(value) is float else f"an object of type {type(value).__name__}"
    raise Obstacle(
        f"{name} does not compile; use numbers, and tuples, lists or NamedTuples of them"
    )


def _fields(value: Any) -> list[Any]:
    return list(tuple.__iter__(value)) if isinstance(value, tuple) else field_values(value)


def _words(context: Context, value: Any, kind: Type) -> tuple[Word, ...]:
    if kind is INTEGER:
        return (int(value),)
    if kind is LABEL:
        return (number_of_label(value),)
    if kind is FLOAT:
        if isinstance(value, int) and abs(value) >= EXACT_IN_FLOAT:
            raise Obstacle(NOT_EXACT)
        return real(value).words
    if isinstance(kind, Maybe):
        if value is None:
            return tuple(ZEROS[word] for word in kind.layout)
        return 1, *_words(context, value, kind.inner)
    if isinstance(kind, Struct):
        pairs = zip(_fields(_laid_out(context, value)), kind.fields, strict=True)
        return tuple(word for pair in pairs for word in _words(context, *pair))
    if not isinstance(kind, Row | List):
        return ()
    items = [_words(context, each, kind.item) for each in value]
    row = context.module.array(kind.item.layout, items), len(items)
    if isinstance(kind, Row):
        return row
    header = typed(memory.HEADER, (*row, len(items)))
    return (context.module.constant(f"{record(memory.HEADER)} {{{header}}}"),)
