import numpy as np
import pytest

from plyground import InvalidPositionError, new_game
from plyground.games.reversi.matrix import from_matrix, to_matrix

START = to_matrix(new_game("reversi"))


@pytest.mark.parametrize("turn", [1, 1.0, np.int8(1), "WHITE"])
@pytest.mark.parametrize("kind", [np.int8, float, object])
def test_any_kind_of_number_will_do(kind, turn):
    assert from_matrix(START.astype(kind), turn).position() == f"{'-' * 27}OX------XO{'-' * 27} O"


@pytest.mark.parametrize("turn", [0, None, [1], np.array([1, -1])])
def test_a_turn_that_is_no_side_is_refused(turn):
    with pytest.raises(InvalidPositionError, match="turn is -1"):
        from_matrix(START, turn)


def test_a_matrix_of_records_is_refused():
    with pytest.raises(InvalidPositionError, match="not records"):
        from_matrix(np.zeros((8, 8), [("disc", int)]))
