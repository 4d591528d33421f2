import gc
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plyground.native import NotCompilableError, compiled, hash_fields
from tests.native import idioms

CELL = st.integers(0, 2)
ROW = st.tuples(CELL, CELL, CELL)
POSITIONS = st.builds(
    idioms.Position, st.tuples(*[CELL] * 9), st.tuples(ROW, ROW), st.integers(0, 1), st.booleans()
)


@pytest.mark.filterwarnings("ignore:Bitwise inversion")
@pytest.mark.parametrize("function", idioms.ALL)
def test_an_idiom_means_the_same_compiled(function):
    kernel = compiled(function, idioms.Position(), 0)

    @settings(max_examples=40)
    @given(POSITIONS, st.integers(0, 8))
    def agree(position, number):
        assert kernel(position, number) == function(position, number)

    agree()


def once(position, n):
    total = idioms.copies(position, n) + idioms.generators(position, n)
    return total + len([0] * 9000 + list(range(n)))


def many_times(position, times):
    return sum(once(position, round_ % 9) for round_ in range(times))


LEAK_PROBE = """
import resource, sys
from plyground.native import compiled
from tests.native.test_idioms import idioms, many_times

position = idioms.Position((1, 2, 0, 1, 0, 2, 1, 1, 0))
kernel = compiled(many_times, position, 0)
assert kernel(position, 100) == many_times(position, 100)
before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
kernel(position, 100_000)
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / before)
"""


def test_lists_that_are_returned_or_held_by_an_abandoned_generator_are_freed():
    command, root = [sys.executable, "-c", LEAK_PROBE], Path(__file__).parents[2]
    assert float(subprocess.check_output(command, cwd=root)) < 1.1


def operate(which, left, right):
    if which == 0:
        return left + right
    if which == 1:
        return left - right
    if which == 2:
        return left * right
    if which == 3:
        return left << right % 70
    if which == 4:
        return left >> right % 70
    if which == 5:
        return (left * left + 1) & right
    if which == 6:
        return left * left % (abs(right >> 1) + 1)
    return (left % 100) ** (right % 70)


WORDS = st.integers(-(2**63), 2**63 - 1) | st.integers(-300, 300)


@settings(max_examples=600)
@given(st.integers(0, 7), WORDS, WORDS)
def test_a_users_arithmetic_is_exact_or_gives_up(which, left, right):
    expected = operate(which, left, right)
    try:
        assert compiled(operate, 0, 0, 0)(which, left, right) == expected
    except NotCompilableError:
        assert max(abs(expected), abs(left * left) if which in (5, 6) else 0) >= 2**62


def test_an_overflow_names_its_line():
    with pytest.raises(
        NotCompilableError, match=r"test_idioms.py line \d+, `return left \* right`"
    ):
        compiled(operate, 0, 0, 0)(2, 2**40, 2**40)


def half_a_point(number):
    scores = [0, 0]
    scores[0] += number / 2
    return int(2 * sum(scores))


def a_count_among_flags(number):
    seen = [False, False]
    seen[0] = number - 1
    return seen[0] + 0


def a_large_power(number):
    return pow(number, 50) % 1000


def a_large_sum(number):
    return sum((2**61,) * number + (2**61,)) % 1000


@pytest.mark.parametrize("function", [half_a_point, a_count_among_flags])
def test_a_list_takes_any_kind_of_number(function):
    assert list(map(compiled(function, 0), range(5))) == list(map(function, range(5)))


@pytest.mark.parametrize("function", [a_large_power, a_large_sum])
def test_where_a_word_is_too_small_compiled_code_gives_up(function):
    kernel = compiled(function, 0)
    assert kernel(2) == function(2)
    with pytest.raises(NotCompilableError, match=r"test_idioms.py line \d+"):
        kernel(3)


def write_at(position, index):
    cells = list(position.cells)
    cells[index] = 1
    return sum(cells) + idioms.NEIGHBOURS[index // 2][0] + position.cells[index + 1]


@pytest.mark.parametrize("index", [9, -10, 2**62, -(2**63), 6, 8])
def test_an_index_out_of_range_raises_at_the_users_line(index):
    with pytest.raises(IndexError):
        write_at(idioms.Position(), index)
    with pytest.raises(IndexError) as raised:
        compiled(write_at, idioms.Position(), 0)(idioms.Position(), index)
    expected = "return sum" if index in (6, 8) else "cells[index] = 1"
    assert raised.value.compiled_place.text.startswith(expected)


SEEN = [0]


def with_a_set(position):
    return int(position.turn in set(str(position)))


def with_print(position):
    print(position.turn)
    return 0


def with_a_changed_global(position):
    SEEN[0] += 1
    return 0


def with_a_float_field(position):
    return position._replace(turn=position.turn / 2)


def with_a_list_field(position):
    return idioms.Position([0] * 9)


def with_a_longer_field(position):
    return idioms.Position((0, 1, 2))


def through_a_helper(position):
    return sum(with_a_set(position) for _ in range(2))


@pytest.mark.parametrize(
    ("function", "line", "advice"),
    [
        (with_a_set, "str(", "use integers"),
        (through_a_helper, "str(", "use integers"),
        (with_print, "print(", "remove it"),
        (with_a_changed_global, "SEEN[0] += 1", "in the state's fields"),
        (with_a_float_field, "_replace", "`turn` is given a float"),
        (with_a_list_field, "[0] * 9", "write tuple(...)"),
        (with_a_longer_field, "(0, 1, 2)", "starts with 9 items and is given a tuple of 3"),
    ],
)
def test_a_refusal_quotes_the_line_and_says_what_to_write(function, line, advice):
    with pytest.raises(NotCompilableError, match=r"^test_idioms.py line \d+, `") as refusal:
        compiled(function, idioms.Position())
    quote, _, said = str(refusal.value).partition("`: ")
    assert line in quote
    assert advice in said


class Labelled(NamedTuple):
    turn: int = 0
    board: str = "---"


def test_a_field_that_cannot_be_compiled_is_named():
    with pytest.raises(NotCompilableError, match='`board: str = "---"`: a value of type str'):
        compiled(with_a_set, Labelled())


def test_compiling_goes_on_after_an_edit_has_retired_the_jitted_functions(tmp_path, monkeypatch):
    monkeypatch.setenv("PLYGROUND_CACHE", str(tmp_path))
    offset = 0

    def shifted(number):
        return number + offset

    def hashed(number):
        return hash_fields((number, number + offset))

    for offset in (1, 2):  # noqa: B007 - the functions read it
        assert compiled(shifted, 0)(7) == shifted(7)
        gc.collect()
        assert compiled(hashed, 0)(7) == hashed(7)
