"""What `calls` puts in place of built-ins and `itertools`, in Python that Numba takes."""

from typing import Any, Final


def extreme(keyed: Any, is_largest: bool) -> Any:
    """Of pairs of a key and an item, the first item with the largest or the least key."""
    if len(keyed) == 0:
        raise ValueError("min() or max() is given no items")
    best = keyed[0]
    for pair in keyed:
        if pair[0] > best[0] if is_largest else pair[0] < best[0]:
            best = pair
    return best[1]


def extreme_or(keyed: Any, is_largest: bool, default: Any) -> Any:
    """The same, or the default if there are no pairs."""
    return extreme(keyed, is_largest) if len(keyed) else default


def sorted_by_key(keyed: Any, is_reversed: bool) -> Any:
    """The items of such pairs in order. A game's lists are short, so it sorts by insertion."""
    for end in range(len(keyed)):
        pair, place = keyed[end], end
        while place and (
            keyed[place - 1][0] < pair[0] if is_reversed else pair[0] < keyed[place - 1][0]
        ):
            keyed[place] = keyed[place - 1]
            place -= 1
        keyed[place] = pair
    return [each[1] for each in keyed]


def flattened(rows: Any) -> Any:
    """`itertools.chain.from_iterable`."""
    return [item for row in rows for item in row]


def reduced(function: Any, items: Any) -> Any:
    """`functools.reduce`."""
    listed = list(items)
    return reduced_from(function, listed[1:], listed[0])


def reduced_from(function: Any, items: Any, total: Any) -> Any:
    """`functools.reduce` with a first value."""
    for item in items:
        total = function(total, item)
    return total


def combinations(items: Any, size: int) -> Any:
    """`itertools.combinations`."""
    pool = list(items)
    chosen = [(tuple(pool[:0]), 0)]  # each with the place from which it may go on
    for _ in range(size):
        longer = []
        for head, start in chosen:
            for place in range(start, len(pool)):
                longer.append((head + (pool[place],), place + 1))  # noqa: RUF005
        chosen = longer
    return [each[0] for each in chosen]


def power(items: Any, repeat: int) -> Any:
    """`itertools.product` of the items with themselves."""
    pool = list(items)
    chosen = [tuple(pool[:0])]
    for _ in range(repeat):
        longer = []
        for head in chosen:
            for item in pool:
                longer.append(head + (item,))  # noqa: RUF005
        chosen = longer
    return chosen


_ALL: Final = (
    *(extreme, extreme_or, sorted_by_key, flattened),
    *(reduced, reduced_from, combinations, power),
)
BY_NAME: Final = {f"_{function.__name__}_": function for function in _ALL}
