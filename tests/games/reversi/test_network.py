import random
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plyground import Engine, InputError, analyse, new_game, player, solve
from plyground.games.reversi.matrix import from_matrix, to_matrix
from plyground.games.reversi.network import SHIPPED_FILE as SHIPPED
from plyground.search.evaluator import best_evaluator, private_copy
from tests.search.test_agreement import random_board

boards = st.builds(random_board, st.integers(0, 10**6), st.integers(0, 62))


def estimate(state):
    evaluator = private_copy(best_evaluator(state))
    evaluator.reset(state)
    return evaluator.value(state, state.turn, 0)


def mirror_images(board):
    matrix, side = to_matrix(board), ("black", "white")[board.turn]
    views = (np.rot90(each, turns) for each in (matrix, matrix.T) for turns in range(4))
    return [from_matrix(view, side) for view in views]


@given(boards)
@settings(max_examples=20)
def test_updating_move_by_move_equals_starting_afresh(board):
    evaluator = private_copy(best_evaluator(board.state))
    replay = new_game("reversi")
    evaluator.reset(replay.state)
    for ply, move in enumerate(board.moves):
        evaluator.push(replay.state, replay.action_of(move), ply)
        replay.push(move)
    mover, ply = board.turn, len(board.moves)
    assert evaluator.value(board.state, mover, ply) == estimate(board.state)
    assert evaluator.value(board.state, 1 - mover, ply) == -estimate(board.state)


@given(boards)
@settings(max_examples=20)
def test_mirror_images_are_worth_the_same(board):
    assert len({estimate(image.state) for image in mirror_images(board)}) == 1


def test_estimates_are_discs_and_follow_the_exact_values():
    late = [random_board(seed, 46) for seed in range(60)]
    exact = np.array([solve(board).value for board in late])
    estimates = np.array([estimate(board.state) for board in late])
    assert np.std(exact) > 20
    assert np.sqrt(np.mean((estimates - exact) ** 2)) < 0.5 * np.std(exact)


def test_a_file_of_weights_is_an_engines_evaluation(tmp_path):
    arrays = dict(np.load(SHIPPED))
    np.savez(tmp_path / "blank.npz", **arrays | {"layers": arrays["layers"] * 0})
    board = random_board(3, 20)
    assert analyse(board, depth=3, evaluate=SHIPPED).score == analyse(board, depth=3).score != 0
    assert player(f"engine,depth=3,evaluate={tmp_path / 'blank.npz'}").analyse(board).score == 0


def flip_a_byte(path):
    content = bytearray(path.read_bytes())
    content[random.Random(1).randrange(len(content) // 2)] ^= 4
    path.write_bytes(content)


def rewrite(name, change):
    def spoil(path):
        arrays = dict(np.load(path))
        np.savez(path, **arrays | {name: change(arrays[name])})

    return spoil


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (flip_a_byte, "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:100_000]), "is damaged"),
        (lambda path: path.write_text("weights"), "is damaged"),
        (Path.unlink, "cannot be read"),
        (rewrite("rows", lambda rows: rows[:-1]), "other rows"),
        (rewrite("rows", lambda rows: rows.astype(np.int16)), "other rows"),
        (rewrite("layers", lambda layers: layers * np.float32("nan")), "other layers"),
    ],
)
def test_spoilt_weights_are_refused_by_name(tmp_path, spoil, cause):
    spoil(path := Path(shutil.copy(SHIPPED, tmp_path / "mine.npz")))
    with pytest.raises(InputError, match=f"mine.npz.*{cause}"):
        Engine(depth=1, evaluate=path)(new_game("reversi"))


def test_the_small_board_takes_no_weights():
    with pytest.raises(InputError, match="no files of weights"):
        Engine(depth=1, evaluate=SHIPPED)(new_game("reversi:6"))
