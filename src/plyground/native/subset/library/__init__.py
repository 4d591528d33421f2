"""Python's built-ins, written in the subset itself on top of a few primitives.

The tables here list every function and method that compiles, with what stands in for it.
"""

import functools
import itertools
import math
from collections import deque
from collections.abc import Callable
from typing import Any, Final

from plyground.native.subset import arithmetic
from plyground.native.subset.library import functions, primitives, sequences, tables

COUNTERPARTS: Final[dict[object, Callable[..., Any]]] = {
    abs: functions.abs_,
    all: functions.all_,
    any: functions.any_,
    bool: primitives.truth,
    dict: tables.dict_,
    divmod: functions.divmod_,
    enumerate: functions.enumerate_,
    filter: functions.filter_,
    float: primitives.as_float,
    frozenset: tables.frozenset_,
    int: primitives.rounding("trunc"),
    iter: primitives.iterator,
    len: primitives.length,
    list: sequences.list_,
    map: functions.map_,
    max: functions.max_,
    min: functions.min_,
    next: functions.next_,
    pow: primitives.applying("**"),
    range: sequences.range_,
    reversed: functions.reversed_,
    round: primitives.rounding("rint"),
    set: tables.set_,
    sorted: functions.sorted_,
    sum: functions.sum_,
    tuple: sequences.tuple_,
    type: primitives.class_of,
    zip: functions.zip_,
    deque: sequences.deque_,
    functools.reduce: functions.reduce,
    itertools.chain: functions.chain,
    itertools.chain.from_iterable: functions.chain_from,
    itertools.combinations: functions.combinations,
    itertools.pairwise: functions.pairwise,
    itertools.product: functions.product,
    math.ceil: primitives.rounding("ceil"),
    math.floor: primitives.rounding("floor"),
    **{each: primitives.from_c_library(each.__name__) for each in (math.exp, math.sqrt, math.tanh)},
    math.log: primitives.from_c_library("log"),
    **{
        function: primitives.applying(sign)
        for sign, function in arithmetic.FUNCTIONS.items()
        if sign != "@"
    },
}

# By the class and the name. A range, a set and a dict are classes of the library.
METHODS: Final[dict[tuple[type, str], Callable[..., Any]]] = {
    (int, "bit_count"): primitives.bit_count,
    (int, "bit_length"): primitives.bit_length,
    (tuple, "count"): sequences.count,
    (tuple, "index"): sequences.position,
    (list, "append"): primitives.append,
    (list, "clear"): sequences.clear,
    (list, "copy"): sequences.copy,
    (list, "count"): sequences.count,
    (list, "extend"): sequences.extend,
    (list, "index"): sequences.position,
    (list, "insert"): sequences.insert,
    (list, "pop"): sequences.pop,
    (list, "remove"): sequences.remove,
    (list, "reverse"): sequences.reverse,
    (list, "sort"): sequences.sort,
    (deque, "append"): primitives.append,
    (deque, "appendleft"): sequences.append_left,
    (deque, "clear"): sequences.clear,
    (deque, "extend"): sequences.extend,
    (deque, "pop"): sequences.pop_right,
    (deque, "popleft"): sequences.pop_left,
}

# What the translator calls for an operator or a statement.
BY_NAME: Final[dict[str, Callable[..., Any]]] = {
    "action_with": sequences.action_with,
    "code_of": sequences.code_of,
    "all_equal": sequences.all_equal,
    "contains": sequences.contains,
    "dict": tables.dict_,
    "each_item": sequences.each_item,
    "extend": sequences.extend,
    "first_items": sequences.first_items,
    "in_any_order": tables.in_any_order,
    "in_order": sequences.in_order,
    "list": sequences.list_,
    "pop": sequences.pop,
    "power": functions.power,
    "set": tables.set_,
    "set_slice": sequences.set_slice,
    "split": sequences.split,
    "sliced": sequences.sliced,
}
