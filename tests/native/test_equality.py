"""Keys agree with `==`, and values come out of a block as they went in, compiled or not."""

import itertools
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

import pytest

from plyground.native import NotCompilableError, compiled, hash_fields, new_words
from plyground.native.equality import compares_every_field, equality_key
from plyground.native.memory import load_value, store_value
from tests.native.ours import as_ours


@dataclass(frozen=True)
class King:
    square: float
    moves: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Pawn:
    square: float
    moves: int = field(default=0, compare=False)


class Pair(NamedTuple):
    first: object
    second: object


class Unordered(NamedTuple):
    first: int
    second: int

    def __eq__(self, other):
        return isinstance(other, Unordered) and sorted(self) == sorted(other)


class Modular:
    def __init__(self, number):
        self.number = number

    def __eq__(self, other):
        return isinstance(other, Modular) and (self.number - other.number) % 3 == 0

    def __hash__(self):
        return self.number % 3


NUMBERS = [0, 0.0, -0.0, False, 1, 1.0, -1, -2, 0.5, Fraction(1, 2), Fraction(1, 3), 1e30, 1 << 70]
VALUES = [
    *NUMBERS,
    *(kind(square, moves) for kind in (King, Pawn) for square in (0, 0.0, 1) for moves in (0, 1)),
    *(Pair(King(0, moves), {"a": {one}}) for moves in (0, 1) for one in (1, 1.0, 2)),
    *(Pair(Unordered(*pair), None) for pair in ((1, 2), (2, 1), (1, 3))),
    *(Pair(Modular(number), "x") for number in range(5)),
    (1, 2),
    Pair(1, 2),
]


def test_keys_are_the_same_exactly_where_values_are_equal():
    keys = new_words(len(VALUES))
    for index, value in enumerate(VALUES):
        keys[index] = equality_key(value, keys, 0, index)
    for (one, key), (other, other_key) in itertools.combinations(zip(VALUES, keys, strict=True), 2):
        assert (key == other_key) == (one == other), (one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [(King(0, 0), King(0, 1)), (King(0), Pawn(0)), (Modular(0), Modular(3)), ((1, 2), Pair(1, 2))],
)
def test_a_hash_of_fields_tells_apart_what_differs_at_all(one, other):
    assert hash_fields((one, 0)) != hash_fields((other, 0))


def test_it_is_known_whether_equality_leaves_something_out():
    assert compares_every_field(Pair([1, "a", None], {2.5: frozenset([Fraction(1, 3)])}))
    assert not any(compares_every_field(Pair(0, [each])) for each in (King(0), Modular(0)))


@as_ours
def key_after_storing(value, words):
    size = store_value(words, 1, value)
    store_value(words, 1 + size, value)
    loaded = load_value(words, 1, value)
    return equality_key(loaded, words, 0, 0) ^ hash_fields(loaded)


def test_compiled_code_gives_the_same_keys():
    words = new_words(64)
    for square in (0.0, -0.0, 3.0, -2.5, 1e30, float("inf")):
        value = Pair((King(square, 7), -1), Pair(2, 3))
        kernel = compiled(key_after_storing, value, words)
        assert kernel(value, words) == key_after_storing(value, words)


def test_an_equality_of_ones_own_does_not_compile():
    with pytest.raises(NotCompilableError, match=r"field\(compare=False\)"):
        compiled(key_after_storing, Pair(Unordered(1, 2), 0), new_words(8))
