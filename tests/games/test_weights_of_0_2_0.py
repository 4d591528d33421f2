"""Files in the layouts that 0.2.0's trainers wrote give the scores that 0.2.0 gave."""

import random

import numpy as np
import pytest

from plyground import analyse, new_game, plain_python

# Each array's type, its shape, and the step and the least of its random numbers.
LAYOUTS = {
    "reversi": {
        "rows": (np.int8, (183772, 32), 1, -10),
        "layers": (np.float32, (195, 32), 1 / 64, -10),
        "errors": (np.uint8, (65, 32, 32), 1, 50),
    },
    "morris": {"rows": (np.int16, (12199, 16), 1, -10)},
    "gomoku": {
        "worths": (np.int16, (2, 54), 16, -10),
        "urgencies": (np.int16, (2, 54), 1, 0),
        "tempo": (np.int16, (1,), 16, 0),
    },
    "tetris:10x6": {
        "version": (np.int64, (), 1, 1),
        "weights": (np.float16, (1362, 64), 1 / 99, -10),
    },
}


def score_by_random_weights(game, path):
    rng, arrays = np.random.RandomState(0), {}
    for name, (kind, shape, step, least) in LAYOUTS[game].items():
        arrays[name] = np.array((least + (rng.randint(0, 21, shape) if shape else 0)) * step, kind)
    np.savez(path, **arrays)
    if game.startswith("tetris"):
        board, player = new_game(game, position="T"), f"engine,lookahead=none,weights={path}"
    else:
        board, player, rng = new_game(game), f"engine,depth=1,evaluate={path}", random.Random(1)
        for _ in range(4):
            board.push(rng.choice(sorted(board.legal_moves)))
    with plain_python():
        result = analyse(board, player=player)
    return result.best, result.score


@pytest.mark.parametrize(
    ("game", "best", "score"),
    [
        ("reversi", "c5", 0.310912),
        ("morris", "g4", 0.123047),
        ("gomoku", "d12", -9),
        ("tetris:10x6", "T2g", -11660979413.734528),
    ],
)
def test_the_score_is_that_of_0_2_0(game, best, score, tmp_path):
    assert score_by_random_weights(game, tmp_path / "old.npz") == (best, pytest.approx(score))
