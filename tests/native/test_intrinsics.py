import time
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from plyground import native
from plyground.native import NotCompilableError, compiled, new_words, wide
from tests.native.ours import as_ours

WORDS = st.integers(-(2**63), 2**63 - 1)
TABLE = native.constant_words([5, -7, 2**63 - 1])


@as_ours
def bits(word, other, places, out):
    out[0] = native.popcount(word)
    out[1] = native.lowest_bit(word)
    out[2] = native.highest_bit(word)
    out[3] = native.reverse_bits(word)
    out[4] = native.shift_right(word, places)
    out[5] = native.wrap(word * other + (word << places))
    out[6] = TABLE[places % 3]
    return 0


@given(WORDS, WORDS, st.integers(0, 63))
@example(0, 0, 0)
@example(-1, -1, 63)
@example(-(2**63), -1, 0)
def test_bit_operations_equal_plain_python_and_a_string_of_digits(word, other, places):
    plain, machine = new_words(7), new_words(7)
    bits(word, other, places, plain)
    compiled(bits, 0, 0, 0, machine)(word, other, places, machine)
    assert plain.tolist() == machine.tolist()
    digits = f"{word % 2**64:064b}"
    assert plain[0] == digits.count("1")
    assert plain[1] == 64 - len(digits.rstrip("0"))
    assert plain[2] == len(digits.lstrip("0")) - 1


@as_ours
def rehash(number):
    return native.hash_fields((native.shift_right(native.hash_fields((number, -1)), 1), number))


@given(WORDS)
def test_a_product_wraps_though_its_factor_is_known_to_be_positive(number):
    assert compiled(rehash, 0)(number) == rehash(number)


@as_ours
def shared_memory(words, index, expected, value):
    native.prefetch(words, index)
    native.compare_and_swap(words, index, expected, value)
    native.store_shared(words, 3 - index, native.load_shared(words, index))
    return native.load_shared(words, 0)


@given(st.integers(0, 3), st.integers(0, 1), WORDS)
def test_shared_memory_equals_plain_python(index, expected, value):
    plain, machine = new_words(4), new_words(4)
    kernel = compiled(shared_memory, machine, 0, 0, 0)
    assert kernel(machine, index, expected, value) == shared_memory(plain, index, expected, value)
    assert plain.tolist() == machine.tolist()


class Mixed(NamedTuple):
    number: int
    flag: bool
    weight: float
    rows: tuple

    def doubled(self, value):
        return 2 * value


@native.optional
@as_ours
def doubled(owner, value):
    return -1


@native.optional
@as_ours
def tripled(owner, value):
    return -1


@as_ours
def generic(mixed, out):
    out[0], out[1] = doubled(mixed, 4), tripled(mixed, 4)
    out[2] = 2 * native.defines(mixed, "doubled") + native.defines(mixed, "number")
    changed = Mixed(mixed.number > 0, mixed.flag, mixed.weight, mixed.rows)
    return native.hash_fields((mixed, native.conform(changed, mixed)))


ROWS = st.tuples(st.tuples(WORDS), st.tuples(WORDS, WORDS))


@given(st.builds(Mixed, WORDS, st.booleans(), st.floats(allow_nan=False), ROWS))
def test_hashing_and_optional_methods_equal_plain_python(mixed):
    plain, machine = new_words(3), new_words(3)
    assert compiled(generic, mixed, machine)(mixed, machine) == generic(mixed, plain)
    assert plain.tolist() == machine.tolist() == [8, -1, 2]


def test_small_states_do_not_collide():
    span = range(-6, 7)
    states = [(a, b, c) for a in span for b in span for c in span]
    assert len(set(map(native.hash_fields, states))) == len(states)


@as_ours
def elapsed(since):
    return native.nanoseconds() - since


def test_the_compiled_clock_runs_forward():
    kernel = compiled(elapsed, 0)
    first = kernel(0)
    time.sleep(0.01)
    assert 10**7 <= kernel(first) < 10**12


@as_ours
def put(array, row, column):
    array[row, column] = 1
    return 0


@pytest.mark.parametrize("place", [(2, 0), (0, 3), (-3, 0), (0, 2**62)])
def test_an_array_is_never_written_out_of_range(place):
    whole = np.zeros((6, 3), np.int32)
    with pytest.raises(IndexError):
        compiled(put, whole[2:4], 0, 0)(whole[2:4], *place)
    assert not whole.any()


@pytest.mark.parametrize(
    "value", [np.zeros((4, 4))[:, ::2], memoryview(b"12345678").cast("q"), 2**63, "text", None]
)
def test_a_value_that_compiled_code_could_misread_is_refused(value):
    with pytest.raises(NotCompilableError):
        compiled(put, value, 0, 0)


@as_ours
def wide_operations(left_words, right_words, places, out):
    left, right = wide.join_words(left_words), wide.join_words(right_words)
    everything = wide.join_words((-1, -1, -1))
    bit = wide.wide_bit(places, left_words)
    mixed = ((left << places) & everything) ^ (right >> places) ^ (~left & right) | bit
    out[0], out[1], out[2] = wide.split_words(mixed, left_words)
    out[3], out[4] = wide.wide_popcount(left), wide.wide_lowest_bit(right | bit)
    out[5] = (left == right) + 2 * bool(left & right) + 4 * wide.wide_popcount(mixed - bit)
    return 0


WIDE = st.tuples(WORDS, WORDS, WORDS)


@given(WIDE, WIDE, st.integers(0, 191))
def test_wide_integers_equal_plain_python(left, right, places):
    plain, machine = new_words(6), new_words(6)
    wide_operations(left, right, places, plain)
    compiled(wide_operations, left, right, 0, machine)(left, right, places, machine)
    assert plain.tolist() == machine.tolist()
