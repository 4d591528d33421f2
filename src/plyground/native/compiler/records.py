"""Numba's types for records and for shapes, and how values of them are built and converted."""

from collections.abc import Hashable, Iterator
from types import SimpleNamespace
from typing import Any

from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.extending import lower_cast, register_model

from plyground.native.arguments import FLOAT, INTEGER, Record
from plyground.native.fields import field_names
from plyground.native.subset.shapes import CODE


class _OddRecord(types.NamedTuple):
    """A record for which Numba has no type: a dataclass, or one of no fields or of functions."""

    def __init__(self, fields: list[Any], cls: type) -> None:
        super().__init__(fields, SimpleNamespace(__name__=cls.__name__, _fields=field_names(cls)))
        self.instance_class = cls

    def __bool__(self) -> bool:
        """Numba forgets to pass `self` to a method if its type is false, as an empty tuple's is."""
        return True


register_model(_OddRecord)(models.TupleModel)


class CodedAction(types.Type):
    """An action that is a tuple of varying length. Its value is its code."""

    def __init__(self) -> None:
        super().__init__("action")


register_model(CodedAction)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, cgutils.intp_t)
)
for _pair in ((CodedAction, types.Integer), (types.Integer, CodedAction)):
    lower_cast(*_pair)(lambda context, builder, source, target, word: word)


def record_type(cls: type, fields: list[Any]) -> Any:
    """The type of a tuple or a record whose fields have these types."""
    # Numba would turn a tuple of nothing but functions into one of function pointers.
    is_usual = fields and not any(isinstance(field, types.Dispatcher) for field in fields)
    if cls is tuple or (issubclass(cls, tuple) and is_usual):
        return types.BaseTuple.from_types(fields, cls)
    return _OddRecord(fields, cls)


def class_of(kind: Any) -> type:
    """Python's class for a tuple or a record."""
    cls: type = getattr(kind, "instance_class", tuple)
    return cls


def fits(source: Any, target: Any) -> bool:
    """Whether `convert` can turn the one type into the other."""
    if not isinstance(target, types.BaseTuple):
        whole = isinstance(source, types.Integer | types.Boolean | types.IntEnumMember)
        return source == target or (whole and isinstance(target, types.Number))
    return (
        isinstance(source, types.BaseTuple)
        and class_of(source) is class_of(target)
        and len(source) == len(target)
        and all(map(fits, source, target))
    )


def convert(context: Any, builder: Any, value: Any, source: Any, target: Any) -> Any:
    """Emit the value as the target type, borrowed."""
    if source == target or not isinstance(target, types.BaseTuple):
        return context.cast(builder, value, source, target)
    fields = zip(cgutils.unpack_tuple(builder, value, len(source)), source, target, strict=True)
    return context.make_tuple(builder, target, [convert(context, builder, *it) for it in fields])


def shape_of_type(kind: Any) -> Hashable:
    """The shape of what `words_of` gives. A type that is not made of numbers stands for itself."""
    if isinstance(kind, types.BaseTuple):
        return Record(class_of(kind), tuple(map(shape_of_type, kind)))
    if isinstance(kind, types.Integer | types.Boolean | types.IntEnumMember):
        return INTEGER
    if isinstance(kind, CodedAction):
        return CODE
    if isinstance(kind, types.Dispatcher):
        original: Hashable = kind.dispatcher.original
        return original
    return FLOAT if isinstance(kind, types.Float) else None if kind == types.none else str(kind)


def words_of(context: Any, builder: Any, kind: Any, value: Any) -> Iterator[Any]:
    """Emit a word for each number in the value."""
    if isinstance(kind, types.BaseTuple):
        for field, part in zip(kind, cgutils.unpack_tuple(builder, value, len(kind)), strict=True):
            yield from words_of(context, builder, field, part)
    elif (shape := shape_of_type(kind)) == FLOAT:
        yield builder.bitcast(context.cast(builder, value, kind, types.float64), cgutils.intp_t)
    elif shape in (INTEGER, CODE):
        yield context.cast(builder, value, kind, types.int64)
