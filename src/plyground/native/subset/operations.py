"""Python's operations on any value: truth, comparison, arithmetic, indexing and iteration."""

import enum
import functools
import inspect
from collections import deque
from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Final

from plyground.native.classes import is_integer
from plyground.native.subset import arithmetic, memory
from plyground.native.subset.context import Context
from plyground.native.subset.conversion import as_row, convert, present
from plyground.native.subset.flow import choose
from plyground.native.subset.types import (
    INTEGER,
    LABEL,
    NONE,
    NOTHING,
    UNKNOWN,
    Closure,
    Generator,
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
    is_dataclass,
    is_library_record,
    is_number,
    is_plain_tuple,
    number_of_label,
    require_comparable,
    require_usual,
    struct,
)

TRUE: Final = integer(1)
FALSE: Final = integer(0)

_SET_METHODS: Final = {"|": "or", "&": "and", "-": "sub", "^": "xor", "<=": "le", ">=": "ge"}


def is_tuple(kind: Type) -> bool:
    """Whether it is a tuple, or a NamedTuple that behaves as one."""
    if isinstance(kind, Struct) and issubclass(kind.cls, tuple):
        require_usual(kind)
        return True
    return isinstance(kind, Row)


def is_list(kind: Type) -> bool:
    """Whether it is sure to be a list."""
    return isinstance(kind, List) and kind.cls is list


def has_items(kind: Type) -> bool:
    """Whether its items lie in order, as those of a tuple, a list or a deque do."""
    return is_tuple(kind) or isinstance(kind, List)


def is_unordered(kind: Type) -> bool:
    """Whether it is a set whose order is not known."""
    cls = getattr(kind, "cls", None)
    return getattr(cls, "_FAMILY", None) is set and not hasattr(cls, "__iter__")


def special(context: Context, name: str, owner: Value, *arguments: Value, does: str) -> Value:
    """Call a special method of a range, a set or a dict. For anything else, it is an obstacle."""
    kind = owner.type
    if isinstance(kind, Struct) and is_library_record(kind):
        method = inspect.getattr_static(kind.cls, name, None)
        if isinstance(method, FunctionType):
            return context.call(Value(Static(method)), owner, *arguments)
    require_usual(kind)
    raise Obstacle(f"{does} does not compile for {{}}", kind)


def truth(context: Context, value: Value) -> Value:
    """`bool(value)`."""
    kind = value.type
    if kind is UNKNOWN:
        return value
    if kind is NONE or isinstance(kind, Closure):
        return integer(kind is not NONE)
    if isinstance(kind, Maybe):
        return choose(
            context, integer(value.word), lambda: truth(context, *value.fields), lambda: FALSE
        )
    if kind is LABEL:
        return negation(context, _equal(context, value, Value(LABEL, (number_of_label(""),)), 0))
    if is_dataclass(kind) and not is_library_record(kind):
        require_usual(kind, "__bool__", "__len__")
        return TRUE
    number = value if is_number(kind) else length(context, value)
    return negation(context, arithmetic.compare(context, "==", number, FALSE))


def negation(context: Context, test: Value) -> Value:
    """`not test`, for 0 or 1."""
    if test.type is UNKNOWN:
        return test
    return integer(
        1 - test.known if test.known is not None else context.code.emit(f"xor i64 {test.word}, 1")
    )


def _members_of_enum(value: Value) -> Value:
    """An `IntEnum` as the tuple of its members. Anything else stays as it is."""
    cls = value.type.value if isinstance(value.type, Static) else None
    is_enum = type(cls) is enum.EnumType and len(cls) > 0 and all(map(is_integer, cls))
    return struct([integer(member) for member in cls]) if is_enum and cls else value


def length(context: Context, value: Value) -> Value:
    """`len(value)`."""
    value = _members_of_enum(present(context, value))
    if not has_items(value.type):
        return special(context, "__len__", value, does="`len`, or a test of truth,")
    if isinstance(value.type, Struct):
        return integer(len(value.type.fields))
    return integer(as_row(context, value).words[1])


def identical(context: Context, left: Value, right: Value) -> Value:
    """`left is right`, but not for numbers and tuples, which Python may or may not share."""
    for one, other in ((left.type, right), (right.type, left)):
        if one is NONE and isinstance(other.type, Maybe):
            return negation(context, integer(other.word))
        if other.type is UNKNOWN:
            return other
        if (one is NONE or isinstance(one, Static)) and not isinstance(other.type, Maybe):
            return integer(one == other.type)
    raise Obstacle("`is` compiles only with None; write `==` for {} and {}", left.type, right.type)


def compare(context: Context, sign: str, left: Value, right: Value, variant: int = 0) -> Value:
    """`==`, `<`, `<=`, `>` or `>=`."""
    if sign == "==":
        return _equal(context, left, right, variant)
    left, right = present(context, left), present(context, right)
    if is_number(left.type) and is_number(right.type):
        return arithmetic.compare(context, sign, left, right)
    if is_tuple(left.type) and is_tuple(right.type):
        if isinstance(left.type, Struct) and isinstance(right.type, Struct):
            return _in_order(context, sign, left.fields, right.fields)
    elif not (is_list(left.type) and is_list(right.type)):
        return _on_sets(context, sign, left, right)
    relation = Value(Static(arithmetic.FUNCTIONS[sign]))
    return context.call_library("in_order", relation, left, right, variant=variant)


def _equal(context: Context, left: Value, right: Value, variant: int) -> Value:
    if isinstance(right.type, Maybe) and not isinstance(left.type, Maybe):
        left, right = right, left
    one, other = left.type, right.type
    if isinstance(one, Maybe):
        return choose(
            context,
            integer(left.word),
            lambda: _equal(context, left.fields[0], right, variant),
            lambda: _equal(context, NOTHING, right, variant),
        )
    if is_number(one) and is_number(other):
        return arithmetic.compare(context, "==", left, right)
    if one is other is LABEL:
        return arithmetic.compare(context, "==", integer(left.word), integer(right.word))
    families = [_family(each) for each in (one, other)]
    if None in families or (Sequence in families and not {int, NONE} & {*families}):
        raise Obstacle("`==` does not compile for {} and {}", one, other)
    if families[0] is not families[1] or one is NONE:
        return integer(families[0] is families[1])
    if is_library_record(one):
        return special(context, "__eq__", left, right, does="`==`")
    if isinstance(one, Struct) and isinstance(other, Struct):
        is_as_long = len(one.fields) == len(other.fields)
        return _all_equal(context, left.fields, right.fields) if is_as_long else FALSE
    return context.call_library("all_equal", left, right, variant=variant)


def _family(kind: Type) -> object:
    """Values of two families are never equal. None where that is not known."""
    if is_number(kind) or kind in (NONE, LABEL):
        return int if is_number(kind) else kind
    if isinstance(kind, List):
        return kind.cls
    if isinstance(kind, Struct) and is_library_record(kind):
        return getattr(kind.cls, "_FAMILY", None)
    if isinstance(kind, Struct) and is_dataclass(kind):
        require_comparable(kind)
        return kind.cls
    return tuple if is_tuple(kind) else None


def _all_equal(context: Context, lefts: Sequence[Value], rights: Sequence[Value]) -> Value:
    result = TRUE
    for index, (left, right) in enumerate(zip(lefts, rights, strict=True)):
        if is_number(left.type) and is_number(right.type):
            test = arithmetic.compare(context, "==", left, right)
            result = arithmetic.calculate(context, "&", result, test)
        else:
            rest = functools.partial(_equal, context, left, right, index)
            result = choose(context, result, rest, lambda: FALSE)
    return result


def _in_order(context: Context, sign: str, lefts: list[Value], rights: list[Value]) -> Value:
    if not (lefts and rights):
        return integer(arithmetic.FUNCTIONS[sign](len(lefts), len(rights)))
    return choose(
        context,
        _equal(context, lefts[0], rights[0], len(lefts)),
        lambda: _in_order(context, sign, lefts[1:], rights[1:]),
        lambda: compare(context, sign, lefts[0], rights[0], len(lefts)),
    )


def contains(context: Context, container: Value, wanted: Value) -> Value:
    """`wanted in container`."""
    container = present(context, container)
    if is_library_record(container.type):
        return special(context, "__contains__", container, wanted, does="`in`")
    if not (isinstance(container.type, Struct) and is_tuple(container.type)):
        is_deque = isinstance(container.type, List) and container.type.cls is deque
        items = as_row(context, container) if is_deque else container
        return context.call_library("contains", items, wanted)
    found = FALSE
    for index, item in enumerate(container.fields):
        found = arithmetic.calculate(context, "|", found, _equal(context, item, wanted, index))
    return found


def binary(context: Context, sign: str, left: Value, right: Value) -> Value:
    """An arithmetic operator. Its result may carry an overflow."""
    left, right = present(context, left), present(context, right)
    one, other = left.type, right.type
    if is_number(one) and is_number(other):
        return arithmetic.calculate(context, sign, left, right)
    left, right = arithmetic.whole(context, left), arithmetic.whole(context, right)
    if sign == "*" and INTEGER in (one, other):
        items, times = (right, left) if one is INTEGER else (left, right)
        if is_tuple(items.type) or is_list(items.type):
            return _alike(context, items, _repeated(context, as_row(context, items), times.word))
    if sign == "+" and any(test(one) and test(other) for test in (is_tuple, is_list)):
        if isinstance(one, Struct) and isinstance(other, Struct):
            return struct([*left.fields, *right.fields])
        item = context.inference.join_all((*one.parts, *other.parts))
        rows = [as_row(context, each, item) for each in (left, right)]
        return _alike(context, left, memory.joined(context, rows))
    return _on_sets(context, sign, left, right)


def in_place(context: Context, sign: str, left: Value, right: Value) -> Value:
    """An operator with `=` after it. A list or a set changes for all who hold it."""
    left = present(context, left)
    if isinstance(left.type, List):
        if sign != "+":
            raise Obstacle(f"`{sign}=` does not compile for {{}}", left.type)
        context.call_library("extend", left, arithmetic.whole(context, right))
        return left
    if is_library_record(left.type):
        return _on_sets(context, sign, left, right, "i")
    return binary(context, sign, left, right)


def _on_sets(context: Context, sign: str, left: Value, right: Value, prefix: str = "") -> Value:
    if sign not in _SET_METHODS or not _family(left.type) is _family(right.type) is set:
        raise Obstacle(f"`{sign}` does not compile for {{}} and {{}}", left.type, right.type)
    return special(context, f"__{prefix}{_SET_METHODS[sign]}__", left, right, does=f"`{sign}=`")


def _repeated(context: Context, row: Value, times: Word) -> Value:
    code, count = context.code, row.words[1]
    context.give_up_if(code.compare("sgt", times, memory.MAX_ITEMS), memory.TOO_LARGE)
    times = code.select(code.compare("sgt", times, 0), times, 0)
    total = code.emit(f"mul i64 {times}, {count}")
    context.give_up_if(code.compare("sgt", total, memory.MAX_ITEMS), memory.TOO_LARGE)
    start = memory.allocate(context, row.type.parts[0].layout, total)
    with code.counting(times) as index:
        memory.copy_items(context, row, start, code.emit(f"mul i64 {index}, {count}"))
    return Value(row.type, (start, total))


def _alike(context: Context, model: Value, row: Value) -> Value:
    return adopt(context, row) if isinstance(model.type, List) else row


def adopt(context: Context, row: Value) -> Value:
    """A list of a row's items. Nothing else may refer to the row."""
    contents = context.inference.contents(context.site)
    item = context.inference.admit(contents, row.type.parts[0])
    return memory.new_list(context, List(contents), as_row(context, row, item))


def checked_index(context: Context, row: Value, index: Value) -> Word:
    """An index that lies in the row, counted from its start."""
    if (index := present(context, index)).type is not INTEGER:
        raise Obstacle("an index must be an integer, and this is {}", index.type)
    code, count = context.code, row.words[1]
    is_from_end = code.compare("slt", index.word, 0)
    place = code.select(is_from_end, code.emit(f"add i64 {index.word}, {count}"), index.word)
    context.raise_if(code.compare("uge", place, count), IndexError, "index out of range")
    return place


def get_item(context: Context, items: Value, index: Value) -> Value:
    """`items[index]`."""
    items = present(context, items)
    if not has_items(items.type):
        return special(context, "__getitem__", items, index, does="indexing")
    if isinstance(items.type, Struct) and index.known is not None:
        if -len(fields := items.fields) <= index.known < len(fields):
            return fields[index.known]
        context.raise_(IndexError, "index out of range")
    row = as_row(context, items)
    return memory.item_at(context, row, checked_index(context, row, index))


def set_item(context: Context, items: Value, index: Value, item: Value) -> None:
    """`items[index] = item`."""
    if is_library_record((items := present(context, items)).type):
        special(context, "__setitem__", items, index, item, does="assigning to an item")
        return
    kind = memory.note_change(context, items)
    item = convert(context, item, context.inference.admit(kind.contents, item.type))
    row = as_row(context, items)
    context.code.store(item.type.layout, item.words, row.word, checked_index(context, row, index))


def get_slice(context: Context, items: Value, bounds: Sequence[Value]) -> Value:
    """`items[start:stop:step]`."""
    items = present(context, items)
    if not (is_tuple(items.type) or is_list(items.type)):
        raise Obstacle("a slice does not compile for {}; make it a list first", items.type)
    is_known = all(each.type is NONE or each.known is not None for each in bounds)
    if isinstance(items.type, Struct) and is_known and bounds[2].known != 0:
        return struct(items.fields[slice(*(each.known for each in bounds))])
    if isinstance(items.type, Struct):
        items = as_row(context, items, is_kept=True)
    return context.call_library("sliced", items, *bounds)


def iterator(context: Context, items: Value) -> Value:
    """`iter(items)`."""
    kind = (items := _members_of_enum(present(context, items))).type
    if isinstance(kind, Generator) or kind is UNKNOWN:
        return items
    if isinstance(kind, List) and kind.cls is deque:
        raise Obstacle("a loop over a deque does not compile; take its items with `popleft`")
    if isinstance(kind, Struct) and is_tuple(kind):
        items = as_row(context, items)
    if has_items(kind):
        return context.call_library("each_item", items, variant=tuple(map(str, kind.parts)))
    if is_unordered(kind):
        raise Obstacle("the order of a set is not known, so write `sorted(...)` around it")
    return special(context, "__iter__", items, does="a loop")


def iterate(context: Context, items: Value, body: Callable[[Value], None]) -> None:
    """Write a loop over the items, around the code that `body` writes for one."""
    kind, position = iterator(context, items).type, context.position
    if not isinstance(kind, Generator):
        choose(context, Value(UNKNOWN), lambda: body(Value(UNKNOWN)))
        return

    def each(item: Value) -> None:
        with context.back_at(position):
            body(item)

    kind.run(each)


def unpack(context: Context, items: Value, count: int) -> list[Value]:
    """The values for `a, b = items`."""
    if (items := present(context, items)).type is UNKNOWN:
        return [items] * count
    message = f"there are not {count} values to unpack"
    if isinstance(items.type, Struct) and is_tuple(items.type):
        if len(items.fields) != count:
            context.raise_(ValueError, message)
        return items.fields
    if not (is_plain_tuple(items.type) or isinstance(items.type, List)):
        items = context.call_library("first_items", items, integer(count + 1))
    row = as_row(context, items)
    context.raise_if(context.code.compare("ne", row.words[1], count), ValueError, message)
    return [memory.item_at(context, row, index) for index in range(count)]
