"""Built-in functions, and those of `functools` and `itertools`.

One that gives an iterator does at once what Python does, and leaves the rest to a generator.
"""

from collections.abc import Iterator
from typing import Any

from plyground.native.subset.library.primitives import (
    fixed,
    give_up,
    index,
    is_scalar,
    item_at,
    not_yet,
    running,
    sequence,
    summand,
    view,
)
from plyground.native.subset.library.tables import in_any_order


def _omitted() -> None:
    """The default of a parameter for which None is a value like any other."""


def power(base: int, exponent: int, /) -> int:
    """`base ** exponent` for integers."""
    if exponent < 0:
        give_up()
    result = 1
    while exponent:
        if exponent & 1:
            result *= base
        if exponent := exponent >> 1:
            base *= base
    return result


def abs_(number: Any, /) -> Any:
    """`abs`."""
    return -number if number < 0 else +number


def divmod_(number: int, divisor: int, /) -> tuple[int, int]:
    """`divmod`."""
    return number // divisor, number % divisor


def any_(items: Any, /) -> bool:
    """`any`."""
    for item in in_any_order(items):
        if item:
            return True
    return False


def all_(items: Any, /) -> bool:
    """`all`."""
    for item in in_any_order(items):
        if not item:
            return False
    return True


def sum_(items: Any, /, start: Any = 0) -> Any:
    """`sum`."""
    total = summand(start)
    for item in in_any_order(items) if is_scalar(start) else items:
        total = total + summand(item)
    return total


def min_(first: Any, /, *rest: Any, key: Any = None, default: Any = _omitted) -> Any:
    """`min`."""
    return _extreme(False, first, rest, key, default)


def max_(first: Any, /, *rest: Any, key: Any = None, default: Any = _omitted) -> Any:
    """`max`."""
    return _extreme(True, first, rest, key, default)


def _extreme(is_largest: bool, first: Any, rest: Any, key: Any, default: Any) -> Any:
    if rest and default is not _omitted:
        give_up()
    if len(rest) == 1 and key is None:
        return rest[0] if (rest[0] > first if is_largest else rest[0] < first) else first
    best, best_rank, is_found = not_yet(), not_yet(), False
    for item in (first, *rest) if rest else in_any_order(first) if key is None else first:
        rank = item if key is None else key(item)
        if not is_found or (rank > best_rank if is_largest else rank < best_rank):
            best, best_rank, is_found = item, rank, True
    if is_found:
        return best
    if default is _omitted:
        raise ValueError("min() or max() is given no items")
    return default


def sorted_(items: Any, /, *, key: Any = None, reverse: Any = False) -> list[Any]:
    """`sorted`."""
    listed = list(in_any_order(items) if key is None else items)
    listed.sort(key=key, reverse=reverse)
    return listed


def next_(items: Any, default: Any = _omitted, /) -> Any:
    """`next`. The iterator cannot be used again."""
    for item in running(items):
        return item
    return give_up() if default is _omitted else default


def reduce(function: Any, items: Any, total: Any = _omitted, /) -> Any:
    """`functools.reduce`."""
    if total is not _omitted:
        for item in items:
            total = function(total, item)
        return total
    result, is_started = not_yet(), False
    for item in items:
        result, is_started = function(result, item) if is_started else item, True
    return result if is_started else give_up()


def enumerate_(iterable: Any, start: int = 0) -> Iterator[Any]:
    """`enumerate`."""
    return _numbered(iter(iterable), index(start))


def _numbered(items: Iterator[Any], number: int) -> Iterator[Any]:
    for item in items:
        yield number, item
        number += 1


def map_(function: Any, items: Any, /) -> Iterator[Any]:
    """`map`."""
    return _mapped(function, iter(items))


def _mapped(function: Any, items: Iterator[Any]) -> Iterator[Any]:
    for item in items:
        yield function(item)


def filter_(function: Any, items: Any, /) -> Iterator[Any]:
    """`filter`."""
    return _filtered(function, iter(items))


def _filtered(function: Any, items: Iterator[Any]) -> Iterator[Any]:
    for item in items:
        if item if function is None else function(item):
            yield item


def reversed_(items: Any, /) -> Iterator[Any]:
    """`reversed`."""
    return _backwards(sequence(items), len(items) - 1)


def _backwards(items: Any, at: int) -> Iterator[Any]:
    while 0 <= at < len(items):
        yield items[at]
        at -= 1


def zip_(first: Any, /, *others: Any, strict: Any = False) -> Iterator[Any]:
    """`zip`. All but the first are read by index."""
    return _zipped(iter(first), _each(sequence, others), index(strict))


def _zipped(first: Iterator[Any], others: Any, is_strict: bool) -> Iterator[Any]:
    at = 0
    for item in first:
        if min(_each(len, (*others, range(at + 1)))) <= at:
            if is_strict:
                give_up()
            return
        yield item, *_column(others, at)
        at += 1
    if is_strict and max(_each(len, (*others, ()))) > at:
        give_up()


def _each(function: Any, fields: Any) -> Any:
    """The function of each field of a tuple, whose fields may differ in type."""
    return (function(fields[0]), *_each(function, fields[1:])) if fields else ()


def _column(rows: Any, at: int) -> Any:
    return (rows[0][at], *_column(rows[1:], at)) if rows else ()


def transposed(rows: Any, /, *, strict: Any = False) -> Iterator[Any]:
    """`zip(*rows)`."""
    return _columns([sequence(row) for row in rows], index(strict))


def _columns(rows: list[Any], is_strict: bool) -> Iterator[Any]:
    at = 0
    while rows and all(at < len(row) for row in rows):
        yield tuple([row[at] for row in rows])
        at += 1
    if is_strict and any(at < len(row) for row in rows):
        give_up()


def product(first: Any, /, *others: Any, repeat: int = 1) -> Iterator[Any]:
    """`itertools.product`."""
    return _product(_repeated((tuple(first), *_each(tuple, others)), repeat), ())


def _repeated(fields: Any, times: int) -> Any:
    return fields + _repeated(fields, times - 1) if fixed(times) else ()


def _product(pools: Any, head: Any) -> Iterator[Any]:
    if pools:
        for item in pools[0]:
            yield from _product(pools[1:], (*head, item))
    else:
        yield head


def combinations(items: Any, size: int, /) -> Iterator[Any]:
    """`itertools.combinations`."""
    return _combinations(tuple(items), fixed(size), ())


def _combinations(pool: Any, size: int, head: Any) -> Iterator[Any]:
    if size:
        for at in range(len(pool)):
            later = view(pool, at + 1, len(pool) - at - 1)
            yield from _combinations(later, size - 1, (*head, item_at(pool, at)))
    else:
        yield head


def chain(*parts: Any) -> Iterator[Any]:
    """`itertools.chain`."""
    if parts:
        yield from parts[0]
        yield from chain(*parts[1:])


def chain_from(parts: Any, /) -> Iterator[Any]:
    """`itertools.chain.from_iterable`."""
    return _flattened(iter(parts))


def _flattened(parts: Iterator[Any]) -> Iterator[Any]:
    for part in parts:
        yield from part


def pairwise(items: Any, /) -> Iterator[Any]:
    """`itertools.pairwise`."""
    return _pairs(iter(items))


def _pairs(items: Iterator[Any]) -> Iterator[Any]:
    previous, is_started = not_yet(), False
    for item in items:
        if is_started:
            yield previous, item
        previous, is_started = item, True
