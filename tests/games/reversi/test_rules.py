import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plyground import InvalidPositionError, new_game, perft, plain_python
from plyground.games.reversi.bitboards import stable_discs
from plyground.games.reversi.matrix import from_matrix, successors, to_matrix
from tests.games.reversi import ray_oracle

PERFT = [1, 4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288, 24571284, 212258800]
NAMES = {8: "reversi", 6: "reversi:6"}


@st.composite
def positions(draw):
    size, dice = draw(st.sampled_from([8, 6])), random.Random(draw(st.integers(0, 10**9)))
    weights = [dice.random() ** 2 for _ in "XO-"]
    return size, f"{''.join(dice.choices('XO-', weights, k=size * size))} {dice.choice('XO')}"


def test_perft_to_depth_11():
    assert [perft(new_game("reversi"), depth).leaves for depth in range(12)] == PERFT


def test_perft_in_plain_python():
    with plain_python():
        assert perft(new_game("reversi"), 5).leaves == PERFT[5]


def test_perft_on_6x6_equals_the_oracle():
    level = [new_game("reversi:6").position()]
    for _ in range(5):
        level = [after for text in level for after in ray_oracle.successors(text, 6).values()]
    assert perft(new_game("reversi:6"), 5).leaves == len(level)


@given(positions())
def test_moves_equal_those_of_walking_rays(position):
    size, text = position
    board, expected = new_game(NAMES[size], position=text), ray_oracle.successors(text, size)
    assert board.position() == text
    assert board.legal_moves == list(expected)
    for move, after in expected.items():
        board.push(move)
        assert board.position() == after
        board.pop()
    # The same from compiled code.
    moves, matrices = successors(board)
    assert moves == list(expected)
    turn = "white" if text[-1] == "X" else "black"
    assert [from_matrix(each, turn).position() for each in matrices] == list(expected.values())


@given(positions(), st.integers(0, 10**6))
def test_stable_discs_are_never_turned(position, seed):
    size, text = position
    board, dice = new_game(NAMES[size], position=text), random.Random(seed)
    stable = [
        stable_discs(each, board.state.empty, board.state.BOARD) for each in board.state.discs
    ]
    while board.legal_moves:
        board.push(dice.choice(board.legal_actions))
        assert [
            discs & kept for discs, kept in zip(board.state.discs, stable, strict=True)
        ] == stable


def test_a_corner_makes_its_run_stable():
    state = new_game("reversi", position="XXXO----X" + "-" * 55 + " X").state
    assert stable_discs(state.mine, state.empty, state.BOARD) == state.mine


def test_empty_squares_go_to_the_winner():
    wipe_out = new_game("reversi", moves="d3c3b3d2e1d6d7e3f4")
    assert wipe_out.outcome() == (0, 64)


def test_a_pass_may_be_left_out_of_a_move_list():
    written = new_game("reversi", moves="d3 c3 b3 b2 f5 a3 a1 c1 pass e3")
    assert new_game("reversi", moves="D3C3B3B2F5A3A1C1E3").moves == written.moves
    assert new_game("reversi", moves="1. d3 c3, 2. b3 b2 f5 a3 a1 c1 PA e3").moves == written.moves


def test_the_matrix_of_the_start():
    matrix = to_matrix(new_game("reversi"))
    assert matrix[3:5, 3:5].tolist() == [[1, -1], [-1, 1]]
    assert np.count_nonzero(matrix) == 4
    assert from_matrix(matrix.astype(float).tolist()).state == new_game("reversi").state
    assert successors(new_game("reversi")).boards.shape == (4, 8, 8)


@pytest.mark.parametrize(
    ("matrix", "turn", "cause"),
    [
        (np.zeros((7, 7)), -1, "8x8 or 6x6"),
        (np.full((8, 8), 2), -1, "holds only"),
        (np.full((8, 8), np.nan), -1, "holds only"),
        ([[0], [0, 1]], -1, "one length"),
        (np.zeros((8, 8)), 0, "turn is"),
    ],
)
def test_bad_matrices(matrix, turn, cause):
    with pytest.raises(InvalidPositionError, match=cause):
        from_matrix(matrix, turn)
