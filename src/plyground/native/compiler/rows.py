"""A sequence whose type does not fix its length, as Numba's tuples do.

It stands for a tuple that was built at run time, for a global table, and for a list that never
leaves its function. `sequences` gives it Python's operations.
"""

import enum
from typing import Any

from numba.core import cgutils, types
from numba.core.datamodel import default_manager, models
from numba.core.imputils import (
    RefType,
    impl_ret_borrowed,
    iternext_impl,
    lower_builtin,
    lower_cast,
)
from numba.core.typeconv import Conversion
from numba.cpython.listobj import ListInstance
from numba.extending import intrinsic, register_model


class Storage(enum.Enum):
    """Where a row's items lie."""

    HEAP = enum.auto()
    CONSTANT = enum.auto()
    STACK = enum.auto()  # the only one that can be written


class Items(types.IterableType):
    """Items side by side in memory: all that a constant set needs."""

    def __init__(self, dtype: Any, storage: Storage, detail: object = None) -> None:
        self.dtype, self.storage, self.detail = dtype, storage, detail
        super().__init__(f"{type(self).__name__}({dtype}, {storage.name}, {detail})")

    @property
    def iterator_type(self) -> Any:
        return _Cursor(self)


class Table(Items):
    """A constant dict. Its items are the keys, and its detail is the type of the values' row."""


class Row(Items):
    """Items in order. On the stack, the detail is their number."""

    def can_convert_to(self, typing: Any, other: Any) -> Any:
        return Conversion.safe if other == Row(self.dtype, Storage.HEAP) else None

    def unify(self, typing: Any, other: Any) -> Any:
        if isinstance(other, Row) and other.dtype == self.dtype:
            return Row(self.dtype, Storage.HEAP)
        return None


def is_empty(kind: Any) -> bool:
    """Whether this is the type of `()`."""
    return isinstance(kind, types.BaseTuple) and not len(kind)


def holds_items(kind: Any) -> bool:
    """Whether this is a row, or a tuple with one type of item."""
    return isinstance(kind, Row | types.UniTuple) or is_empty(kind)


class _Cursor(types.SimpleIteratorType):
    def __init__(self, items: Items) -> None:
        self.items = items
        super().__init__(f"iter({items})", items.dtype)


@register_model(Items)
@register_model(Table)
@register_model(Row)
class _ItemsModel(models.StructModel):
    def __init__(self, manager: Any, kind: Items) -> None:
        counted = kind.storage is Storage.HEAP
        members = [
            ("owner", types.MemInfoPointer(types.voidptr) if counted else types.voidptr),
            ("data", types.CPointer(kind.dtype)),
            ("size", types.intp),
        ]
        values = [("values", kind.detail)] if isinstance(kind, Table) else []
        super().__init__(manager, kind, members + values)


@register_model(_Cursor)
class _CursorModel(models.StructModel):
    def __init__(self, manager: Any, kind: _Cursor) -> None:
        members = [("index", types.EphemeralPointer(types.intp)), ("items", kind.items)]
        super().__init__(manager, kind, members)


def size_of(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    """Emit the number of items."""
    return context.make_helper(builder, kind, value).size


def load_item(context: Any, builder: Any, kind: Any, value: Any, index: Any) -> Any:
    """Emit a borrowed item, with no check of the index."""
    data = context.make_helper(builder, kind, value).data
    return context.unpack_value(builder, kind.dtype, builder.gep(data, [index]))


@lower_builtin("getiter", Items)
def _start(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    cursor = context.make_helper(builder, signature.return_type)
    cursor.index = cgutils.alloca_once_value(builder, cgutils.intp_t(0))
    cursor.items = arguments[0]
    return impl_ret_borrowed(context, builder, signature.return_type, cursor._getvalue())


@lower_builtin("iternext", _Cursor)
@iternext_impl(RefType.BORROWED)
def _advance(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    kind = signature.args[0].items
    cursor = context.make_helper(builder, signature.args[0], arguments[0])
    index = builder.load(cursor.index)
    is_valid = builder.icmp_signed("<", index, size_of(context, builder, kind, cursor.items))
    result.set_valid(is_valid)
    with builder.if_then(is_valid):
        result.yield_(load_item(context, builder, kind, cursor.items, index))
        builder.store(builder.add(index, cgutils.intp_t(1)), cursor.index)


@lower_cast(Row, Row)
def _share(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    return value


@intrinsic
def length(typing: Any, items: Any) -> Any:
    """`len(items)`."""
    return types.intp(items), lambda context, builder, _, given: size_of(
        context, builder, items, given[0]
    )


@intrinsic
def item_at(typing: Any, items: Any, index: Any) -> Any:
    """`items[index]`, for an index that has been checked."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        item = load_item(context, builder, items, *arguments)
        return impl_ret_borrowed(context, builder, items.dtype, item)

    return items.dtype(items, types.intp), generate


@intrinsic
def put_at(typing: Any, row: Any, index: Any, item: Any) -> Any:
    """`row[index] = item` on the stack, for an index that has been checked."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        data = context.make_helper(builder, row, arguments[0]).data
        context.pack_value(builder, row.dtype, arguments[2], builder.gep(data, [arguments[1]]))
        return context.get_dummy_value()

    return types.void(row, types.intp, row.dtype), generate


@intrinsic
def values_of(typing: Any, table: Any) -> Any:
    """`table.values()`."""
    return table.detail(
        table
    ), lambda context, builder, _, given: context.make_helper(builder, table, given[0]).values


@intrinsic
def frozen(typing: Any, items: Any) -> Any:
    """`tuple(items)`, for a row on the stack or for a list that nothing else refers to."""

    def from_stack(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        indexes = map(cgutils.intp_t, range(items.detail))
        loaded = [load_item(context, builder, items, arguments[0], index) for index in indexes]
        return context.make_tuple(builder, signature.return_type, loaded)

    def from_list(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        listed = ListInstance(context, builder, items, arguments[0])
        row = context.make_helper(builder, signature.return_type)
        row.owner, row.size = listed.meminfo, listed.size
        row.data = builder.bitcast(listed.data, row.data.type)
        return impl_ret_borrowed(context, builder, signature.return_type, row._getvalue())

    if isinstance(items, Row):
        return types.UniTuple(items.dtype, items.detail)(items), from_stack
    return Row(items.dtype, Storage.HEAP)(items), from_list


@intrinsic
def scratch(typing: Any, items: Any) -> Any:
    """`list(items)`, for a list that keeps its length and stays in the calling function."""
    if not isinstance(items, types.UniTuple) or default_manager[items].contains_nrt_meminfo():
        listing = typing.resolve_function_type(list, (items,), {})
        return listing, lambda context, builder, _, given: context.get_function(list, listing)(
            builder, given
        )
    kind = Row(items.dtype, Storage.STACK, len(items))

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        room = cgutils.alloca_once(builder, context.get_data_type(items))
        context.pack_value(builder, items, arguments[0], room)
        row = context.make_helper(builder, kind)
        row.data, row.size = builder.bitcast(room, row.data.type), cgutils.intp_t(len(items))
        return row._getvalue()

    return kind(items), generate
