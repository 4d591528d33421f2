"""A user's global lists, tuples, sets and dicts, as data in the object code."""

from collections.abc import Collection, Sequence
from typing import Any, Final

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import lower_constant

from plyground.native.bits import wrap
from plyground.native.compiler.rows import Items, Row, Storage, Table

# Up to this length a flat global tuple stays a tuple, and lives in registers.
_SHORT_TUPLE: Final = 4
# Up to this length, inner sequences that are all equally long are held by value.
_SHORT_INNER: Final = 8


class Constant:
    """A collection with the type that it has in compiled code."""

    def __init__(self, value: Collection[Any], kind: Any) -> None:
        self.value, self._numba_type_ = value, kind


def as_constant(value: object) -> Constant | None:
    """The value as data, if it is a collection of numbers to any depth."""
    if type(value) not in (tuple, list, set, frozenset, dict):
        return None
    assert isinstance(value, Collection)
    is_short_tuple = isinstance(value, tuple) and len(value) <= _SHORT_TUPLE
    if is_short_tuple and all(isinstance(item, int | float) for item in value):
        return None
    if (item := _common_type(list(value))) is None:
        return None
    if isinstance(value, dict):
        if (mapped := _common_type(list(value.values()))) is None:
            return None
        return Constant(value, Table(item, Storage.CONSTANT, Row(mapped, Storage.CONSTANT)))
    kind = Row if isinstance(value, Sequence) else Items
    return Constant(value, kind(item, Storage.CONSTANT))


def _common_type(values: list[Any], *, may_widen: bool = True) -> Any:
    kinds = set(map(type, values))
    if not kinds:
        return None
    if kinds == {bool}:
        return types.boolean
    if all(isinstance(value, int) for value in values):
        return types.int64 if all(wrap(value) == value for value in values) else None
    if kinds == {float} or (may_widen and kinds == {int, float}):
        return types.float64
    if kinds <= {set, frozenset}:
        item = _common_type([item for value in values for item in value])
        return item and Items(item, Storage.CONSTANT)
    return _common_sequence(values) if kinds <= {tuple, list} else None


def _common_sequence(values: list[Sequence[Any]]) -> Any:
    items = [item for value in values for item in value]
    length = len(values[0])
    if not 0 < length <= _SHORT_INNER or any(len(value) != length for value in values):
        item = _common_type(items)
        return None if item is None else Row(item, Storage.CONSTANT)
    if (item := _common_type(items, may_widen=False)) is not None:
        return types.UniTuple(item, length)
    columns = [_common_type(list(column)) for column in zip(*values, strict=True)]
    return None if None in columns else types.BaseTuple.from_types(columns)


@lower_constant(Items)
def _lower(context: Any, builder: Any, kind: Any, constant: Constant) -> Any:
    return _data(context, builder.module, kind, constant.value)


def _data(context: Any, module: Any, kind: Any, value: Any) -> Any:
    stored = context.get_data_type(kind)
    if isinstance(kind, types.BaseTuple):
        return stored([_data(context, module, *field) for field in zip(kind, value, strict=True)])
    if not isinstance(kind, Items):
        return stored(float(value) if kind == types.float64 else int(value))
    item_type = context.get_data_type(kind.dtype)
    items = [_data(context, module, kind.dtype, item) for item in value]
    content = ir.ArrayType(item_type, len(items))(items or None)
    data = cgutils.global_constant(module, "items", content)
    data.unnamed_addr = True
    members = [cgutils.voidptr_t(None), data.bitcast(item_type.as_pointer()), len(items)]
    if isinstance(kind, Table):
        members.append(_data(context, module, kind.detail, value.values()))
    return stored(members)
