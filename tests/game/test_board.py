import random
from typing import NamedTuple

import numpy as np
import pytest

from plyground import Board, IllegalMoveError, InvalidMoveError, RulesError, game, new_game
from plyground.game.hooks import largest_utility
from tests.toy_games import Nim, RandomTree


def test_push_and_pop():
    board = new_game("reversi")
    board.push("F5")
    assert (board.turn, board.moves, board.legal_moves) == (1, ["f5"], ["f4", "d6", "f6"])
    assert board.pop() == "f5"
    assert board.state == new_game("reversi").state
    with pytest.raises(IndexError):
        board.pop()


def test_unnamed_moves_are_numbers():
    board = Board(Nim(7), "1 2")
    board.push(np.int64(3))
    assert (board.moves, board.legal_moves, board.outcome()) == ([1, 2, 3], [1], None)
    board.push("1")
    assert board.outcome() == (1, -1)


@pytest.mark.parametrize(
    ("move", "error"),
    [
        ("a1", IllegalMoveError),
        ("pass", IllegalMoveError),
        (10**30, IllegalMoveError),
        ("z9", InvalidMoveError),
        ("", InvalidMoveError),
        (None, InvalidMoveError),
        (True, InvalidMoveError),
    ],
)
def test_a_refused_move_names_the_legal_ones_and_changes_nothing(move, error):
    board = new_game("reversi")
    with pytest.raises(error, match="d3, c4, f5, e6") as raised:
        board.push(move)
    assert isinstance(raised.value, ValueError)
    assert board.moves == []


def test_a_move_list_is_played_whole_or_not_at_all():
    board = new_game("reversi", moves="f5")
    with pytest.raises(IllegalMoveError, match="move 3: 'h8'"):
        board.push_all("d6 c3 h8")
    assert board.moves == ["f5"]


def test_a_missing_method_is_spelt_out():
    class Half(NamedTuple):
        def player(self):
            return 0

    with pytest.raises(RulesError, match=r"def actions\(self\):"):
        game(Half)
    with pytest.raises(RulesError, match="NamedTuple"):
        game(dict)
    with pytest.raises(RulesError, match="such as Nim"):
        Board(Nim)


def test_the_largest_utility_is_read_only_where_it_is_plain():
    assert largest_utility(Nim()) == 1
    assert largest_utility(RandomTree()) == 10**9
    assert largest_utility(new_game("reversi:6").state) == 36


def test_the_quiet_states_follow_moves_that_are_taken_back():
    board, rng = new_game("morris", position="a1,a4,d7,g7/g1,g4,d2,b2,f4/0/0/w"), random.Random(0)
    for _ in range(600):
        if board.moves and (rng.random() < 0.4 or not board.legal_actions):
            board.pop()
        else:
            board.push(rng.choice(board.legal_actions))
        removals = [ply for ply, move in enumerate(board.moves, 1) if "x" in move]
        assert board.quiet_states == list(board.states[max(removals, default=0) :])
