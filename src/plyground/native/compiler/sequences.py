"""What Python does with tuples, lists, dicts, integers and None, where Numba does not."""

import itertools
import operator
from typing import Any

from numba.core import types

from plyground.native.bits import highest_bit, popcount
from plyground.native.compiler.rewriting import spliced
from plyground.native.compiler.rows import (
    Items,
    Row,
    Storage,
    Table,
    frozen,
    holds_items,
    is_empty,
    item_at,
    length,
    put_at,
    scratch,
    values_of,
)
from plyground.native.compiler.teaching import teach, teach_method
from plyground.native.errors import NotCompilableError


def _is(*kinds: Any) -> Any:
    return lambda *given: all(map(isinstance, given, kinds))


def _on_stack(kind: Any, *_: Any) -> bool:
    return isinstance(kind, Row) and kind.storage is Storage.STACK


def _row_and_items(*kinds: Any) -> bool:
    return any(isinstance(kind, Row) for kind in kinds) and all(map(holds_items, kinds))


def _comparable(left: Any, right: Any) -> bool:
    sides = [kind for kind in (left, right) if not isinstance(kind, types.List)]
    return _row_and_items(*sides) and not any(map(is_empty, sides))


_INDEX = types.Integer | types.Boolean | types.IntEnumMember
_SIZED = Items | types.List | types.BaseTuple


@teach(len, _is(Items))
def _len(items: Any) -> Any:
    return length(items)


@teach(bool, _is(Items))
def _truth(items: Any) -> Any:
    return length(items) > 0


@teach(bool, _is(types.Optional))
def _truth_or_none(maybe: Any) -> Any:
    return maybe is not None and maybe + 0 != 0


@teach(operator.not_, _is(_SIZED | types.Optional))
def _not(value: Any) -> Any:
    truth = bool(value)
    return not truth


def _checked(row: Any, index: Any) -> Any:
    place = index + length(row) if index < 0 else index + 0
    if not 0 <= place < length(row):
        raise IndexError("index out of range")
    return place


@teach(operator.getitem, _is(Row, _INDEX))
def _item(row: Any, index: Any) -> Any:
    return item_at(row, _checked(row, index))


@teach(operator.setitem, lambda row, index, item: _on_stack(row) and isinstance(index, _INDEX))
def _set_item(row: Any, index: Any, item: Any) -> None:
    put_at(row, _checked(row, index), item)


@teach(operator.getitem, _is(Row | types.UniTuple, types.SliceType))
def _slice(items: Any, part: Any) -> Any:
    start, stop, step = part.indices(len(items))
    whole = scratch(items)
    return frozen([whole[index] for index in range(start, stop, step)])


def _needs_listing(kind: Any) -> bool:
    return isinstance(kind, types.IterableType) and not (
        isinstance(kind, types.BaseTuple) or _on_stack(kind)
    )


@teach(tuple, _needs_listing)
def _tuple(items: Any) -> Any:
    return frozen(list(items))


@teach(tuple, _on_stack)
def _tuple_from_stack(row: Any) -> Any:
    return frozen(row)


@teach(operator.add, lambda *kinds: _row_and_items(*kinds) and not any(map(is_empty, kinds)))
@teach(operator.iadd, lambda *kinds: _row_and_items(*kinds) and not any(map(is_empty, kinds)))
def _joined(left: Any, right: Any) -> Any:
    items = list(left)
    for item in right:
        items.append(item)
    return frozen(items)


@teach(operator.mul, _is(Row | types.UniTuple, types.Integer))
def _repeated(items: Any, times: Any) -> Any:
    return frozen(list(items) * times)


@teach(operator.eq, _comparable)
def _equal(left: Any, right: Any) -> Any:
    if len(left) != len(right):
        return False
    for one, other in zip(left, right):  # noqa: B905 - Numba's zip has no `strict`
        if one != other:
            return False
    return True


@teach(operator.ne, _comparable)
def _unequal(left: Any, right: Any) -> Any:
    return not _equal(left, right)


@teach(operator.eq, _is(types.Optional, types.Number | types.Boolean | types.Optional))
def _equal_or_none(maybe: Any, other: Any) -> Any:
    if maybe is None or other is None:
        return maybe is None and other is None
    return maybe + 0 == other + 0


@teach(operator.eq, _is(types.Number | types.Boolean, types.Optional))
def _equal_to_optional(other: Any, maybe: Any) -> Any:
    return _equal_or_none(maybe, other)


@teach(operator.ne, lambda *kinds: any(isinstance(kind, types.Optional) for kind in kinds))
def _unequal_or_none(left: Any, right: Any) -> Any:
    return not left == right  # noqa: SIM201 - this is what defines `!=`


# A bool or an `IntEnum` in a field is compiled as an integer, which Numba would tell apart.
@teach(operator.is_, _is(_INDEX, _INDEX))
def _same_number(left: Any, right: Any) -> Any:
    return left + 0 == right + 0


@teach(operator.is_not, _is(_INDEX, _INDEX))
def _other_number(left: Any, right: Any) -> Any:
    return left + 0 != right + 0


def _position(items: Any, wanted: Any) -> Any:
    for index, item in enumerate(items):
        if item == wanted:
            return index
    return -1


@teach(operator.contains, _is(Items))
def _contains(items: Any, wanted: Any) -> Any:
    return _position(items, wanted) >= 0


@teach_method("index", Row)
def _index(items: Any, wanted: Any) -> Any:
    index = _position(items, wanted)
    if index < 0:
        raise ValueError("index(x): x is not in the sequence")
    return index


@teach_method("count", Row, types.UniTuple)
def _count(items: Any, wanted: Any) -> Any:
    count = 0
    for item in items:
        count += item == wanted
    return count


@teach(sum, _is(Items))
def _sum(items: Any) -> Any:
    total = 0
    for item in items:
        total = total + item
    return total


@teach(any, _is(types.IterableType))
def _any(items: Any) -> Any:
    for item in items:
        if item:
            return True
    return False


@teach(all, _is(types.IterableType))
def _all(items: Any) -> Any:
    for item in items:
        if not item:
            return False
    return True


@teach(reversed, _is(types.RangeType))
def _reversed_range(numbers: Any) -> Any:
    last = numbers.start + (len(numbers) - 1) * numbers.step
    return range(last, numbers.start - numbers.step, -numbers.step)


@teach(reversed, _is(Row | types.UniTuple | types.List))
def _reversed(items: Any) -> Any:
    return list(items)[::-1]


@teach(itertools.product, _is(types.IterableType, types.IterableType))
def _pairs(firsts: Any, seconds: Any) -> Any:
    kept = list(seconds)
    return [(first, second) for first in firsts for second in kept]


@teach(itertools.chain, _is(types.IterableType, types.IterableType))
def _chained(firsts: Any, seconds: Any) -> Any:
    return list(firsts) + list(seconds)


@teach(itertools.pairwise, _is(types.IterableType))
def _neighbours(items: Any) -> Any:
    kept = list(items)
    return [(kept[index - 1], kept[index]) for index in range(1, len(kept))]


@teach_method("bit_count", types.Integer)
def _bit_count(number: Any) -> Any:
    return popcount(abs(number))


@teach_method("bit_length", types.Integer)
def _bit_length(number: Any) -> Any:
    return highest_bit(abs(number)) + 1


@teach(operator.getitem, _is(Table))
def _look_up(table: Any, key: Any) -> Any:
    index = _position(table, key)
    if index < 0:
        raise KeyError("the key is not in the dict")
    return item_at(values_of(table), index)


@teach_method("get", Table)
def _get(table: Any, key: Any, default: Any = None) -> Any:
    index = _position(table, key)
    return default if index < 0 else item_at(values_of(table), index)


@teach_method("keys", Table)
def _keys(table: Any) -> Any:
    return table


@teach_method("values", Table)
def _values(table: Any) -> Any:
    return values_of(table)


@teach_method("items", Table)
def _items(table: Any) -> Any:
    return list(zip(table, values_of(table)))  # noqa: B905 - Numba's zip has no `strict`


def _is_replaceable(items: Any, index: Any, item: Any) -> bool:
    if not isinstance(items, types.UniTuple):
        return False
    item = types.unliteral(item)
    return bool(item == items.dtype or (item, items.dtype) == (types.boolean, types.int64))


@teach(spliced, _is_replaceable)
def _replaced(items: Any, index: Any, item: Any) -> Any:
    if index == -1 or not -len(items) <= index < len(items):
        raise NotCompilableError("these slices make the tuple longer; keep its length")
    changed = scratch(items)
    changed[index] = item
    return frozen(changed)


@teach(spliced, lambda *kinds: not _is_replaceable(*kinds))
def _cut_and_joined(items: Any, index: Any, item: Any) -> Any:
    return items[:index] + (item,) + items[index + 1 :]  # noqa: RUF005 - Numba cannot unpack here
