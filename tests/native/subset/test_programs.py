"""Random programs give the same value or the same error, compiled and in Python, or are declined.

For a long run: `python -m tests.native.subset.test_programs COUNT SEED`.
"""

import collections
import sys
import traceback
import warnings

import pytest
from hypothesis import HealthCheck, Phase, assume, given, seed, settings
from hypothesis import strategies as st

from plyground.native import NotCompilableError, hash_fields
from tests.native.subset import direct
from tests.native.subset.grammar import PRELUDE, Writer

CALLS = 8


def outcome(function, *arguments):
    try:
        return "value", function(*arguments)
    except NotCompilableError:
        return "handed over", None
    except Exception as error:
        place = getattr(error, "compiled_place", None)
        line = place.line if place else traceback.extract_tb(error.__traceback__)[-1].lineno
        return "error", (type(error), line)


def try_program(dice, counts):
    text = Writer(dice).program()
    try:
        module = direct.load(PRELUDE + text)
    except SyntaxError:  # as for `:=` in the wrong part of a comprehension
        assume(False)

    def numbers(count):
        return tuple(dice.randint(-2, 4) for _ in range(count))

    def arguments():
        grid = (numbers(5), numbers(5), numbers(5))
        state = module.State(numbers(6), grid, dice.randrange(2), dice.choice([0.0, 0.3, -2.5]))
        return state, dice.choice([*range(-3, 9), 2**31, -(2**62)])

    try:
        machine = direct.digesting(module.rules, *arguments())
    except NotCompilableError:
        counts["programs declined"] += 1
        return
    counts["programs compiled"] += 1
    for _ in range(CALLS):
        kind, found = outcome(machine, *(case := arguments()))
        counts[f"calls: {kind}"] += 1
        if kind != "handed over":
            plain = outcome(lambda *given: hash_fields(module.rules(*given)), *case)
            assert (kind, found) == plain, f"{kind} {found}, not {plain}, for {case}\n{text}"


def try_programs(count, first_seed):
    counts = collections.Counter()

    @seed(first_seed)
    @settings(
        max_examples=count,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
        deadline=None,
        database=None,
    )
    @given(st.randoms(use_true_random=True))
    def agree(dice):
        with warnings.catch_warnings(action="ignore"):
            try_program(dice, counts)

    agree()
    return counts


@pytest.mark.parametrize("count", [60, pytest.param(400, marks=pytest.mark.extended)])
def test_random_programs_agree_with_python_or_are_declined(count):
    counts = try_programs(count, count)
    # Declining everything would agree too.
    assert counts["programs compiled"] > 3 * counts["programs declined"] > 0
    assert counts["calls: value"] > counts["calls: error"] > counts["calls: handed over"] > 0


if __name__ == "__main__":
    print(dict(try_programs(*map(int, sys.argv[1:]))))
