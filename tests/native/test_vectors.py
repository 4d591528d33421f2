import numpy as np
import pytest

from plyground.native import compiled
from plyground.native.vectors import (
    clip,
    converted,
    load_row,
    square_root,
    store_row,
    total,
    where_positive,
)
from tests.native.ours import as_ours

LANES = 16


@as_ours
def mixture(small, halves, floats, lane):
    sums = converted(load_row(small, 1, LANES), np.int16) * 3 - load_row(halves, 0, LANES)
    sums += load_row(halves, 2, LANES) + 7
    store_row(halves, 1, where_positive(load_row(small, 0, LANES), clip(sums, -200, 250)))
    first, second = converted(sums, np.float32), load_row(floats, 0, LANES)
    blend = (first * 0.1 - second) / square_root(second * second + 0.3)
    store_row(floats, 1, where_positive(first, clip(blend, -1.5, 9)))
    floats[2, 0] = total(blend)
    return sums[lane] + sums[3]


@pytest.mark.parametrize("seed", range(20))
def test_compiled_vectors_equal_numpy_to_the_last_bit(seed):
    def outcome(function):
        dice = np.random.default_rng(seed)
        small = dice.integers(-128, 128, (2, LANES), np.int8)
        halves = dice.integers(-99, 99, 3 * LANES, np.int16).data
        floats = dice.normal(0, 5, (3, LANES)).astype(np.float32)
        arguments = (small, halves, floats, seed % LANES)
        return function(*arguments)(*arguments), halves.tolist(), floats.tolist()

    assert outcome(lambda *examples: compiled(mixture, *examples)) == outcome(lambda *_: mixture)
