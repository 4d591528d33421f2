import pytest

from plyground import Engine, analyse, new_game, solve
from tests.games.tictactoe.oracle import name_of, quiet_board, shortest_win_by_fours, value_of


@pytest.mark.parametrize(
    ("size", "value"),
    [
        ((3, 3, 3), 0),
        ((4, 4, 4), 0),
        ((5, 5, 4), 0),
        ((5, 5, 5), 0),
        ((6, 6, 5), 0),
        ((4, 3, 3), 1),
        ((4, 4, 3), 1),
        ((6, 5, 4), 1),
    ],
)
def test_known_values(size, value):
    assert solve(new_game(name_of(size))).value == value


@pytest.mark.parametrize(
    "size",
    [
        (4, 4, 3),
        (4, 4, 4),
        (5, 4, 4),
        (5, 5, 4),
        pytest.param((8, 3, 4), marks=pytest.mark.extended),
        (7, 2, 3),
    ],
)
def test_the_shortcuts_change_no_value(size):
    for seed in range(6):
        board = quiet_board(size, seed, size[0] * size[1] - 9)
        if len(board.legal_moves) > 11:
            continue
        solution = solve(board)
        assert solution.value == value_of(board, size)
        board.push(solution.best)
        assert -value_of(board, size) == solution.value


@pytest.mark.parametrize("seed", range(12))
def test_the_solver_agrees_with_textbook_alphabeta_far_from_the_end(seed):
    board = quiet_board((5, 5, 4), seed, 12)
    textbook = analyse(board, player="alphabeta,depth=13")
    assert textbook.exact
    assert solve(board).value == textbook.score


@pytest.mark.parametrize("side", [0, 1])
def test_on_3x3_the_engine_never_loses_to_anyone(side):
    engine, seen = Engine(), set()

    def explore(board):
        if board.state in seen:
            return
        seen.add(board.state)
        if outcome := board.outcome():
            assert outcome.winner != 1 - side
        for move in [engine(board)] if board.turn == side and not outcome else board.legal_moves:
            board.push(move)
            explore(board)
            board.pop()

    explore(new_game("tictactoe"))
    assert len(seen) > 50


def test_a_quick_win_and_a_slow_loss():
    win = analyse(new_game("tictactoe", position="XX-/OO-/---"))
    assert (win.best, win.proven, win.plies) == ("c1", "win", 1)
    loss = analyse(new_game("tictactoe", position="XO-/-X-/---"))
    assert (loss.best, loss.proven, loss.plies) == ("c3", "loss", 4)


def test_gomoku_finds_a_win_by_fours_of_15_plies():
    board = new_game("gomoku", moves="f10 g5 e9 i9 g11 d8 e11 f6 e7 h8 g7 e8 f8 d10 g9 h10")
    assert shortest_win_by_fours(board, (15, 15, 5), 15) == 15
    assert analyse(board, depth=1).proven == "win"
    engine = Engine(nodes=20_000)
    while board.legal_moves:
        board.push(engine(board))
    assert board.outcome().winner == 0


def test_gomoku_proves_a_win_by_threes_in_few_nodes_and_then_wins():
    board = new_game("gomoku", moves="k9 j4 k8 i5 k7 k6 h6 l6")
    assert analyse(board, depth=1).proven is None
    assert analyse(board, nodes=10_000).proven == "win"
    engine = Engine(nodes=50_000)
    while board.legal_moves:
        board.push(engine(board))
    assert board.outcome().winner == 0
