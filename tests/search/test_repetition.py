import pytest

from plyground import Board, IllegalMoveError, analyse, solve
from tests.toy_games import GO_ON, SHUFFLE, Stall

WAIT = 2


def test_third_occurrence_ends_the_game():
    board = Board(Stall(), [SHUFFLE] * 3)
    assert board.outcome() is None
    board.push(SHUFFLE)
    assert board.outcome() == (None, 0)
    assert "3 times" in board.draw_by_history
    with pytest.raises(IllegalMoveError, match="over"):
        board.push(GO_ON)


def test_quiet_plies_end_the_game_unless_the_clock_is_reset():
    assert Board(Stall(squares=99), [SHUFFLE] * 12).outcome() == (None, 0)
    assert Board(Stall(squares=99), [SHUFFLE] * 10 + [GO_ON] + [SHUFFLE] * 11).outcome() is None


@pytest.mark.parametrize("every_move", [False, True])
def test_the_losing_side_seeks_the_repetition(every_move):
    result = analyse(Board(Stall(), [SHUFFLE] * 3), depth=8, every_move=every_move)
    assert (result.best, result.score, result.exact) == (SHUFFLE, 0, False)


def test_the_winning_side_makes_progress_before_the_clock_runs_out():
    board = Board(Stall(distance=50, squares=99), [SHUFFLE] * 10)
    result = analyse(board, depth=4, every_move=True)
    assert {each.move: each.score for each in result.moves} == {GO_ON: 5, SHUFFLE: 0}


def test_a_second_occurrence_before_the_root_is_no_draw():
    result = analyse(Board(Stall(), [SHUFFLE]), depth=8)
    assert (result.proven, result.plies) == ("loss", 6)


def test_the_solver_goes_by_the_history():
    board = Board(Stall(), [SHUFFLE] * 3)
    assert (solve(board).value, solve(board).best) == (0, SHUFFLE)
    assert solve(Board(board.state)).value == -1
