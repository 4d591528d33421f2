"""The operations and methods of lists, tuples, deques and ranges, and codes for tuples."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Final

from plyground.native.action_codes import code_of as plain_code_of
from plyground.native.action_codes import pack, salt_of
from plyground.native.generic import outlined
from plyground.native.subset.library.primitives import (
    adopt,
    append_all,
    as_deque,
    copied,
    give_up,
    has_items,
    index,
    is_list,
    is_plain,
    item_at,
    keep,
    sequence,
    view,
)


@dataclass(frozen=True)
class Range:
    """`range`."""

    start: int
    stop: int
    step: int

    _DESCRIPTION: ClassVar = "a range"
    _IS_RANGE: ClassVar = True

    def __iter__(self) -> Iterator[int]:
        number, stop, step = self.start, self.stop, self.step
        while number < stop if step > 0 else number > stop:
            yield number
            number += step

    def __len__(self) -> int:
        count = -((self.start - self.stop) // self.step)
        return count if count > 0 else 0

    def __getitem__(self, at: int) -> int:
        return self.start + self.step * _within(len(self), at)

    def __contains__(self, number: int) -> bool:
        steps, rest = divmod(index(number) - self.start, self.step)
        return bool(rest == 0 and 0 <= steps < len(self))


def range_(*bounds: int) -> Range:
    """`range(stop)` or `range(start, stop, step)`."""
    if len(bounds) == 1:
        return Range(0, index(bounds[0]), 1)
    if len(bounds) not in (2, 3):
        give_up()
    start, stop, step = (*bounds, 1) if len(bounds) == 2 else bounds
    if step == 0:
        raise ValueError("range() arg 3 must not be zero")
    return Range(index(start), index(stop), index(step))


def _within(count: int, at: int) -> int:
    place: int = index(at) + count if at < 0 else index(at)
    if not 0 <= place < count:
        raise IndexError("index out of range")
    return place


def each_item(items: Any) -> Iterator[Any]:
    """`iter`. A list may grow or shrink meanwhile."""
    at = 0
    while at < len(items):
        yield item_at(items, at)
        at += 1


def list_(items: Any = (), /) -> Any:
    """`list`."""
    return adopt(copied(items)) if has_items(items) else [item for item in items]  # noqa: C416


def tuple_(items: Any = (), /) -> Any:
    """`tuple`."""
    if is_plain(items):
        return items
    return copied(items) if has_items(items) else view(list(items))


def deque_(items: Any = (), /) -> Any:
    """`collections.deque`."""
    queue: list[Any] = []
    extend(queue, items)
    return as_deque(queue)


def first_items(items: Any, count: int) -> list[Any]:
    """Up to so many, and at least one."""
    found = []
    for item in items:
        found.append(item)
        if len(found) == count:
            break
    return found


def split(items: Any, before: int, after: int) -> tuple[Any, list[Any], Any]:
    """The items before, at and after the star in `first, *rest = items`."""
    whole = tuple(items)
    if (end := len(whole) - after) < before:
        raise ValueError("there are too few values to unpack")
    return view(whole, 0, before), list(view(whole, before, end - before)), view(whole, end, after)


def contains(items: Any, wanted: Any) -> bool:
    """`wanted in items`."""
    for item in items:
        if item == wanted:
            return True
    return False


def count(items: Any, wanted: Any, /) -> int:
    """`list.count`."""
    found = 0
    for item in view(items):
        found += item == wanted
    return found


def position(items: Any, wanted: Any, /) -> int:
    """`list.index`."""
    for at in range(len(items)):
        if item_at(items, at) == wanted:
            return at
    raise ValueError("the item is not in the sequence")


def _common_length(left: Any, right: Any) -> int:
    at = 0
    while at < len(left) and at < len(right) and item_at(left, at) == item_at(right, at):
        at += 1
    return at


def all_equal(left: Any, right: Any) -> bool:
    """`left == right`."""
    return len(left) == len(right) and _common_length(view(left), view(right)) == len(left)


def in_order(relation: Any, left: Any, right: Any) -> Any:
    """`left < right` and the like."""
    at = _common_length(view(left), view(right))
    if at < len(left) and at < len(right):
        return relation(item_at(left, at), item_at(right, at))
    return relation(len(left), len(right))


def _bound(given: Any, usual: int, count: int, least: int) -> int:
    if given is None:
        return usual
    at: int = index(given) + count if given < 0 else index(given)
    return least if at < least else count + least if at > count + least else at


def sliced(items: Any, start: Any, stop: Any, step: Any) -> Any:
    """`items[start:stop:step]`."""
    count = len(items)
    if step is None:
        first, last = _bound(start, 0, count, 0), _bound(stop, count, count, 0)
        part = view(items, first, last - first if last > first else 0)
        return list(part) if is_list(items) else part
    if step > 0:
        places = range(_bound(start, 0, count, 0), _bound(stop, count, count, 0), step)
    else:
        places = range(_bound(start, count - 1, count, -1), _bound(stop, -1, count, -1), step)
    chosen = [item_at(items, at) for at in places]
    return chosen if is_list(items) else view(chosen)


def set_slice(items: Any, start: Any, stop: Any, given: Any) -> None:
    """`items[start:stop] = given`. An iterator might change the list as it is read."""
    middle, count = tuple(sequence(given)), len(items)
    first, last = _bound(start, 0, count, 0), _bound(stop, count, count, 0)
    tail = items[last if last > first else first :]
    keep(items, 0, first)
    append_all(items, middle)
    append_all(items, tail)


def extend(items: Any, more: Any, /) -> None:
    """`list.extend`."""
    if has_items(more):
        append_all(items, more)
    else:
        for item in more:
            items.append(item)


def pop(items: Any, at: int = -1, /) -> Any:
    """`list.pop`."""
    place = _within(len(items), at)
    item = item_at(items, place)
    if at != -1:
        for later in range(place + 1, len(items)):
            items[later - 1] = item_at(items, later)
    keep(items, 0, len(items) - 1)
    return item


def pop_right(queue: Any, /) -> Any:
    """`deque.pop`."""
    return pop(queue)


def pop_left(queue: Any, /) -> Any:
    """`deque.popleft`."""
    item = queue[0]
    keep(queue, 1, len(queue) - 1)
    return item


def insert(items: Any, at: int, item: Any, /) -> None:
    """`list.insert`."""
    place = _bound(index(at), 0, len(items), 0)
    items.append(item)
    for later in range(len(items) - 1, place, -1):
        items[later] = item_at(items, later - 1)
    items[place] = item


def append_left(queue: Any, item: Any, /) -> None:
    """`deque.appendleft`."""
    insert(queue, 0, item)


def remove(items: Any, item: Any, /) -> None:
    """`list.remove`."""
    pop(items, position(items, item))


def copy(items: Any, /) -> Any:
    """`list.copy`."""
    return list(items)


def clear(items: Any, /) -> None:
    """`list.clear`."""
    keep(items, 0, 0)


def reverse(items: Any, /) -> None:
    """`list.reverse`."""
    for at in range(len(items) // 2):
        items[at], items[~at] = items[~at], items[at]


def sort(items: Any, /, *, key: Any = None, reverse: Any = False) -> None:
    """`list.sort`. As in Python, the list is empty while the keys are worked out."""
    unsorted = tuple(items)
    clear(items)
    keys = unsorted if key is None else view([key(item) for item in unsorted])
    if items:
        raise ValueError("list modified during sort")
    for at in _order(keys, index(reverse)):
        items.append(item_at(unsorted, at))


@outlined
def _order(keys: Any, is_reversed: bool) -> list[int]:
    """The indexes of the keys in order, by a merge sort that keeps ties as they are."""
    count, width = len(keys), 1
    order, merged = list(range(count)), [0] * count
    while width < count:
        for start in range(0, count, 2 * width):
            left, middle, end = start, min(start + width, count), min(start + 2 * width, count)
            right = middle
            for at in range(start, end):
                takes_right = left == middle
                if left < middle and right < end:
                    one, other = item_at(order, right), item_at(order, left)
                    if is_reversed:
                        one, other = other, one
                    takes_right = item_at(keys, one) < item_at(keys, other)
                merged[at] = item_at(order, right if takes_right else left)
                left, right = left + (not takes_right), right + takes_right
        order, merged, width = merged, order, 2 * width
    return order


MAX_MEMBERS: Final = 32
_EMPTY: Final = plain_code_of(())
_SALTS: Final = [salt_of(("tuple", *[None] * count)) for count in range(MAX_MEMBERS + 1)]


def code_of(action: tuple[int, ...]) -> int:
    """`encode`, for an action that is a tuple of varying length, such as a path."""
    if not action:
        return _EMPTY
    return pack(view(action), _SALTS[len(action)]) if len(action) <= MAX_MEMBERS else give_up()


def action_with(state: Any, code: int) -> Any:
    """`decode`, for such an action."""
    found = [action for action in state.actions() if code_of(action) == code]
    return found[0] if len(found) == 1 else give_up()
