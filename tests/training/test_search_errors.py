import numpy as np
import pytest

from plyground.game.hooks import TO_THE_END
from plyground.training.search_errors import blank_sums, fitted_errors


def test_the_fitted_table_recovers_known_deviations():
    rng, (counts, squares) = np.random.default_rng(1), (sums := blank_sums(65))
    for stage in range(12, 56, 4):
        for depth in range(9):
            for shallow in range(9 if depth == TO_THE_END else depth):
                deviation = 5 if depth == TO_THE_END else (depth - shallow) ** 0.5
                counts[stage, depth, shallow] = 60
                squares[stage, depth, shallow] = np.sum(rng.normal(0, deviation, 60) ** 2)
    errors = fitted_errors(sums, unit=4)
    found = [errors[30, 8, 4], errors[22, 12, 3], errors[20, TO_THE_END, 4]]
    assert found == pytest.approx([2, 3, 5], rel=0.1)
